"""Puts right a mistake of the converter's that Snug corrects and the peers do not.

The converter may give an operator that only passes stored values on tensors that are quantized differently. The peers
get a copy of the model in which a QUANTIZE bridges each such difference.
"""

import copy
from typing import Any

from tflite_micro.tensorflow.lite.micro.python import schema_py_generated as schema
from trees import TYPE_NAMES, operator_name, pack, scale_of, unpack, zero_point_of

BRIDGED_BEFORE = {"PACK", "MAXIMUM", "MINIMUM", "SELECT", "SELECT_V2", "ONE_HOT", "PAD", "PADV2", "SPACE_TO_BATCH_ND"}
# By the position of the input whose quantization the results have.
BRIDGED_AFTER = {"SPLIT": 1, "EMBEDDING_LOOKUP": 1, "FILL": 1, "UNIDIRECTIONAL_SEQUENCE_LSTM": 18} | dict.fromkeys(
    [
        *("RESHAPE", "SQUEEZE", "EXPAND_DIMS", "TRANSPOSE", "REVERSE_V2", "SLICE", "STRIDED_SLICE", "SPLIT_V"),
        *("UNPACK", "GATHER", "GATHER_ND", "TILE", "BROADCAST_TO", "MIRROR_PAD", "DEPTH_TO_SPACE", "SPACE_TO_DEPTH"),
        *("BATCH_TO_SPACE_ND", "RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR", "REDUCE_MAX", "REDUCE_MIN", "TOPK_V2"),
    ],
    0,
)


def differ(a: Any, b: Any) -> bool:
    is_quantized = a.type == b.type and TYPE_NAMES[a.type] in ("int8", "uint8", "int16")
    levels = {(scale_of(tensor), zero_point_of(tensor)) for tensor in (a, b)}
    return bool(is_quantized and scale_of(a) > 0 and scale_of(b) > 0 and len(levels) == 2)


def add_twin(graph: Any, index: int, quantized_as: Any) -> int:
    twin = copy.copy(graph.tensors[index])
    twin.buffer, twin.quantization = 0, quantized_as.quantization
    graph.tensors.append(twin)
    return len(graph.tensors) - 1


def bridge(tree: Any, source: int, target: int) -> Any:
    node = schema.OperatorT()
    node.opcodeIndex, node.inputs, node.outputs = len(tree.operatorCodes), [source], [target]
    return node


def with_bridges(tree: Any, graph: Any, node: Any) -> list[Any]:
    name, before, after = operator_name(tree, node), [], []
    if name in BRIDGED_BEFORE or (
        name == "CONCATENATION" and TYPE_NAMES[graph.tensors[node.outputs[0]].type] == "int16"
    ):
        result = graph.tensors[node.outputs[0]]
        for position, index in enumerate(node.inputs):
            if differ(graph.tensors[index], result):
                node.inputs[position] = add_twin(graph, index, result)
                before.append(bridge(tree, index, node.inputs[position]))
    elif name in BRIDGED_AFTER:
        source = graph.tensors[node.inputs[BRIDGED_AFTER[name]]]
        for position, index in enumerate(node.outputs):
            if differ(source, graph.tensors[index]):
                node.outputs[position] = add_twin(graph, index, source)
                after.append(bridge(tree, node.outputs[position], index))
    return [*before, node, *after]


def repaired(model: bytes) -> bytes:
    tree = unpack(model)
    tensors = sum(len(graph.tensors) for graph in tree.subgraphs)
    for graph in tree.subgraphs:
        graph.operators = [each for node in graph.operators or [] for each in with_bridges(tree, graph, node)]
    if tensors == sum(len(graph.tensors) for graph in tree.subgraphs):
        return model
    code = schema.OperatorCodeT()
    code.builtinCode = code.deprecatedBuiltinCode = schema.BuiltinOperator.QUANTIZE
    tree.operatorCodes.append(code)
    return pack(tree)
