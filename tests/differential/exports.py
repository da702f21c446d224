"""Gives a converted model the operators of a PyTorch export, which TensorFlow's converter does not write."""

import copy
from random import Random
from typing import Any

import numpy as np
from tflite_micro.tensorflow.lite.micro.python import schema_py_generated as schema
from trees import STATE_OPERATORS, operator_name, pack, unpack


def new_node(tree: Any, name: str, options: Any, inputs: list[int], outputs: list[int]) -> Any:
    code, node = schema.OperatorCodeT(), schema.OperatorT()
    code.builtinCode = getattr(schema.BuiltinOperator, name)
    code.deprecatedBuiltinCode = schema.BuiltinOperator.PLACEHOLDER_FOR_GREATER_OP_CODES
    node.opcodeIndex, node.inputs, node.outputs = len(tree.operatorCodes), inputs, outputs
    node.builtinOptions2Type = getattr(schema.BuiltinOptions2, type(options).__name__.removesuffix("T"))
    node.builtinOptions2 = options
    tree.operatorCodes.append(code)
    return node


def as_composite(tree: Any, node: Any) -> Any:
    """Moves a node of the main subgraph, with its constants, into a decomposition."""
    main, inner = tree.subgraphs[0], schema.SubGraphT()
    used = [index for index in dict.fromkeys([*node.inputs, *node.outputs]) if index >= 0]
    arguments = [i for i in used if i not in node.outputs and tree.buffers[main.tensors[i].buffer].data is None]
    places = {index: place for place, index in enumerate(used)} | {-1: -1}
    moved = copy.copy(node)
    moved.inputs, moved.outputs = [places[index] for index in node.inputs], [places[index] for index in node.outputs]
    inner.tensors, inner.operators = [main.tensors[index] for index in used], [moved]
    inner.inputs, inner.outputs = [places[index] for index in arguments], moved.outputs
    options = schema.StableHLOCompositeOptionsT()
    options.name, options.decompositionSubgraphIndex, options.compositeAttributes = "layer", len(tree.subgraphs), [0]
    tree.subgraphs.append(inner)
    return new_node(tree, "STABLEHLO_COMPOSITE", options, arguments, node.outputs)


def pad_input(random: Random, tree: Any) -> None:
    """Adds an output, which is the input padded around and between its elements, or cut."""
    main = tree.subgraphs[0]
    source, options = main.tensors[main.inputs[0]], schema.StablehloPadOptionsT()
    options.edgePaddingLow = [random.randint(-(extent // 3), 2) for extent in source.shape]
    options.edgePaddingHigh = [random.randint(-(extent // 3), 2) for extent in source.shape]
    options.interiorPadding = [random.choice([0, 0, 1, 2]) for _ in source.shape]
    value, padded, buffer = schema.TensorT(), schema.TensorT(), schema.BufferT()
    buffer.data = np.frombuffer(np.float32(random.uniform(-1, 1)).tobytes(), np.uint8)
    value.shape, value.buffer = [], len(tree.buffers)
    spread = (np.array(source.shape) - 1) * options.interiorPadding + source.shape
    padded.shape = list(spread + options.edgePaddingLow + options.edgePaddingHigh)
    first = len(main.tensors)
    tree.buffers.append(buffer)
    main.tensors += [value, padded]
    main.operators.append(new_node(tree, "STABLEHLO_PAD", options, [main.inputs[0], first], [first + 1]))
    main.outputs = [*main.outputs, first + 1]


def as_export(random: Random, model: bytes) -> bytes:
    """For a float32 model without state."""
    tree = unpack(model)
    main = tree.subgraphs[0]
    for position, node in enumerate(main.operators or []):
        tensors = [main.tensors[index] for index in [*node.inputs, *node.outputs] if index >= 0]
        is_fixed = all(tensor.shapeSignature is None and not tensor.isVariable for tensor in tensors)
        is_layer = tensors and tensors[-1].type == schema.TensorType.FLOAT32  # and not a part of some bound's sum
        if is_fixed and is_layer and operator_name(tree, node) not in STATE_OPERATORS and random.random() < 0.3:
            main.operators[position] = as_composite(tree, node)
    main.operators = main.operators or []
    pad_input(random, tree)
    return pack(tree)
