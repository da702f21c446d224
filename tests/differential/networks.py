"""Random Keras networks of the kinds that people export. Keras 2 is the one whose LSTM the converter fuses."""

from collections.abc import Callable
from random import Random
from typing import Any

import keras
import tf_keras

Tensor = Any
ACTIVATIONS = [None, "relu", "relu", "tanh", "sigmoid", "swish", "gelu", "elu", "selu", "hard_sigmoid", "softsign"]


def sequence_layer(random: Random, layers: Any, x: Tensor) -> Tensor:
    units, activation = random.randint(2, 12), random.choice(ACTIVATIONS)
    padding = random.choice(["same", "causal"])
    dilated = {"dilation_rate": random.choice([1, 2, 4]), "activation": activation}
    choices = [
        lambda: layers.Conv1D(units, random.randint(2, 5), padding=padding, **dilated)(x),
        lambda: layers.Conv1D(units, 3, strides=2, padding=padding, activation=activation)(x),
        lambda: x + layers.Conv1D(x.shape[-1], 3, padding="causal", **dilated)(x),
        lambda: layers.SeparableConv1D(units, 3, padding="same", **dilated)(x),
        lambda: layers.Conv1DTranspose(units, 3, strides=2, padding="same")(x),
        lambda: random.choice([layers.MaxPooling1D, layers.AveragePooling1D])(2, padding="same")(x),
        lambda: layers.UpSampling1D(2)(x),
        lambda: layers.MultiHeadAttention(2, units)(x, x, use_causal_mask=random.random() < 0.5),
        lambda: layers.Attention()([x, x]),
        lambda: layers.LayerNormalization()(x),
        lambda: layers.BatchNormalization()(x),
        lambda: layers.TimeDistributed(layers.Dense(units, activation))(x),
        lambda: layers.RepeatVector(3)(layers.GlobalAveragePooling1D()(x)),
        lambda: layers.Dense(units)(layers.Dense(32)(layers.Dense(48, activation)(x))),
        lambda: layers.DepthwiseConv1D(3, padding="valid")(layers.ZeroPadding1D((2, 0))(x)),
        lambda: layers.Permute((2, 1))(x),
        lambda: layers.Dot(axes=2, normalize=random.random() < 0.5)([x, x]),
    ]
    return random.choice(choices)()


def recurrent_layer(random: Random, layers: Any, x: Tensor) -> Tensor:
    kind = random.choice([layers.LSTM, layers.LSTM, layers.GRU, layers.SimpleRNN])
    layer = kind(
        random.choice([random.randint(2, 9), 36]),
        return_sequences=True,
        unroll=x.shape[1] <= 5,
        go_backwards=random.random() < 0.2,
    )
    return (layers.Bidirectional(layer) if random.random() < 0.2 else layer)(x)


def image_layer(random: Random, layers: Any, x: Tensor) -> Tensor:
    units, depth = random.randint(2, 16), x.shape[-1]
    common = {"padding": "same", "activation": random.choice(ACTIVATIONS), "bias_initializer": "random_normal"}
    choices = [
        lambda: layers.ReLU(6)(layers.BatchNormalization()(layers.Conv2D(units, 3, 2, padding="same")(x))),
        lambda: layers.Conv2D(units, 3, dilation_rate=2, **common)(x),
        lambda: layers.SeparableConv2D(units, 3, **common)(x),
        lambda: layers.DepthwiseConv2D(3, 2)(layers.ZeroPadding2D(((1, 2), (1, 2)))(x)),
        lambda: layers.Conv2DTranspose(units, random.randint(2, 4), 2, **common)(x),
        lambda: layers.UpSampling2D(interpolation=random.choice(["nearest", "bilinear"]))(x),
        lambda: layers.Concatenate()([x, layers.Conv2D(units, 3, **common)(x)]),
        lambda: x * layers.Dense(depth, "sigmoid")(layers.GlobalAveragePooling2D(keepdims=True)(x)),
        lambda: layers.MaxPooling2D(padding="same")(x),
        lambda: layers.PReLU("random_normal", shared_axes=[1, 2])(x),
        lambda: layers.GroupNormalization(1)(x),
        lambda: layers.Rescaling(0.3, -1)(x),
        lambda: layers.Conv2D(units, 3, **common)(layers.DepthwiseConv2D(5, **common)(layers.Conv2D(48, 1)(x))),
        lambda: layers.Conv2DTranspose(8, 3, 2, **common)(layers.Conv2D(16, 3, 2, **common)(x)),
        lambda: layers.Cropping2D(((1, 0), (0, 1)))(layers.ZeroPadding2D()(x)),
        lambda: layers.Average()([x, layers.AveragePooling2D(3, 1, "same")(x)]),
    ]
    return random.choice(choices)()


def random_network(random: Random) -> tuple[Callable[[Tensor], Tensor], list[int | None]]:
    """A network, and its input's shape, in which the batch may be unknown."""
    library = random.choice([keras, tf_keras])
    library.backend.clear_session()
    library.utils.set_random_seed(random.getrandbits(31))
    layers = library.layers
    kind = random.choice(["sequence", "recurrent", "image"])
    batch = random.choice([1, 1, 2] if kind == "recurrent" else [1, None])
    shape = [random.randint(3, 14) for _ in range(2 if kind == "image" else 1)] + [random.randint(1, 6)]
    x = source = library.Input(shape, batch_size=batch)
    if kind == "recurrent":
        x = recurrent_layer(random, layers, x)
    for _ in range(random.randint(0, 1) if kind == "recurrent" else random.randint(2, 4)):
        x = (image_layer if kind == "image" else sequence_layer)(random, layers, x)
    classes = layers.Dense(random.randint(2, 10), "softmax")(layers.Flatten()(x))
    return library.Model(source, [classes, x] if random.random() < 0.5 else classes), [batch, *shape]


def can_fuse(network: Any) -> bool:
    """The converter fuses an LSTM only if it is given the network itself, which is slow."""
    return isinstance(network, tf_keras.Model) and any(type(layer) is tf_keras.layers.LSTM for layer in network.layers)
