"""Judges Snug's results for one model.

The peer is the first of TFLM, LiteRT's reference kernels and its optimized ones to run the model.
When the outputs differ, or no peer runs the whole, each node is tried alone on Snug's own inputs to it, so that a known
difference in one node neither hides nor accuses the others.
"""

import copy
import math
import re
from dataclasses import dataclass, field
from typing import Any

import flatbuffers
import numpy as np
from engines import Array, RefusedError, ask, dump_snug, litert, optimized_litert, run_snug, tflm
from tflite_micro.tensorflow.lite.micro.python import schema_py_generated as schema

OPERATOR_NAMES = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
TYPE_NAMES = {code: name.lower() for name, code in vars(schema.TensorType).items() if name.isupper()}
PEERS = [tflm, litert, optimized_litert]
TARGETS = ["portable", "host"]
GOALS = ["ram", "speed"]
COMPARISONS = {"EQUAL", "NOT_EQUAL", "LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL"}
FLOAT_TOLERANCE = 1e-4  # of the largest expected magnitude

# The tflite-micro package derives these multipliers in double precision, and TFLM 90b983c2 in single.
ONE_STEP_APART = {f"{name} int16" for name in ("SUB", "RELU", "LEAKY_RELU", "ABS", "RSQRT")}
ONE_STEP_APART |= {"FULLY_CONNECTED int8", "FULLY_CONNECTED int16", "BATCH_MATMUL int8", "BATCH_MATMUL int16"}
ONE_STEP_APART |= {"ABS int8"}
# LiteRT's tables for these depend on whether its build fuses multiplication and addition. Snug's are those that do.
ONE_STEP_APART |= {"EXP int16", "LOG int16"}
# TFLM is wrong here (docs/operators.md), so LiteRT decides.
WRONG_IN_TFLM = {"RELU6 int8", "RELU6 int16", "SPACE_TO_BATCH_ND int8", "WHILE int32", "WHILE float32"}
# The peers run with the infinite scales of a calibration that overflowed, compare int16 values with the bits of a float
# constant that the converter forgot to quantize, and scatter as if a zero point were 0.
KNOWN_REFUSAL = re.compile(r"not finite|\(GREATER\): .* float32; expected int16|\(SCATTER_ND\): .* zero point")


@dataclass
class Case:
    model: bytes
    inputs: list[Array]
    expected: list[Array]


@dataclass
class Verdict:
    outcome: str
    findings: list[tuple[str, Case]] = field(default_factory=list)


def unpack(model: bytes) -> Any:
    tree = schema.ModelT.InitFromPackedBuf(model, 0)
    for node in (node for graph in tree.subgraphs for node in graph.operators or []):
        node.inputs, node.outputs = ([] if indices is None else indices for indices in (node.inputs, node.outputs))
    return tree


def describe_node(tree: Any, subgraph: Any, node: Any) -> str:
    """The operator, and the type of its first input that is not a constant."""
    code = tree.operatorCodes[node.opcodeIndex]
    tensors = [subgraph.tensors[index] for index in [*node.inputs, *node.outputs] if index >= 0]
    types = [TYPE_NAMES[tensor.type] for tensor in tensors if tree.buffers[tensor.buffer].data is None]
    return " ".join([OPERATOR_NAMES[max(code.builtinCode, code.deprecatedBuiltinCode)], *types[:1]])


def difference(actual: bytes, expected: Array, steps: int = 0) -> str | None:
    if len(actual) != expected.nbytes:
        return f"{len(actual)} bytes, expected {expected.nbytes}"
    got, wanted = np.frombuffer(actual, expected.dtype).astype(float), expected.ravel().astype(float)
    largest = np.abs(wanted[np.isfinite(wanted)]).max(initial=0.01)
    allowed = FLOAT_TOLERANCE * largest if expected.dtype.kind == "f" else steps
    wrong = ~np.isclose(got, wanted, rtol=0, atol=allowed, equal_nan=True)
    return (
        f"{wrong.sum()} of {wrong.size} differ, by up to {np.abs(got - wanted)[wrong].max():g}" if wrong.any() else None
    )


def first_difference(actual: list[bytes], expected: list[Array], steps: int = 0) -> str | None:
    return next(filter(None, (difference(a, e, steps) for a, e in zip(actual, expected, strict=True))), None)


def isolate_node(tree: Any, node: Any, values: dict[int, Array]) -> tuple[bytes, list[Array]]:
    """A model of this node alone, and its inputs. Integer arguments, which may be shapes, become constants."""
    main = tree.subgraphs[0]
    alone, subgraph, operator = schema.ModelT(), schema.SubGraphT(), copy.copy(node)
    alone.version, alone.subgraphs, alone.buffers = tree.version, [subgraph], [schema.BufferT()]
    alone.operatorCodes, operator.opcodeIndex = [tree.operatorCodes[node.opcodeIndex]], 0
    if describe_node(tree, main, node).split()[0] in ("IF", "WHILE"):
        alone.subgraphs, alone.buffers = [subgraph, *tree.subgraphs[1:]], list(tree.buffers)
        alone.operatorCodes, operator.opcodeIndex = tree.operatorCodes, node.opcodeIndex
    lists = {name: getattr(node, name) for name in ("inputs", "outputs", "intermediates")}
    kept = list(dict.fromkeys(i for indices in lists.values() if indices is not None for i in indices if i >= 0))
    for name, indices in lists.items():
        setattr(operator, name, None if indices is None else [kept.index(i) if i >= 0 else -1 for i in indices])
    subgraph.tensors, subgraph.operators, subgraph.inputs, subgraph.outputs = [], [operator], [], operator.outputs
    inputs: list[Array] = []
    for position, index in enumerate(kept):
        tensor, buffer = copy.copy(main.tensors[index]), copy.copy(tree.buffers[main.tensors[index].buffer])
        tensor.name, tensor.shapeSignature, tensor.buffer = None, None, len(alone.buffers)
        if index in values and buffer.data is None and not tensor.isVariable:
            tensor.shape = list(values[index].shape)
            if index in node.inputs and inputs and values[index].dtype == np.int32:
                buffer.data = np.frombuffer(values[index].tobytes(), np.uint8)
            elif index in node.inputs:
                subgraph.inputs.append(position)
                inputs.append(values[index][None])
        subgraph.tensors.append(tensor)
        alone.buffers.append(buffer)
    builder = flatbuffers.Builder()
    builder.Finish(alone.Pack(builder), b"TFL3")
    return bytes(builder.Output()), inputs


