"""Says what one node should give.

That is a peer's answer, exactly. Where docs/operators.md lists a difference from the peers, a rule here works out the
answer instead, and applies only to the nodes and elements that the difference can reach.
"""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from engines import PEERS, Array, Peer, ask, litert, optimized_litert
from repairs import differ, repaired
from tflite_micro.tensorflow.lite.micro.python import schema_py_generated as schema
from trees import TYPE_NAMES, Part, describe_node, pack, scale_of, scales_of, zero_point_of

COMPARISONS = {"EQUAL", "NOT_EQUAL", "LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL"}
LITERT: list[Peer] = [litert, optimized_litert]
# TFLM is wrong in these, or is for some shapes.
WRONG_IN_TFLM = {"RELU6 int8", "RELU6 int16", "WHILE int32", "WHILE float32"}
WRONG_IN_TFLM |= {"SPACE_TO_BATCH_ND int8", "SPACE_TO_BATCH_ND float32"}
# The tflite-micro package derives these multipliers in double precision. TFLM 90b983c2 and LiteRT do so in single.
SINGLE_PRECISION = {"RELU", "LEAKY_RELU", "ABS", "FULLY_CONNECTED", "BATCH_MATMUL"}
# These give zero if their output alone has a denormal scale.
ZERO_WHEN_DEAD = {"CONV_2D", "DEPTHWISE_CONV_2D", "TRANSPOSE_CONV", "FULLY_CONNECTED", "BATCH_MATMUL"}
ZERO_WHEN_DEAD |= {"ADD", "SUB", "MUL", "DIV", "RELU", "RELU6", "RELU_0_TO_1", "RELU_N1_TO_1", "LEAKY_RELU", "ABS"}
Single = np.float32


@dataclass
class Reference:
    source: str
    outputs: list[Array]
    steps: int = 0  # by how much an integer may differ


def first_answer(part: Part, peers: list[Peer]) -> Reference | None:
    model = repaired(pack(part.tree))
    answers = ((peer, ask(peer, model, part.inputs)) for peer in peers)
    return next((Reference(peer.__name__, outputs) for peer, outputs in answers if outputs is not None), None)


def rounded(reals: Array) -> Array:
    """Halves go away from zero."""
    return np.asarray(np.trunc(reals + np.copysign(0.5, reals, dtype=float)), reals.dtype)


def stored(reals: Array, tensor: Any) -> Array:
    """Quantizes, with NaN as the lowest value."""
    limits = np.iinfo(TYPE_NAMES[tensor.type])
    steps = np.nan_to_num(rounded(reals / scale_of(tensor)), nan=-math.inf) + zero_point_of(tensor)
    return np.asarray(steps.clip(limits.min, limits.max), limits.dtype)


def in_real_numbers(part: Part) -> Reference | None:
    """For nodes that both peers refuse or overflow on: the same node in floats. Rounding may differ by a step."""
    real = copy.deepcopy(part)
    for position, tensor in enumerate(real.main.tensors):
        if not (scales := scales_of(tensor)).size:
            continue
        if position in real.main.inputs:
            at = real.main.inputs.index(position)
            real.inputs[at] = (real.inputs[at].astype(Single) - zero_point_of(tensor)) * scales[0]
        elif position not in real.main.outputs:
            along = [-1 if axis == tensor.quantization.quantizedDimension else 1 for axis in range(len(tensor.shape))]
            scales = scales.reshape(along) if scales.size > 1 and len(along) > 1 else scales
            values = (real.values(tensor)[0].astype(Single) - zero_point_of(tensor)) * scales
            real.set_constant(tensor, values.reshape(tensor.shape))
        tensor.type, tensor.quantization = schema.TensorType.FLOAT32, None
    answer = first_answer(real, LITERT)
    if answer is None or not scales_of(part.result).size:
        return answer
    return Reference("real numbers", [stored(answer.outputs[0].astype(float), part.result)], steps=1)


def overflows_in_the_peers(name: str, operands: list[Any], result: Any) -> bool:
    inputs, output = [scale_of(tensor) for tensor in operands], scale_of(result)
    is_wide = result.type == schema.TensorType.INT16
    if name in ("DEPTHWISE_CONV_2D", "TRANSPOSE_CONV"):
        return bool(is_wide and operands[-1].type == schema.TensorType.INT32)
    if name == "HARD_SWISH":
        return inputs[0] < output * 2**-9
    if name in ("ADD", "SUB"):
        return any(scale >= output * 2 ** (14 if is_wide else 19) for scale in inputs)
    return name in COMPARISONS and any(scale >= 1 for scale in inputs)


