"""What a .tflite file declares."""

from ctypes import c_uint32
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

# The types that NumPy lacks, and what LiteRT reports in their place.
_STAND_INS: dict[bytes, type[np.generic]] = {b"int4": np.int8, b"resource": np.object_, b"unknown": np.object_}


def has_array_form(type_name: bytes) -> bool:
    return type_name not in _STAND_INS


def _text(untrusted: bytes) -> str:
    return untrusted.decode(errors="backslashreplace")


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
            self.signatures.setdefault(_text(signature.stored_name), signature)

    def _signature(self, index: int) -> Signature:
        found = _native.read_signature(self.handle, index)
        tensor = c_uint32()
        named = [
            (_text(_native.signature_tensor(self.handle, index, position, tensor)), tensor.value)
            for position in range(found.input_count + found.output_count)
        ]
        inputs, outputs = named[: found.input_count], named[found.input_count :]
        return Signature(found.name, found.subgraph, dict(sorted(inputs)), dict(sorted(outputs)))

    def _subgraph(self, subgraph: int) -> Any:
        count = _native.subgraph_count(self.handle)
        if not 0 <= subgraph < count:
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
        if not 0 <= index < count:
            raise ValueError(f"expected a tensor index below {count}, but got {index}")
        return _native.read_tensor(self.handle, subgraph, index)

    def details(self, subgraph: int, index: int) -> dict[str, Any]:
        tensor = self._declaration(subgraph, index)
        scales = tensor.scales.read(np.float32)
        zero_points = np.resize(tensor.zero_points.read(np.int64), scales.size).astype(np.int32)
        return {
            "name": _text(tensor.name),
            "index": index,
            "shape": tensor.dims.read(np.int32),
            "shape_signature": (tensor.shape_signature if tensor.shape_signature.count else tensor.dims).read(np.int32),
            "dtype": _STAND_INS.get(tensor.type) or np.dtype(tensor.type.decode()).type,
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
        values: NDArray[Any] = tensor.values.read(np.uint8).view(tensor.type.decode())
        return values.reshape(tensor.dims.read(np.int32))
