"""Judges Snug's results for one model.

The peer is the first of TFLM, LiteRT's reference kernels and its optimized ones to run the model. When the outputs
differ, or no peer runs the whole, every node is tried alone on Snug's own inputs to it, in every frame. The model then
passes only if each node gives what references.py expects, and each output that differs comes after a node at which
that peer gives something else.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from engines import PEERS, Array, Peer, RefusedError, Snug, ask
from references import reference_for
from repairs import repaired
from trees import (
    TYPE_NAMES,
    describe_node,
    groups_of,
    isolate,
    operator_name,
    pack,
    scales_of,
    unpack,
    with_makers,
    zero_point_of,
)

PLANS = [["--target", target, "--optimize", goal] for target in ("portable", "host") for goal in ("ram", "speed")]
FLOAT_TOLERANCE = 1e-4  # of the frame's largest expected magnitude


@dataclass
class Case:
    model: bytes
    inputs: list[Array]
    expected: list[Array]


Finding = tuple[str, Case]


@dataclass
class Verdict:
    outcome: str
    findings: list[Finding] = field(default_factory=list)


def difference(actual: bytes, expected: Array, steps: int = 0) -> str | None:
    if len(actual) != expected.nbytes:
        return f"{len(actual)} bytes, expected {expected.nbytes}"
    if expected.dtype.kind == "c":
        expected = np.stack([expected.real, expected.imag], -1)
    wanted = expected.reshape(len(expected), -1).astype(float)
    got = np.frombuffer(actual, expected.dtype).reshape(wanted.shape).astype(float)
    largest = np.abs(wanted).max(axis=1, keepdims=True, where=np.isfinite(wanted), initial=0.01)
    allowed = FLOAT_TOLERANCE * largest if expected.dtype.kind == "f" else steps
    wrong = ~np.isclose(got, wanted, rtol=0, atol=allowed, equal_nan=True)
    if not wrong.any():
        return None
    return f"{wrong.sum()} of {wrong.size} differ, by up to {np.abs(got[wrong] - wanted[wrong]).max():g}"


def first_difference(actual: list[bytes], expected: list[Array], steps: int = 0) -> str | None:
    return next(filter(None, (difference(a, e, steps) for a, e in zip(actual, expected, strict=True))), None)


def judge_nodes(tree: Any, values: dict[int, Array]) -> Iterator[Finding]:
    """Nodes that leave no values are unused, or are judged with the nodes that read them."""
    for nodes in groups_of(tree):
        if actual := [values[index].tobytes() for node in nodes for index in node.outputs if index in values]:
            part, kind = isolate(tree, nodes, values), describe_node(tree, tree.subgraphs[0], nodes[-1])
            reference = reference_for(part)
            if reference is None:
                yield f"{kind}: no peer runs it alone", Case(pack(part.tree), part.inputs, [])
            elif fault := first_difference(actual, reference.outputs, reference.steps):
                case = Case(pack(part.tree), part.inputs, reference.outputs)
                yield f"{kind} against {reference.source}: {fault}", case


def is_explained(tree: Any, values: dict[int, Array], peer: Peer, output: int) -> bool:
    """True if the peer differs from Snug, if only in a float's last bit, at some node that leads to this output."""
    main = tree.subgraphs[0]
    groups = groups_of(tree)
    leading = with_makers(main, [node for node in main.operators if output in node.outputs], {})
    leading = with_makers(main, [node for nodes in groups if set(nodes) & set(leading) for node in nodes], {})
    for nodes in groups:
        actual = [values[index].tobytes() for node in nodes for index in node.outputs if index in values]
        if actual and nodes[0] in leading:
            part = isolate(tree, nodes, values)
            given = ask(peer, repaired(pack(part.tree)), part.inputs)
            if given is not None and actual != [frames.tobytes() for frames in given]:
                return True
    return False