def rescale(values: Array, real: float) -> Array:
    """Times a multiplier below 1 that has 31 bits, rounded twice."""
    fraction, exponent = math.frexp(real)
    product = (values * math.floor(fraction * 2**31 + 0.5) + 2**30) >> 31
    return np.asarray(rounded(product * 2.0**exponent), np.int64)


def subtract(part: Part, precision: Callable[[float], Any]) -> Array:
    """Quantized SUB, with its scales divided in this precision."""
    headroom = 15 if part.result.type == schema.TensorType.INT16 else 20
    common = precision(2 * max(map(scale_of, part.operands)))
    rank = len(part.result.shape)
    terms = []
    for tensor in part.operands:
        values = part.values(tensor).astype(np.int64) - zero_point_of(tensor)
        values = values.reshape(len(values), *[1] * (rank + 1 - values.ndim), *values.shape[1:])
        terms.append(rescale(values << headroom, float(precision(scale_of(tensor)) / common)))
    result = rescale(terms[0] - terms[1], float(common / precision(scale_of(part.result))) / 2**headroom)
    activation = part.node.builtinOptions.fusedActivationFunction if part.node.builtinOptions else 0
    limits = np.array([(-math.inf, math.inf), (0, math.inf), (-1, 1), (0, 6)][activation], Single)
    return np.asarray((result + zero_point_of(part.result)).clip(*stored(limits, part.result)))


def curve_of(part: Part) -> Callable[[Array], Array]:
    if part.kind.startswith("GELU"):
        if part.node.builtinOptions and part.node.builtinOptions.approximate:
            # LiteRT rounds the tanh to single precision, which shows where it is near -1.
            return lambda x: x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)).astype(Single))
        return lambda x: x / 2 * np.vectorize(math.erfc)(-x / math.sqrt(2))
    return np.exp if part.kind.startswith("EXP") else np.log


def interpolate(part: Part, precision: Callable[[Any], Any]) -> Array:
    """int16 EXP, LOG or GELU, with the products that place the table's samples kept in this precision."""
    function = curve_of(part)
    (first, last), (lowest, highest) = (
        Single(scale_of(tensor)) * np.array([-32768, 32767], Single) for tensor in (part.operands[0], part.result)
    )
    gap = (last - first) / 512
    places = (precision(np.arange(513)) * gap + first).astype(Single)

    def sample(at: Array) -> Array:
        values = function(at.astype(float)).astype(Single)
        return np.asarray(np.where(values > -math.inf, values, lowest) * (65536 / (highest - lowest)))

    starts = rounded(sample(places[:-1]))
    errors = rounded((starts + sample(places[1:])) / 2) - rounded(sample(places[:-1] + gap / 2))
    knots = np.append(starts - rounded(np.nan_to_num(errors, posinf=0, neginf=0) / 2), rounded(sample(last[None])))
    table = knots.clip(-32768, 32767).astype(np.int16)
    knot, along = np.divmod(part.inputs[0].astype(np.int32) + 32768, 128)
    return np.asarray(table[knot] + ((np.diff(table)[knot] * along + 64) >> 7))


def corrected(part: Part, ours: Array, theirs: Array) -> Reference | None:
    """A peer's answer, moved only where the two kinds of arithmetic part."""
    answer = first_answer(part, PEERS)
    if answer is None:
        return None
    (given,) = answer.outputs
    return Reference(f"{answer.source}, corrected", [np.where(given == theirs, ours, given).astype(given.dtype)])


def with_single_precision_root(part: Part) -> Part:
    """RSQRT uses only the product of its output's scale and the root of its input's, which this rounds beforehand."""
    part = copy.deepcopy(part)
    product = np.sqrt(scales_of(part.operands[0])) * scales_of(part.result)
    part.operands[0].quantization.scale, part.result.quantization.scale = [1.0], product
    return part


def with_broadcast_weights(part: Part) -> Part:
    """LiteRT's dynamic-range BATCH_MATMUL is right when each matrix of the batch has weights of its own."""
    part = copy.deepcopy(part)
    weights = part.operands[1]
    part.set_constant(weights, np.broadcast_to(part.values(weights)[0], [*part.result.shape[:-2], *weights.shape[-2:]]))
    return part


def is_denormal(tensor: Any) -> bool:
    return bool(0 < scale_of(tensor) < np.finfo(Single).smallest_normal)


def moved_by_numpy(part: Part) -> Reference | None:
    """LiteRT cannot tile int16, nor reverse axes that lie apart."""
    name = part.kind.split()[0]
    if name not in ("TILE", "REVERSE_V2"):
        return None
    move: Callable[..., Array] = np.tile if name == "TILE" else np.flip
    frames, arguments = map(part.values, part.operands)
    moved = np.stack([move(frame, tuple(arguments[0])) for frame in frames])
    return None if differ(part.operands[0], part.result) else Reference("NumPy", [moved])


