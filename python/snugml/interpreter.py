"""An interpreter that stands in for those of tflite_runtime and ai_edge_litert."""

import enum
import operator
import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._model import Model, Signature
from ._net import Net
from ._variables import Variables

__all__ = ["Interpreter", "OpResolverType", "SignatureRunner"]


class OpResolverType(enum.Enum):
    """Accepted for LiteRT's sake. Snug has one set of kernels for each machine."""

    AUTO = 0
    BUILTIN = 1
    BUILTIN_REF = 2
    BUILTIN_WITHOUT_DEFAULT_DELEGATES = 3


class Interpreter:
    """Runs a .tflite model on this machine. Give either `model_path` or `model_content`.

    `experimental_preserve_all_tensors` lets get_tensor read what lies between the operators. LiteRT's other arguments
    are accepted, and change nothing. With `hop`, input 0 is only that many newest steps of a window that slides.
    """

    def __init__(
        self,
        model_path: str | os.PathLike[str] | None = None,
        model_content: bytes | bytearray | memoryview | None = None,
        experimental_delegates: Sequence[object] | None = None,
        num_threads: int | None = None,
        experimental_op_resolver_type: enum.Enum = OpResolverType.AUTO,
        experimental_preserve_all_tensors: bool = False,
        experimental_disable_delegate_clustering: bool = False,
        experimental_default_delegate_latest_features: bool = False,
        experimental_compress_quantization_zero_points: bool = False,
        experimental_disable_delegate_node_fusion: bool = False,
        experimental_force_delegate_node_profiling: bool = False,
        *,
        hop: int | None = None,
    ) -> None:
        if bool(model_path) == bool(model_content):
            raise ValueError("expected either model_path or model_content")
        if num_threads is not None and (not isinstance(num_threads, int) or num_threads < 1):
            raise ValueError(f"expected num_threads to be a positive int, but got {num_threads!r}")
        if hop is not None and not 0 < operator.index(hop) < 2**32:
            raise ValueError(f"expected hop to be a positive number of steps, but got {hop!r}")
        if experimental_delegates:
            warnings.warn("Snug ignores delegates, and runs the whole model itself", stacklevel=2)
        try:
            self._model = Model(model_content or Path(os.fsdecode(model_path or "")).read_bytes())
        except OSError as error:
            raise ValueError(f"cannot read {model_path}: {error.strerror}") from error
        self._keep_tensors = experimental_preserve_all_tensors
        self._hop = int(hop or 0)
        self._variables = Variables()
        self._nets: dict[int, Net] = {}  # by subgraph

    def allocate_tensors(self) -> None:
        """Loads the model, unless that is done. Raises RuntimeError, with the reason, for one that Snug refuses."""
        self._load(0, None)

    def num_subgraphs(self) -> int:
        return self._model.subgraph_count()

    def get_input_details(self) -> list[dict[str, Any]]:
        return [self._details(0, index) for index in self._model.inputs(0)]

    def get_output_details(self) -> list[dict[str, Any]]:
        return [self._details(0, index) for index in self._model.outputs(0)]

    def get_tensor_details(self, subgraph_index: int = 0) -> list[dict[str, Any]]:
        return [self._details(subgraph_index, index) for index in range(self._model.tensor_count(subgraph_index))]

    def resize_tensor_input(self, input_index: int, tensor_size: ArrayLike, strict: bool = False) -> None:
        """Raises RuntimeError unless the tensor has this shape already: Snug's shapes are fixed."""
        shape, wanted = self._details(0, input_index)["shape"].tolist(), np.asarray(tensor_size).tolist()
        if wanted != shape:
            raise RuntimeError(f"cannot resize tensor {input_index} from {shape} to {wanted}: Snug's shapes are fixed")

    def set_tensor(self, tensor_index: int, value: ArrayLike) -> None:
        """Copies `value`, which must have the input's type and shape. It survives any number of invokes."""
        self._loaded(0, ValueError).write(tensor_index, np.asarray(value))

    def invoke(self) -> None:
        self._loaded(0, RuntimeError).invoke()

    def get_tensor(self, tensor_index: int, subgraph_index: int = 0) -> NDArray[Any]:
        """A copy of an input, an output, a constant or a preserved tensor."""
        return self._array(subgraph_index, tensor_index).copy()

    def tensor(self, tensor_index: int) -> Callable[[], NDArray[Any]]:
        """A function that gives the tensor without a copy, so that an input can be written in place."""
        return lambda: self._array(0, tensor_index).view()

    def reset_all_variables(self) -> None:
        """Returns the model's state to what it was after loading."""
        for net in self._nets.values():
            net.reset()

    def get_signature_list(self) -> dict[str, dict[str, list[str]]]:
        return {
            key: {"inputs": list(signature.inputs), "outputs": list(signature.outputs)}
            for key, signature in self._model.signatures.items()
        }

    def get_signature_runner(self, signature_key: str | None = None) -> "SignatureRunner":
        """The key may be left out if the model has just one signature."""
        signatures = self._model.signatures
        if signature_key is None and len(signatures) == 1:
            signature_key = next(iter(signatures))
        if signature_key is None or signature_key not in signatures:
            raise ValueError(f"expected one of the signatures {list(signatures)}, but got {signature_key!r}")
        return SignatureRunner(self, signatures[signature_key])

    def _load(self, subgraph: int, signature: bytes | None) -> Net:
        if subgraph not in self._nets:
            self._nets[subgraph] = Net(self._model, self._variables, subgraph, signature, self._keep_tensors, self._hop)
        return self._nets[subgraph]

    def _loaded(self, subgraph: int, error: type[Exception]) -> Net:
        if subgraph not in self._nets:
            raise error("the tensors are not allocated; call allocate_tensors() first")
        return self._nets[subgraph]

    def _details(self, subgraph: int, index: int) -> dict[str, Any]:
        loaded = self._nets[subgraph].arrays.get(index) if subgraph in self._nets else None
        return self._model.details(subgraph, index, None if loaded is None else loaded.shape)

    def _array(self, subgraph: int, index: int) -> NDArray[Any]:
        constant = self._model.constant(subgraph, index)
        if constant is not None and index not in self._model.inputs(subgraph):
            constant.flags.writeable = False
            return constant
        arrays = self._loaded(subgraph, ValueError).arrays
        if index not in arrays:
            advice = "" if self._keep_tensors else "; for an intermediate one, pass experimental_preserve_all_tensors"
            raise ValueError(f"tensor {index} has no values to read{advice}")
        return arrays[index]


class SignatureRunner:
    """Runs one signature: takes its inputs by name, and returns its outputs by name. See get_signature_runner."""

    def __init__(self, interpreter: Interpreter, signature: Signature) -> None:
        self._interpreter = interpreter
        self._signature = signature

    def __call__(self, /, **inputs: ArrayLike) -> dict[str, NDArray[Any]]:
        signature = self._signature
        if inputs.keys() != signature.inputs.keys():
            raise ValueError(f"expected the inputs {list(signature.inputs)}, but got {list(inputs)}")
        net = self._interpreter._load(signature.subgraph, signature.stored_name if signature.subgraph else None)
        for name, value in inputs.items():
            net.write(signature.inputs[name], np.asarray(value))
        net.invoke()
        read = self._interpreter.get_tensor
        return {name: read(index, signature.subgraph) for name, index in signature.outputs.items()}

    def get_input_details(self) -> dict[str, dict[str, Any]]:
        return self._details(self._signature.inputs)

    def get_output_details(self) -> dict[str, dict[str, Any]]:
        return self._details(self._signature.outputs)

    def _details(self, tensors: dict[str, int]) -> dict[str, dict[str, Any]]:
        return {name: self._interpreter._details(self._signature.subgraph, index) for name, index in tensors.items()}
