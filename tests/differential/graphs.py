"""Random graphs of TensorFlow operations. Each recipe takes a tensor of any shape and gives another."""

import math
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
import tensorflow as tf

Tensor = Any
Recipe = Callable[[Random, Tensor], Tensor]
RECIPES: list[Recipe] = []
MOST_ELEMENTS = 3000


def recipe(function: Recipe) -> Recipe:
    RECIPES.append(function)
    return function


def one_of(random: Random, *choices: Callable[[], Tensor]) -> Tensor:
    return random.choice(choices)()


def weights(random: Random, *shape: int, fan_in: int = 1) -> Tensor:
    values = np.random.default_rng(random.getrandbits(32)).normal(0, fan_in**-0.5, shape)
    return tf.constant(values, tf.float32)


def with_rank(random: Random, x: Tensor, rank: int) -> Tensor:
    """Reshapes by dealing the size's prime factors among the axes. A rank of 4 mostly gets a batch of 1."""
    if x.shape.rank == rank:
        return x
    shape, rest, factor = [1] * rank, math.prod(x.shape), 2
    first = int(rank == 4 and random.random() < 0.8)
    while rest > 1:
        while rest % factor:
            factor += 1
        shape[random.randrange(first, rank)] *= factor
        rest //= factor
    return tf.reshape(x, shape)


def any_axis(random: Random, x: Tensor) -> int:
    return random.randrange(-x.shape.rank, x.shape.rank)


def some_axes(random: Random, x: Tensor) -> list[int]:
    return random.sample(range(x.shape.rank), random.randint(1, max(1, x.shape.rank - 1)))


def partner(random: Random, x: Tensor) -> Tensor:
    """A constant or a function of x that broadcasts with it."""
    return one_of(
        random,
        lambda: weights(random, *[random.choice([1, n]) for n in x.shape[random.randint(0, x.shape.rank) :]]),
        lambda: tf.reverse(x, [any_axis(random, x)]),
        lambda: tf.reduce_mean(x, some_axes(random, x), keepdims=True),
        lambda: tf.tanh(x),
    )


def fused(random: Random, x: Tensor) -> Tensor:
    return random.choice([tf.identity, tf.nn.relu, tf.nn.relu6, lambda y: tf.clip_by_value(y, -1, 1)])(x)


def biased(random: Random, x: Tensor) -> Tensor:
    return fused(random, x + weights(random, x.shape[-1]) if random.random() < 0.8 else x)


def window(random: Random, x: Tensor, dilations: list[int]) -> tuple[list[int], str]:
    """A window's extents, and a padding with which it fits."""
    extents = [random.randint(1, 5), random.randint(1, 5)]
    fits = all((extents[i] - 1) * dilations[i] < x.shape[1 + i] for i in range(2))
    return extents, random.choice(["SAME", "VALID"]) if fits else "SAME"


def steps(random: Random) -> list[int]:
    return [random.choice([1, 1, 2, 3]) for _ in range(2)]


@recipe
def convolve(random: Random, x: Tensor) -> Tensor:
    x = with_rank(random, x, 4)
    strides, dilations = random.choice([(steps(random), [1, 1]), ([1, 1], steps(random))])
    extents, padding = window(random, x, dilations)
    groups = 2 if x.shape[3] % 2 == 0 and random.random() < 0.2 else 1
    depth = x.shape[3] // groups
    kernel = weights(random, *extents, depth, groups * random.randint(1, 20), fan_in=math.prod(extents) * depth)
    return biased(random, tf.nn.conv2d(x, kernel, strides, padding, dilations=dilations))


@recipe
def convolve_depthwise(random: Random, x: Tensor) -> Tensor:
    x = with_rank(random, x, 4)
    stride, dilations = random.choice([(random.randint(1, 3), [1, 1]), (1, steps(random))])
    extents, padding = window(random, x, dilations)
    kernel = weights(random, *extents, x.shape[3], random.choice([1, 1, 2, 3]), fan_in=math.prod(extents))
    return biased(random, tf.nn.depthwise_conv2d(x, kernel, [1, stride, stride, 1], padding, dilations=dilations))


