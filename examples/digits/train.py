"""Trains the demo's digit classifier, and writes digits.tflite and digit.png beside this script.

README.md says how to run it, and credits the data.
"""

from pathlib import Path

import numpy as np
import tensorflow as tf
from PIL import Image

from examples.digit_training import quantized, split_digits

HERE = Path(__file__).parent
SIDE = 32
SHOWN_DIGIT = 7


def network() -> tf.keras.Model:
    layers = tf.keras.layers
    return tf.keras.Sequential(
        [
            layers.Input((SIDE, SIDE, 1)),
            layers.Conv2D(8, 3, padding="same", activation="relu"),
            layers.MaxPooling2D(),
            layers.Conv2D(16, 3, padding="same", activation="relu"),
            layers.MaxPooling2D(),
            layers.Conv2D(16, 3, strides=2, padding="same", activation="relu"),
            layers.Flatten(),
            layers.Dense(10, activation="softmax"),
        ]
    )


def main() -> None:
    tf.keras.utils.set_random_seed(1)
    images, held_images, labels, held_labels = split_digits(SIDE)
    model = network()
    model.compile(tf.keras.optimizers.Adam(0.004), "sparse_categorical_crossentropy", metrics=["accuracy"])
    model.fit(images, labels, epochs=8, validation_data=(held_images, held_labels), verbose=2)
    (HERE / "digits.tflite").write_bytes(quantized(model, images[:200], "image"))

    unseen = held_images[held_labels == SHOWN_DIGIT][0, ..., 0]
    Image.fromarray(np.round(unseen * 255).astype(np.uint8)).save(HERE / "digit.png")


if __name__ == "__main__":
    main()