def scale_of(tensor: Any) -> float:
    """NaN for a tensor that has none, so that every comparison with it fails."""
    scales = tensor.quantization and tensor.quantization.scale
    return math.nan if scales is None else float(scales[0])


def defeats_the_peers(kind: str, subgraph: Any, node: Any) -> bool:
    """True if both peers abort or overflow on this node, which docs/operators.md lists."""
    name, output = kind.split()[0], subgraph.tensors[node.outputs[0]]
    inputs = [subgraph.tensors[index] for index in node.inputs if index >= 0]
    is_wide = output.type == schema.TensorType.INT16
    if scale_of(output) < np.finfo(np.float32).smallest_normal:
        return True
    if name in ("DEPTHWISE_CONV_2D", "TRANSPOSE_CONV"):
        return bool(is_wide and inputs[-1].type == schema.TensorType.INT32)
    if kind == "BATCH_MATMUL float32" and inputs[1].type == schema.TensorType.INT8:
        return 1 < math.prod(inputs[1].shape[:-2]) < math.prod(output.shape[:-2])
    if name == "HARD_SWISH":
        return scale_of(inputs[0]) < scale_of(output) * 2**-9
    if name in ("ADD", "SUB"):
        return any(scale_of(tensor) >= scale_of(output) * 2 ** (14 if is_wide else 19) for tensor in inputs)
    return name in COMPARISONS and any(scale_of(tensor) >= 1 for tensor in inputs)


def is_wrong_in_tflm(kind: str, subgraph: Any, node: Any) -> bool:
    is_sigmoid = kind in ("LOGISTIC int8", "TANH int8")
    return kind in WRONG_IN_TFLM or (is_sigmoid and scale_of(subgraph.tensors[node.inputs[0]]) >= 8)


def judge_nodes(case: Case, flags: list[str]) -> list[tuple[str, Case]]:
    tree = unpack(case.model)
    main = tree.subgraphs[0]
    values = dump_snug(case.model, case.inputs, len(main.outputs), *flags)
    findings = []
    for node in main.operators:
        kind = describe_node(tree, main, node)
        if "VAR" in kind or kind == "CALL_ONCE":  # these mean nothing alone
            continue
        model, inputs = isolate_node(tree, node, values)
        if not inputs or any(index not in values for index in node.outputs) or defeats_the_peers(kind, main, node):
            continue
        if kind == "QUANTIZE float32" and not np.isfinite(inputs[0]).all():  # undefined in the peers
            continue
        for peer in PEERS[is_wrong_in_tflm(kind, main, node) :]:
            if (expected := ask(peer, model, inputs)) is not None:
                actual = [values[index].tobytes() for index in node.outputs]
                if fault := first_difference(actual, expected, int(kind in ONE_STEP_APART)):
                    findings.append(
                        (
                            f"{kind} with {' '.join(flags)} against {peer.__name__}: {fault}",
                            Case(model, inputs, expected),
                        )
                    )
                break
    return findings


def judge_plan(case: Case, flags: list[str]) -> list[tuple[str, Case]] | None:
    """None if the plan gives the expected outputs. Otherwise it must agree with the run that judge_nodes sees."""
    main = unpack(case.model).subgraphs[0]
    result = run_snug(case.model, case.inputs, len(main.outputs), *flags)
    if case.expected and not first_difference(result, case.expected):
        return None
    types = [TYPE_NAMES[main.tensors[index].type] for index in main.outputs]
    kept = run_snug(case.model, case.inputs, len(main.outputs), *flags, "--keep-tensors")
    fault = first_difference(result, [np.frombuffer(data, name) for data, name in zip(kept, types, strict=True)])
    return ([(f"{' '.join(flags)} against --keep-tensors: {fault}", case)] if fault else []) + judge_nodes(case, flags)


def judge(model: bytes, inputs: list[Array]) -> Verdict:
    answers = ((peer.__name__, ask(peer, model, inputs)) for peer in PEERS)
    peer, expected = next(((name, answer) for name, answer in answers if answer is not None), (None, []))
    case = Case(model, inputs, expected)
    try:
        by_plan = [judge_plan(case, ["--target", target, "--optimize", goal]) for target in TARGETS for goal in GOALS]
    except RefusedError as error:
        if KNOWN_REFUSAL.search(str(error)):
            return Verdict("beyond Snug's known limits")
        if peer or error.crashed:
            return Verdict("FAILED", [(f"{peer or 'no peer'} runs it, and {error}", case)])
        return Verdict("refused by all")
    if all(findings is None for findings in by_plan):
        return Verdict(f"equal to {peer}")
    findings = [finding for found in by_plan for finding in found or []]
    return Verdict("FAILED" if findings else "equal node by node", findings)
