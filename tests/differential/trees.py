"""Reads a model into objects, and makes smaller models of its nodes."""

import copy
import math
from dataclasses import dataclass
from typing import Any

import flatbuffers
import numpy as np
from engines import Array
from tflite_micro.tensorflow.lite.micro.python import schema_py_generated as schema

OPERATOR_NAMES = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
TYPE_NAMES = {code: name.lower() for name, code in vars(schema.TensorType).items() if name.isupper()}
STATE_OPERATORS = {"CALL_ONCE", "VAR_HANDLE", "READ_VARIABLE", "ASSIGN_VARIABLE"}


def unpack(model: bytes) -> Any:
    tree = schema.ModelT.InitFromPackedBuf(model, 0)
    for node in (node for graph in tree.subgraphs for node in graph.operators or []):
        node.inputs, node.outputs = ([] if each is None else list(each) for each in (node.inputs, node.outputs))
    for tensor in (tensor for graph in tree.subgraphs for tensor in graph.tensors or []):
        tensor.shape = [] if tensor.shape is None else list(tensor.shape)
    return tree


def pack(tree: Any) -> bytes:
    builder = flatbuffers.Builder()
    builder.Finish(tree.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def operator_name(tree: Any, node: Any) -> str:
    code = tree.operatorCodes[node.opcodeIndex]
    return str(OPERATOR_NAMES[max(code.builtinCode, code.deprecatedBuiltinCode)])


def describe_node(tree: Any, subgraph: Any, node: Any) -> str:
    """The operator, and the type of its first input that is not a constant."""
    tensors = [subgraph.tensors[index] for index in [*node.inputs, *node.outputs] if index >= 0]
    types = [TYPE_NAMES[tensor.type] for tensor in tensors if tree.buffers[tensor.buffer].data is None]
    return " ".join([operator_name(tree, node), *types[:1]])


def scales_of(tensor: Any) -> Array:
    scales = tensor.quantization and tensor.quantization.scale
    return np.asarray([] if scales is None else scales, np.float32)


def scale_of(tensor: Any) -> float:
    """NaN for a tensor that has none, so that every comparison with it fails."""
    return float(next(iter(scales_of(tensor)), math.nan))


def zero_point_of(tensor: Any) -> int:
    return int(tensor.quantization.zeroPoint[0]) if scales_of(tensor).size else 0


@dataclass
class Part:
    """A model cut from a larger one. Its last node is the one in question, and `inputs` are Snug's own to it."""

    tree: Any
    inputs: list[Array]

    @property
    def main(self) -> Any:
        return self.tree.subgraphs[0]

    @property
    def node(self) -> Any:
        return self.main.operators[-1]

    @property
    def kind(self) -> str:
        return describe_node(self.tree, self.main, self.node)

    @property
    def operands(self) -> list[Any]:
        return [self.main.tensors[index] for index in self.node.inputs if index >= 0]

    @property
    def result(self) -> Any:
        return self.main.tensors[self.main.outputs[0]]

    def values(self, tensor: Any) -> Array:
        """The frames of an input, or a constant as one frame."""
        index = self.main.tensors.index(tensor)
        if index in self.main.inputs:
            return self.inputs[int(self.main.inputs.index(index))]
        data = bytes(self.tree.buffers[tensor.buffer].data)
        return np.frombuffer(data, TYPE_NAMES[tensor.type]).reshape(1, *tensor.shape)

    def set_constant(self, tensor: Any, values: Array) -> None:
        buffer = schema.BufferT()
        buffer.data = np.frombuffer(values.tobytes(), np.uint8)
        tensor.shape, tensor.buffer = list(values.shape), len(self.tree.buffers)
        self.tree.buffers.append(buffer)


def groups_of(tree: Any) -> list[list[Any]]:
    """The main subgraph's nodes, each alone, except that those of resource variables mean something only together."""
    nodes = tree.subgraphs[0].operators
    state = [node for node in nodes if operator_name(tree, node) in STATE_OPERATORS]
    return [[node] for node in nodes if node not in state] + ([state] if state else [])


def with_makers(main: Any, nodes: list[Any], values: dict[int, Array]) -> list[Any]:
    """Adds the nodes that make inputs which Snug never holds, such as expanded weights."""
    chosen: list[Any] = []
    wanted: set[int] = set()
    for node in reversed(main.operators):
        if node in nodes or wanted.intersection(node.outputs):
            chosen.insert(0, node)
            wanted |= set(node.inputs) - set(values)
    return chosen


def isolate(tree: Any, nodes: list[Any], values: dict[int, Array]) -> Part:
    """A model of these nodes alone. Integer arguments that never change, which may be shapes, become constants."""
    main = tree.subgraphs[0]
    alone, subgraph = schema.ModelT(), schema.SubGraphT()
    alone.version, alone.subgraphs, alone.buffers = tree.version, [subgraph], [schema.BufferT()]
    subgraph.operators = [copy.copy(node) for node in with_makers(main, nodes, values)]
    if any(operator_name(tree, node) in ("IF", "WHILE", "CALL_ONCE", "STABLEHLO_COMPOSITE") for node in nodes):
        alone.subgraphs, alone.buffers = [subgraph, *tree.subgraphs[1:]], list(tree.buffers)
        alone.operatorCodes = tree.operatorCodes
    else:  # TFLM refuses a model that so much as lists an operator that it lacks
        alone.operatorCodes = [tree.operatorCodes[node.opcodeIndex] for node in subgraph.operators]
        for position, node in enumerate(subgraph.operators):
            node.opcodeIndex = position

    made = {index for node in subgraph.operators for index in node.outputs}
    positions = {-1: -1}
    for node in subgraph.operators:
        for name in ("inputs", "outputs", "intermediates"):
            if (indices := getattr(node, name)) is not None:
                setattr(node, name, [positions.setdefault(index, len(positions) - 1) for index in indices])
    del positions[-1]

    part = Part(alone, [])
    subgraph.tensors, subgraph.inputs = [copy.deepcopy(main.tensors[index]) for index in positions], []
    subgraph.outputs = [positions[index] for node in nodes for index in node.outputs if index in values]
    for (index, position), tensor in zip(positions.items(), subgraph.tensors, strict=True):
        alone.buffers.append(tree.buffers[tensor.buffer])
        tensor.name, tensor.shapeSignature, tensor.buffer = None, None, len(alone.buffers) - 1
        if index not in values or alone.buffers[-1].data is not None or tensor.isVariable:
            continue
        frames = values[index]
        tensor.shape = list(frames.shape[1:])
        if index in made:
            continue
        if part.inputs and frames.dtype == np.int32 and (frames == frames[0]).all():
            part.set_constant(tensor, frames[0])
        else:
            subgraph.inputs.append(position)
            part.inputs.append(frames)
    return part
