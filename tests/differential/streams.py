"""Random streaming networks, which keep each layer's recent inputs in a variable."""

from random import Random
from typing import Any

import tensorflow as tf
from graphs import Tensor, biased, weights


def random_stream(random: Random) -> tuple[Any, list[int]]:
    """A module to trace once, and its input's shape."""
    shape = [1, random.randint(1, 3), 1, random.randint(1, 24)]
    depths = [shape[3], *(random.randint(1, 24) for _ in range(random.randint(1, 3)))]
    module = tf.Module()
    module.histories = [
        tf.Variable(tf.zeros([1, shape[1] + random.randint(1, 6), 1, depth]), trainable=False) for depth in depths[:-1]
    ]

    def advance(history: Any, x: Tensor) -> Tensor:
        if random.random() < 0.5:
            window = kept = tf.concat([history[:, x.shape[1] :], x], 1)
        else:
            window = tf.concat([history, x], 1)
            kept = window[:, -history.shape[1] :]
        with tf.control_dependencies([history.assign(kept)]):
            return tf.identity(window)

    def stream(x: Tensor) -> Tensor:
        for history, depth in zip(module.histories, depths[1:], strict=True):
            window = advance(history, x)
            taps = window.shape[1] - x.shape[1] + 1
            kernel = weights(random, taps, 1, x.shape[3], depth, fan_in=taps * x.shape[3])
            x = biased(random, tf.nn.conv2d(window, kernel, 1, "VALID"))
        return x

    module.stream = stream
    return module, shape