@recipe
def convolve_transposed(random: Random, x: Tensor) -> Tensor:
    x = with_rank(random, x, 4)
    strides, extents, padding = steps(random), steps(random), random.choice(["SAME", "VALID"])
    size = [x.shape[1 + i] * strides[i] + (padding == "VALID") * max(extents[i] - strides[i], 0) for i in range(2)]
    channels = random.randint(1, 6)
    kernel = weights(random, *extents, channels, x.shape[3], fan_in=x.shape[3])
    return biased(random, tf.nn.conv2d_transpose(x, kernel, [x.shape[0], *size, channels], strides, padding))


@recipe
def convolve_volume(random: Random, x: Tensor) -> Tensor:
    """Without dilation, since the converter then calibrates absurd scales."""
    x = with_rank(random, x, 5)
    extents, strides = [random.randint(1, 3) for _ in range(3)], [1, *(random.choice([1, 1, 2]) for _ in range(3)), 1]
    fits = all(extents[i] <= x.shape[1 + i] for i in range(3))
    padding = random.choice(["SAME", "VALID"]) if fits else "SAME"
    kernel = weights(random, *extents, x.shape[4], random.randint(1, 9), fan_in=math.prod(extents) * x.shape[4])
    return biased(random, tf.nn.conv3d(x, kernel, strides, padding))


@recipe
def convolve_with_rounded_weights(random: Random, x: Tensor) -> Tensor:
    """As quantization-aware training leaves a layer."""
    x, channels = with_rank(random, x, 4), random.randint(2, 6)
    limits = tf.abs(weights(random, channels)) + 0.1
    kernel = tf.quantization.fake_quant_with_min_max_vars_per_channel(
        weights(random, 2, 2, x.shape[3], channels), -limits, limits, random.choice([4, 8, 8]), narrow_range=True
    )
    y = tf.nn.conv2d(tf.quantization.fake_quant_with_min_max_args(x), kernel, 1, "SAME")
    return tf.quantization.fake_quant_with_min_max_args(y)


@recipe
def take_spectrum(random: Random, x: Tensor) -> Tensor:
    """LiteRT's lengths are powers of two."""
    x = with_rank(random, x, random.randint(2, 3))
    lengths, frame = [2 ** random.randint(1, 5) for _ in range(2)], random.randint(2, 6)
    bins = one_of(
        random,
        lambda: tf.signal.rfft(x, lengths[1:]),
        lambda: tf.signal.rfft2d(x, lengths),
        lambda: tf.signal.stft(tf.reshape(x, [1, -1]), frame, random.randint(1, frame)),
    )
    return random.choice([tf.abs, tf.math.real, tf.math.imag])(bins)