def judge_plan(snug: Snug, case: Case, peer: Peer | None, flags: list[str]) -> list[Finding] | None:
    """None if the plan gives the peer's outputs."""
    tree = unpack(case.model)
    main = tree.subgraphs[0]
    outputs = main.outputs
    results = snug.run(case.model, case.inputs, len(outputs), flags)
    if peer and not first_difference(results, case.expected):
        return None
    values = snug.dump(case.model, case.inputs, len(outputs), flags)
    findings = list(judge_nodes(tree, values))
    if fault := first_difference(results, [values[index] for index in outputs]):
        findings.append((f"the outputs against those of --dump: {fault}", case))
    if peer and not findings:
        for index, result, expected in zip(outputs, results, case.expected, strict=True):
            if (fault := difference(result, expected)) and not is_explained(tree, values, peer, index):
                findings.append((f"no node explains tensor {index} against {peer.__name__}: {fault}", case))
    if fault := first_difference([values[index].tobytes() for index in main.inputs], case.inputs):
        findings.append((f"the inputs against those of --dump: {fault}", case))
    return [(f"{' '.join(flags)}: {text}", saved) for text, saved in findings]


def is_rightly_refused(model: bytes, message: str) -> bool:
    """The peers run some models that the converter got wrong. The model must have the fault that the message names."""
    tree = unpack(model)
    for graph in tree.subgraphs:
        if "not finite" in message and not all(math.isfinite(s) for t in graph.tensors for s in scales_of(t)):
            return True  # a calibration overflowed
        for node in graph.operators or []:
            name, operands = operator_name(tree, node), [graph.tensors[index] for index in node.inputs]
            types = {TYPE_NAMES[tensor.type] for tensor in operands}
            if f"({name})" not in message:
                continue
            if name == "GREATER" and "float32; expected int16" in message and types == {"int16", "float32"}:
                return True  # a constant was left unquantized
            if name == "SCATTER_ND" and "zero point" in message and zero_point_of(operands[1]):
                return True  # LiteRT scatters as if it were 0
    return False


def has_open_shapes(graph: Any) -> bool:
    return any(tensor.shapeSignature is not None and -1 in tensor.shapeSignature for tensor in graph.tensors)


def has_placeholder_shapes(snug: Snug, model: bytes, inputs: list[Array]) -> bool:
    """In a loop, or with an unknown batch, the converter may declare a tensor too small. TFLM runs with that size."""
    main, *called = unpack(model).subgraphs
    if any(map(has_open_shapes, called)):
        return True
    if not has_open_shapes(main):
        return False
    try:
        values = snug.dump(model, inputs, len(main.outputs), [])
    except RefusedError:
        return False
    return any(frames[0].size != math.prod(main.tensors[index].shape) for index, frames in values.items())


def judge(snug: Snug, model: bytes, inputs: list[Array]) -> Verdict:
    answers = (
        (peer, ask(peer, repaired(model), inputs)) for peer in PEERS[has_placeholder_shapes(snug, model, inputs) :]
    )
    peer, expected = next(((peer, answer) for peer, answer in answers if answer is not None), (None, []))
    case, peer_name = Case(model, inputs, expected), peer.__name__ if peer else "no peer"
    try:
        by_plan = [judge_plan(snug, case, peer, flags) for flags in PLANS]
    except RefusedError as error:
        if not error.crashed and is_rightly_refused(model, str(error)):
            return Verdict("beyond Snug's known limits")
        if peer or error.crashed:
            return Verdict("FAILED", [(f"{peer_name} runs it, and {error}", case)])
        return Verdict("refused by all")
    if all(findings is None for findings in by_plan):
        return Verdict(f"equal to {peer_name}")
    findings = [finding for found in by_plan for finding in found or []]
    if not peer and findings and all(re.search(r": (IF|WHILE) \w+: no peer", text) for text, _ in findings):
        return Verdict("beyond the peers")  # control flow is judged whole, so no rule can stand in for them
    return Verdict("FAILED" if findings else "right node by node", findings)
