"""Small .tflite files for the command's tests, written field by field."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import flatbuffers
import numpy as np

TYPES = {"float32": 0, "int32": 2, "uint8": 3, "int64": 4, "bool": 6, "int16": 7, "int8": 9}
ADD, FULLY_CONNECTED, RESHAPE, CUSTOM, GATHER, NEG, UNIQUE = 0, 9, 22, 32, 36, 59, 103
DEQUANTIZE, QUANTIZE = 6, 114


@dataclass
class Tensor:
    shape: Sequence[int]
    dtype: str = "float32"
    scale: float = 0
    zero_point: int = 0
    name: bytes = b"tensor"
    values: Sequence[float] = ()


@dataclass
class Operator:
    code: int
    inputs: Sequence[int]
    outputs: Sequence[int]
    custom_name: bytes = b""


class Writer:
    """Each method returns the offset of what it wrote. Tables are given as {slot in the schema: value}."""

    def __init__(self) -> None:
        self.builder = flatbuffers.Builder()

    def table(self, offsets: dict[int, int], numbers: dict[int, int] | None = None) -> int:
        self.builder.StartObject(8)
        for slot, offset in offsets.items():
            self.builder.PrependUOffsetTRelativeSlot(slot, offset, 0)
        for slot, number in (numbers or {}).items():
            self.builder.PrependInt32Slot(slot, number, 0)  # little-endian, so narrower fields read it too
        return int(self.builder.EndObject())

    def tables(self, offsets: Sequence[int]) -> int:
        self.builder.StartVector(4, len(offsets), 4)
        for offset in reversed(offsets):
            self.builder.PrependUOffsetTRelative(offset)
        return int(self.builder.EndVector())

    def numbers(self, values: Sequence[float], dtype: str = "int32") -> int:
        return int(self.builder.CreateNumpyVector(np.array(values, dtype)))

    def text(self, text: bytes) -> int:
        return int(self.builder.CreateString(text))

    def tensor(self, tensor: Tensor, buffer: int) -> int:
        fields = {0: self.numbers(tensor.shape), 3: self.text(tensor.name)}
        if tensor.scale:
            scales, zero_points = self.numbers([tensor.scale], "float32"), self.numbers([tensor.zero_point], "int64")
            fields[4] = self.table({2: scales, 3: zero_points})
        return self.table(fields, {1: TYPES[tensor.dtype], 2: buffer})

    def buffer(self, tensor: Tensor) -> int:
        data = list(np.array(tensor.values, tensor.dtype).tobytes())
        return self.table({0: self.numbers(data, "uint8")} if data else {})

    def signature(self, name: bytes, inputs: Sequence[int], outputs: Sequence[int]) -> int:
        sides = [self.tables([self.table({0: self.text(name)}, {1: i}) for i in side]) for side in (inputs, outputs)]
        return self.table({0: sides[0], 1: sides[1], 2: self.text(name)})


def write_model(
    tensors: Sequence[Tensor],
    operators: Sequence[Operator],
    inputs: Sequence[int],
    outputs: Sequence[int],
    signature: bytes = b"serve",
) -> Path:
    """Writes model.tflite in the current folder."""
    w = Writer()
    codes = [w.table({1: w.text(op.custom_name)}, {0: min(op.code, 127), 3: op.code}) for op in operators]
    nodes = [w.table({1: w.numbers(op.inputs), 2: w.numbers(op.outputs)}, {0: i}) for i, op in enumerate(operators)]
    described = w.tables([w.tensor(tensor, i + 1) for i, tensor in enumerate(tensors)])
    graph = w.table({0: described, 1: w.numbers(inputs), 2: w.numbers(outputs), 3: w.tables(nodes)})
    buffers = w.tables([w.table({}), *map(w.buffer, tensors)])
    signatures = w.tables([w.signature(signature, inputs, outputs)])
    root = w.table({1: w.tables(codes), 2: w.tables([graph]), 4: buffers, 7: signatures}, {0: 3})
    w.builder.Finish(root, b"TFL3")
    path = Path("model.tflite")
    path.write_bytes(w.builder.Output())
    return path


def identity(shape: Sequence[int], dtype: str = "float32", scale: float = 0, zero_point: int = 0) -> Path:
    """A model whose output shows exactly what its input was given."""
    ends = [Tensor(shape, dtype, scale, zero_point, name) for name in (b"in", b"out")]
    return write_model([*ends, Tensor([len(shape)], "int32", values=shape)], [Operator(RESHAPE, [0, 2], [1])], [0], [1])


def chain(offset: float = 1, name: bytes = b"tensor") -> Path:
    """x -> 2x -> 2x + offset -> 4x + 2 offset, over three floats, in tensors 0, 4, 2 and 3."""
    tensors = [Tensor([3], name=name, values=[offset] * 3 if i == 1 else ()) for i in range(5)]
    operators = [Operator(ADD, [0, 0], [4]), Operator(ADD, [4, 1], [2]), Operator(ADD, [2, 2], [3])]
    return write_model(tensors, operators, [0], [3], name)


def sum_of_two() -> Path:
    return write_model([Tensor([2]), Tensor([2]), Tensor([2])], [Operator(ADD, [0, 1], [2])], [0, 1], [2])