@recipe
def suppress_boxes(random: Random, x: Tensor) -> Tensor:
    """No two scores are equal and no box is empty, since LiteRT's results are then not defined."""
    count = min(math.prod(x.shape) // 2, 30)
    corners = 2 * tf.sin(tf.reshape(tf.reshape(x, [-1])[: 2 * count], [count, 2]))  # too small to be clipped
    boxes = tf.concat([corners, corners + tf.abs(weights(random, count, 2)) + 2], 1)
    scores = [rank / count for rank in random.sample(range(count), count)]
    arguments = {"boxes": boxes, "scores": scores, "max_output_size": random.randint(1, 12), "score_threshold": 0.11}
    arguments |= {"iou_threshold": random.uniform(0.2, 0.8), "pad_to_max_output_size": True}
    if random.random() < 0.5:
        return tf.gather(boxes, tf.raw_ops.NonMaxSuppressionV4(**arguments)[0])
    places, kept, _ = tf.raw_ops.NonMaxSuppressionV5(**arguments, soft_nms_sigma=random.choice([0.0, 0.5]))
    return tf.gather(boxes, places) * kept[:, None]


@recipe
def pool(random: Random, x: Tensor) -> Tensor:
    x = with_rank(random, x, 4)
    extents, padding = window(random, x, [1, 1])
    return fused(random, random.choice([tf.nn.max_pool2d, tf.nn.avg_pool2d])(x, extents, steps(random), padding))


@recipe
def dense(random: Random, x: Tensor) -> Tensor:
    x = with_rank(random, x, random.randint(2, 3))
    return biased(random, x @ weights(random, x.shape[-1], random.randint(1, 40), fan_in=x.shape[-1]))


@recipe
def multiply_matrices(random: Random, x: Tensor) -> Tensor:
    x = with_rank(random, x, random.randint(3, 4))
    first = random.random() < 0.5
    other = random.choice([tf.tanh(x), weights(random, *x.shape[1:])])
    return tf.matmul(x, other, adjoint_a=first, adjoint_b=not first)


@recipe
def arithmetic(random: Random, x: Tensor) -> Tensor:
    function = random.choice([tf.add, tf.subtract, tf.multiply, tf.maximum, tf.minimum, tf.math.squared_difference])
    return fused(random, function(*random.sample([x, partner(random, x)], 2)))


@recipe
def divide(random: Random, x: Tensor) -> Tensor:
    function = random.choice([tf.divide, tf.divide, tf.math.floordiv, tf.math.floormod])
    return function(x, tf.abs(partner(random, x)) + 0.5)


@recipe
def activate(random: Random, x: Tensor) -> Tensor:
    choices: list[Callable[[Tensor], Tensor]] = [tf.sigmoid, tf.tanh, tf.nn.elu, tf.nn.silu, tf.abs, tf.nn.softplus]
    choices += [
        lambda y: fused(random, y),
        lambda y: tf.clip_by_value(y, 0, 1),
        lambda y: tf.nn.leaky_relu(y, random.uniform(-0.5, 1.5)),
        lambda y: tf.nn.gelu(y, random.random() < 0.5),
        lambda y: y * tf.nn.relu6(y + 3) * (1 / 6),
        lambda y: tf.nn.relu(y) + weights(random, y.shape[-1]) * tf.nn.relu(-y),
    ]
    return random.choice(choices)(x)


@recipe
def apply_function(random: Random, x: Tensor) -> Tensor:
    if random.random() < 0.4:
        return random.choice([tf.math.log, tf.sqrt, tf.math.rsqrt, lambda y: y**1.7])(tf.abs(x) + 0.3)
    functions = [tf.negative, tf.square, tf.sin, tf.cos, tf.floor, tf.math.ceil, tf.round, tf.sign]
    return random.choice([*functions, lambda y: tf.exp(tf.minimum(y, 3))])(x)


@recipe
def normalize(random: Random, x: Tensor) -> Tensor:
    return random.choice([tf.nn.softmax, tf.nn.log_softmax, tf.math.l2_normalize])(x, axis=-1)


@recipe
def reduce(random: Random, x: Tensor) -> Tensor:
    function = random.choice(
        [
            tf.reduce_mean,
            tf.reduce_sum,
            tf.reduce_max,
            tf.reduce_min,
            lambda y, *rest: tf.reduce_prod(tf.tanh(y), *rest),
        ]
    )
    return function(x, some_axes(random, x), x.shape.rank == 1 or random.random() < 0.5)


@recipe
def total(random: Random, x: Tensor) -> Tensor:
    if random.random() < 0.3:
        return tf.add_n([x, tf.tanh(x), weights(random, *x.shape)])
    return tf.cumsum(x, any_axis(random, x), random.random() < 0.5, random.random() < 0.5)


@recipe
def choose(random: Random, x: Tensor) -> Tensor:
    def mask() -> Tensor:
        compare = random.choice([tf.less, tf.less_equal, tf.greater, tf.greater_equal, tf.equal, tf.not_equal])
        return compare(x, partner(random, x))

    condition = one_of(
        random,
        mask,
        lambda: ~(mask() & mask()),
        lambda: mask() | mask(),
        lambda: random.choice([tf.reduce_any, tf.reduce_all])(mask(), some_axes(random, x), keepdims=True),
    )
    return tf.where(condition, x, partner(random, x)) if random.random() < 0.7 else tf.cast(condition, tf.float32)


@recipe
def find_positions(random: Random, x: Tensor) -> Tensor:
    x = with_rank(random, x, random.randint(2, 3))
    axis = any_axis(random, x)
    found = random.choice([tf.argmax, tf.argmin])(x, axis, random.choice([tf.int32, tf.int64]))
    return one_of(
        random,
        lambda: tf.one_hot(found, x.shape[axis]),
        lambda: tf.gather(weights(random, x.shape[axis], 3), found),
        lambda: tf.gather(weights(random, x.shape[axis], 300), tf.reshape(found, [-1])[:3]),
        lambda: tf.cast(found, tf.float32),
    )


@recipe
def rank_and_scatter(random: Random, x: Tensor) -> Tensor:
    if random.random() < 0.85:
        largest, places = tf.math.top_k(x, random.randint(1, x.shape[-1]))
        return random.choice([largest, tf.cast(places, tf.float32)])
    return tf.scatter_nd([[random.randrange(5)] for _ in range(x.shape[0])], x, [5, *x.shape[1:]])


@recipe
def count_in_integers(random: Random, x: Tensor) -> Tensor:
    whole = tf.cast(x * 9, random.choice([tf.int32, tf.int64]))
    choices: list[Callable[[Tensor], Tensor]] = [tf.negative, tf.abs, tf.cumsum, lambda y: y * y - 3]
    choices += [
        lambda y: y // 3 + y % -4,
        lambda y: tf.clip_by_value(y, -3, 5),
        lambda y: y > 2,
        lambda y: random.choice([tf.reduce_mean, tf.reduce_sum, tf.reduce_max])(y, some_axes(random, y), True),
    ]
    return tf.cast(random.choice(choices)(whole), tf.float32)


@recipe
def pad(random: Random, x: Tensor) -> Tensor:
    mode = random.choice(["CONSTANT", "CONSTANT", "REFLECT", "SYMMETRIC"])
    amounts = [[random.randint(0, min(2, n - 1)) for _ in range(2)] for n in x.shape]
    return tf.pad(x, amounts, mode, random.choice([0, 0.7]))


@recipe
def pad_and_convolve(random: Random, x: Tensor) -> Tensor:
    amounts = [[0, 0], *[[random.randint(0, 3), random.randint(0, 3)] for _ in range(2)], [0, 0]]
    return random.choice([convolve, convolve_depthwise, pool])(random, tf.pad(with_rank(random, x, 4), amounts))


@recipe
def cut(random: Random, x: Tensor) -> Tensor:
    begins = [random.choice([0, random.randrange(n)]) for n in x.shape]
    if random.random() < 0.3:
        sizes = [random.choice([-1, random.randint(1, n - begin)]) for n, begin in zip(x.shape, begins, strict=True)]
        return tf.slice(x, begins, sizes)
    parts: list[Any] = [
        random.choice([slice(None), slice(begin, None, random.choice([1, 2, -1, -2])), slice(None, begin + 1), begin])
        for begin in begins
    ]
    parts = random.choice([parts, [..., parts[-1]]])
    return x[(*parts, tf.newaxis)] if random.random() < 0.2 else x[tuple(parts)]


@recipe
def cut_at_run_time(random: Random, x: Tensor) -> Tensor:
    """A window whose position depends on the values. The reshape tells the later recipes its size."""
    axis = random.randrange(x.shape.rank)
    span, step = random.randint(1, x.shape[axis]), random.choice([1, 1, 2])
    begin = tf.argmax(tf.reshape(x, [-1]), output_type=tf.int32) % (x.shape[axis] - span + 1)
    before = (slice(None),) * axis
    part = one_of(
        random,
        lambda: x[(*before, slice(begin, begin + span, step))],
        lambda: tf.gather(x, tf.range(begin, begin + span, step), axis=axis),
    )
    return tf.reshape(tf.tanh(part), x[(*before, slice(0, span, step))].shape)


@recipe
def split_and_join(random: Random, x: Tensor) -> Tensor:
    axis = any_axis(random, x)
    extent = x.shape[axis]
    if extent <= 4:
        return tf.stack([activate(random, part) for part in tf.unstack(x[None], axis=axis % x.shape.rank + 1)], -1)
    parts = tf.split(x, 2 if extent % 2 == 0 else [1, -1, 2], axis)
    return tf.concat([activate(random, parts[-1]), *parts[:-1]], axis)


@recipe
def branch_and_join(random: Random, x: Tensor) -> Tensor:
    x = with_rank(random, x, 4)
    kernel = weights(random, 3, 3, x.shape[3], x.shape[3], fan_in=9 * x.shape[3])
    branch = biased(random, tf.nn.conv2d(x, kernel, 1, "SAME"))
    return x + branch if random.random() < 0.5 else tf.concat([x, branch], any_axis(random, x))


@recipe
def rearrange(random: Random, x: Tensor) -> Tensor:
    return one_of(
        random,
        lambda: tf.transpose(x, random.sample(range(x.shape.rank), x.shape.rank)),
        lambda: tf.reverse(x, some_axes(random, x)),
        lambda: tf.tile(x, [random.randint(1, 2) for _ in x.shape]),
        lambda: tf.broadcast_to(x, [2, *[3 if n == 1 else n for n in x.shape]]),
        lambda: with_rank(random, x, random.randint(1, 5)),
    )


@recipe
def move_blocks(random: Random, x: Tensor) -> Tensor:
    x = with_rank(random, x, 4)
    if x.shape[3] % 4 == 0:
        return tf.nn.depth_to_space(x, 2)
    if x.shape[1] % 2 == x.shape[2] % 2 == 0:
        return tf.nn.space_to_depth(x, 2)
    blocks = steps(random)
    amounts = [[0, -x.shape[1 + i] % blocks[i]] for i in range(2)]
    return tf.batch_to_space(activate(random, tf.space_to_batch(x, blocks, amounts)), blocks, amounts)


@recipe
def gather(random: Random, x: Tensor) -> Tensor:
    if random.random() < 0.3:
        leading = x.shape[: random.randint(1, x.shape.rank)]
        return tf.gather_nd(x, [[random.randrange(n) for n in leading] for _ in range(3)])
    axis = any_axis(random, x)
    return tf.gather(x, [random.randrange(x.shape[axis]) for _ in range(random.randint(1, 6))], axis=axis)


@recipe
def resize(random: Random, x: Tensor) -> Tensor:
    x = with_rank(random, x, 4)
    size = [random.choice([2 * n, random.randint(1, 12)]) for n in x.shape[1:3]]
    corners, centres = random.choice([(False, False), (True, False), (False, True)])
    function = random.choice([tf.raw_ops.ResizeBilinear, tf.raw_ops.ResizeNearestNeighbor])
    return function(images=x, size=size, align_corners=corners, half_pixel_centers=centres)


def flow(random: Random, x: Tensor) -> Tensor:
    """A choice, a loop along an axis, or a loop that keeps the shape."""
    if random.random() < 0.3:
        return tf.cond(tf.reduce_sum(x) > 0, lambda: activate(random, x), lambda: arithmetic(random, x))
    if random.random() < 0.5:
        axis = random.randrange(x.shape.rank)
        before = (slice(None),) * axis

        def step(i: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
            return i + 1, tf.tanh(y + x[(*before, i)])

        return tf.while_loop(lambda i, _: i < x.shape[axis], step, (1, x[(*before, 0)]))[1]
    rounds = random.randint(0, 4)
    return tf.while_loop(lambda i, _: i < rounds, lambda i, y: (i + 1, tf.tanh(arithmetic(random, y))), (0, x))[1]


def random_graph(random: Random) -> tuple[Callable[[Tensor], list[Tensor]], list[int]]:
    """A function to trace once, and its input's shape."""

    def graph(x: Tensor) -> list[Tensor]:
        outputs = []
        for _ in range(random.randint(3, 12)):
            y = (flow if random.random() < 0.015 else random.choice(RECIPES))(random, x)
            if y.shape.rank in range(1, 6) and 6 <= math.prod(y.shape) <= MOST_ELEMENTS and random.random() < 0.85:
                x = y
            elif math.prod(y.shape) <= 8 * MOST_ELEMENTS:
                outputs.append(y)
        return [x, *outputs]

    return graph, [random.choice([1, 1, 1, 2]), random.randint(2, 14), random.randint(2, 14), random.randint(1, 10)]
