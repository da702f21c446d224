"""Trains the whistle detector on synthetic sound, and writes whistle.tflite beside this script.

README.md says how to run it.
"""

from pathlib import Path

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

HERE = Path(__file__).parent
RATE = 8000
WINDOW = 4096
NOTHING, RISING, FALLING = range(3)
LOUDEST = 127 / 128


def tone(
    random: np.random.Generator, first_hertz: float, last_hertz: float, start: int, length: int
) -> NDArray[np.float64]:
    """A window in which a tone glides from one pitch to another. It may run over either end."""
    progress = np.clip((np.arange(WINDOW) - start) / length, 0, 1)
    phase = 2 * np.pi * np.cumsum(first_hertz + (last_hertz - first_hertz) * progress) / RATE
    envelope = np.minimum(1, np.minimum(progress, 1 - progress) / random.uniform(0.01, 0.2))
    return np.asarray(random.uniform(0.15, 0.8) * envelope * np.sin(phase + random.uniform(0, 2 * np.pi)))


def example(random: np.random.Generator, label: int) -> NDArray[np.float64]:
    """Hiss with a whistle in it, or with something that is not one: a steady beep, a clap, or no more."""
    sound = random.normal(0, random.uniform(0, 0.06), WINDOW)
    length = int(random.integers(1800, 3400))
    anywhere = int(random.integers(-length, WINDOW))
    if label != NOTHING:
        low = random.uniform(800, 1400)
        high = low + random.uniform(600, 1200)
        start = int(random.integers(-length // 4, WINDOW - 3 * length // 4))
        sound += tone(random, *((low, high) if label == RISING else (high, low)), start, length)
    elif random.random() < 0.7:
        pitch = random.uniform(300, 3200)
        sound += tone(random, pitch, pitch, anywhere, length)
    elif random.random() < 0.7:
        since = np.arange(WINDOW) - anywhere
        decay = (since >= 0) * np.exp(-np.abs(since) / random.uniform(100, 900))
        sound += decay * random.normal(0, random.uniform(0.1, 0.5), WINDOW)
    return np.clip(sound, -1, LOUDEST)


def examples(random: np.random.Generator, count: int) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    labels = random.choice([NOTHING, NOTHING, RISING, FALLING], count)
    return np.array([example(random, label) for label in labels], np.float32)[..., np.newaxis], labels


def network() -> tf.keras.Model:
    """An ordinary model of a whole window. Its strides multiply to 256, which is the firmware's hop."""
    layers = tf.keras.layers
    return tf.keras.Sequential(
        [
            layers.Input((WINDOW, 1)),
            layers.Conv1D(16, 32, strides=16, activation="relu"),
            layers.MaxPooling1D(4),
            layers.Conv1D(16, 5, strides=2, activation="relu"),
            layers.Conv1D(16, 5, strides=2, activation="relu"),
            layers.Conv1D(16, 3, activation="relu"),
            layers.GlobalMaxPooling1D(),
            layers.Dense(3, activation="softmax"),
        ]
    )


def quantized(model: tf.keras.Model, samples: NDArray[np.float32]) -> bytes:
    """Leaves the input and the output float, as the converter does by default."""
    # With this range the input's scale is 1/128 and its zero point 0, so it takes the top byte of 16-bit PCM.
    samples[0, :2, 0] = -1, LOUDEST
    single = tf.keras.Input((WINDOW, 1), batch_size=1, name="sound")
    converter = tf.lite.TFLiteConverter.from_keras_model(tf.keras.Model(single, model(single)))
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: ([sample[np.newaxis]] for sample in samples)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    return bytes(converter.convert())


def main() -> None:
    tf.keras.utils.set_random_seed(1)
    random = np.random.default_rng(1)
    sounds, labels = examples(random, 6000)
    model = network()
    model.compile(tf.keras.optimizers.Adam(0.004), "sparse_categorical_crossentropy", metrics=["accuracy"])
    model.fit(sounds, labels, batch_size=64, epochs=10, validation_data=examples(random, 1000), verbose=2)
    (HERE / "whistle.tflite").write_bytes(quantized(model, sounds[:200]))


if __name__ == "__main__":
    main()
