"""What a .tflite file declares."""

import math
import operator
import re
from ctypes import c_uint32
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _native

# What LiteRT reports for types that NumPy lacks. Any other such type is an object.
_STAND_INS: dict[bytes, type[np.generic]] = {
    b"int4": np.int8,
    b"int2": np.int8,
    b"uint4": np.uint8,
    b"float8_e4m3fn": np.int8,
    b"float8_e5m2": np.int8,
    b"string": np.bytes_,
}
_ARRAY_TYPES = re.compile(rb"bool|u?int(8|16|32|64)|float(16|32|64)|complex(64|128)")


def has_array_form(type_name: bytes) -> bool:
    return bool(_ARRAY_TYPES.fullmatch(type_name))


def _numpy_type(type_name: bytes) -> type[np.generic]:
    return np.dtype(type_name.decode()).type if has_array_form(type_name) else _STAND_INS.get(type_name, np.object_)


@dataclass(frozen=True)
class Signature:
    stored_name: bytes
    subgraph: int
    inputs: dict[str, int]
    outputs: dict[str, int]


class Model:
    """A verified copy of a file's bytes."""

    def __init__(self, content: bytes | bytearray | memoryview) -> None:
        source = np.frombuffer(content, np.uint8)
        self._bytes = _native.aligned_bytes(source.size)
        self._bytes[:] = source
        self._state = _native.aligned_bytes(_native.model_bytes())
        self.handle = self._state.ctypes.data
        _native.call(ValueError, _native.open_model, self.handle, self._bytes.ctypes.data, source.size)
        self.signatures: dict[str, Signature] = {}
        every = (self._signature(index) for index in range(_native.signature_count(self.handle)))
        for signature in sorted(every, key=lambda each: each.stored_name):
            self.signatures.setdefault(_native.text(signature.stored_name), signature)

    def __reduce__(self) -> NoReturn:
        """A copy would hold addresses in the original. Pickling and deep-copying an interpreter both come here."""
        raise TypeError("an Interpreter cannot be pickled or deep-copied; make another from the model's path or bytes")

    def _signature(self, index: int) -> Signature:
        found = _native.read_signature(self.handle, index)
        tensor = c_uint32()
        named = [
            (_native.text(_native.signature_tensor(self.handle, index, position, tensor)), tensor.value)
            for position in range(found.input_count + found.output_count)
        ]
        inputs, outputs = named[: found.input_count], named[found.input_count :]
        return Signature(found.name, found.subgraph, dict(sorted(inputs)), dict(sorted(outputs)))

    def subgraph_count(self) -> int:
        return int(_native.subgraph_count(self.handle))

    def _subgraph(self, subgraph: int) -> Any:
        count = self.subgraph_count()
        if not 0 <= operator.index(subgraph) < count:
            raise ValueError(f"expected a subgraph index below {count}, but got {subgraph}")
        return _native.read_subgraph(self.handle, subgraph)

    def inputs(self, subgraph: int) -> list[int]:
        return list(map(int, self._subgraph(subgraph).inputs.read(np.int32)))

    def outputs(self, subgraph: int) -> list[int]:
        return list(map(int, self._subgraph(subgraph).outputs.read(np.int32)))

    def tensor_count(self, subgraph: int) -> int:
        return int(self._subgraph(subgraph).tensor_count)

    def _declaration(self, subgraph: int, index: int) -> Any:
        count = self.tensor_count(subgraph)
        if not 0 <= operator.index(index) < count:
            raise ValueError(f"expected a tensor index below {count}, but got {index}")
        return _native.read_tensor(self.handle, subgraph, index)

    def details(self, subgraph: int, index: int, loaded_shape: tuple[int, ...] | None) -> dict[str, Any]:
        """The declared shape may be a placeholder for the one that loading works out."""
        tensor = self._declaration(subgraph, index)
        shape = tensor.dims.read(np.int32) if loaded_shape is None else np.array(loaded_shape, np.int32)
        scales = tensor.scales.read(np.float32)
        zero_points = np.resize(tensor.zero_points.read(np.int64), scales.size).astype(np.int32)
        return {
            "name": _native.text(tensor.name),
            "index": int(index),
            "shape": shape,
            "shape_signature": tensor.shape_signature.read(np.int32) if tensor.shape_signature.count else shape.copy(),
            "dtype": _numpy_type(tensor.type),
            "quantization": (float(scales[0]), int(zero_points[0])) if scales.size == 1 else (0.0, 0),
            "quantization_parameters": {
                "scales": scales,
                "zero_points": zero_points,
                "quantized_dimension": tensor.channel_axis,
                "block_size": 0,
            },
            "sparsity_parameters": {},
        }

    def constant(self, subgraph: int, index: int) -> NDArray[Any] | None:
        """A copy of a constant's values, if it is one that an array can hold."""
        tensor = self._declaration(subgraph, index)
        if not tensor.values.data or not has_array_form(tensor.type):
            return None
        dtype, shape = np.dtype(tensor.type.decode()), tensor.dims.read(np.int32).tolist()
        size = math.prod(shape) * dtype.itemsize
        if not 0 <= size <= tensor.values.count:
            return None
        values: NDArray[Any] = tensor.values.read(np.uint8)[:size].view(dtype)
        return values.reshape(shape)