def areas_of(boxes: Array) -> Array:
    return np.asarray(np.abs(boxes[..., 2:] - boxes[..., :2]).prod(-1))


def suppressed_by_numpy(part: Part) -> Reference:
    """NON_MAX_SUPPRESSION_V4 of constant scores. LiteRT picks a box that has no area again and again."""
    frames, (scores,), (most,), (most_overlap,), (least_score,) = map(part.values, part.operands)
    places, counts = np.zeros([len(frames), most], np.int32), np.zeros(len(frames), np.int32)
    for frame, boxes in enumerate(frames):
        low, high = np.minimum(boxes[:, :2], boxes[:, 2:]), np.maximum(boxes[:, :2], boxes[:, 2:])
        shared = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low)).clip(0).prod(-1)
        overlaps = np.nan_to_num(shared / (areas_of(boxes)[:, None] + areas_of(boxes) - shared))
        kept: list[int] = []
        for box in np.argsort(-scores, kind="stable"):
            if len(kept) < most and scores[box] > least_score and (overlaps[box, kept] < most_overlap).all():
                kept.append(box)
        places[frame, : len(kept)], counts[frame] = kept, len(kept)
    return Reference("NumPy", [places, counts])


def listed_reference(part: Part) -> Reference | None:
    kind, name, operands = part.kind, part.kind.split()[0], part.operands
    if name in ZERO_WHEN_DEAD and is_denormal(part.result) and not any(map(is_denormal, operands)):
        return Reference("zero", [stored(np.zeros([len(part.inputs[0]), *part.result.shape]), part.result)])
    if overflows_in_the_peers(name, operands, part.result):
        return in_real_numbers(part)
    if kind == "QUANTIZE float32" and not (np.abs(part.inputs[0] / scale_of(part.result)) < 2**31).all():
        return Reference("real numbers", [stored(part.inputs[0], part.result)])
    if kind == "QUANTIZE float32" and part.result.type == schema.TensorType.UINT8:  # TFLM lacks it
        return first_answer(part, [litert]) or Reference("real numbers", [stored(part.inputs[0], part.result)])
    if name == "RELU6" and scale_of(part.result) < 6 / 2**31 and not differ(operands[0], part.result):
        return Reference("NumPy", [np.maximum(part.inputs[0], zero_point_of(part.result))])  # 6 overflows in LiteRT
    if kind in ("SUB int8", "SUB int16"):
        return corrected(part, subtract(part, Single), subtract(part, float))
    if kind in ("EXP int16", "LOG int16"):
        return corrected(part, interpolate(part, np.float64), interpolate(part, Single))
    if name == "DEQUANTIZE" and scales_of(operands[0]).size > 1:
        return first_answer(part, LITERT)
    if name == "NON_MAX_SUPPRESSION_V4" and not areas_of(part.values(operands[0])).all():
        return suppressed_by_numpy(part)
    if kind == "L2_NORMALIZATION float32" and len(part.result.shape) > 4:  # past the peers' own kernels
        lengths = np.linalg.norm(part.inputs[0], axis=-1, keepdims=True)
        return Reference("NumPy", [part.inputs[0] / np.maximum(lengths, 1e-6)])
    if kind == "GELU int16":  # neither peer has it
        return Reference("NumPy", [interpolate(part, Single).astype(np.int16)], steps=1)
    if kind in ("RSQRT int8", "RSQRT int16"):
        return first_answer(with_single_precision_root(part), PEERS)
    if kind == "BATCH_MATMUL float32" and operands[1].type == schema.TensorType.INT8:
        is_broadcast = 1 < math.prod(operands[1].shape[:-2]) < math.prod(part.result.shape[:-2])
        return first_answer(with_broadcast_weights(part) if is_broadcast else part, PEERS)
    if name in SINGLE_PRECISION and all(scales_of(tensor).size == 1 for tensor in operands[:2]):
        return first_answer(part, LITERT)
    branches = part.tree.subgraphs[1:] if name == "IF" else []
    if any(describe_node(part.tree, branch, node) in WRONG_IN_TFLM for branch in branches for node in branch.operators):
        return first_answer(part, LITERT)
    is_coarse_sigmoid = kind in ("LOGISTIC int8", "TANH int8") and scale_of(operands[0]) >= 8
    return first_answer(part, LITERT if kind in WRONG_IN_TFLM or is_coarse_sigmoid else PEERS)


@np.errstate(all="ignore")
def reference_for(part: Part) -> Reference | None:
    """None if nothing can say."""
    return listed_reference(part) or moved_by_numpy(part) or in_real_numbers(part)
