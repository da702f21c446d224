"""Trains the demo's digit classifier, and writes digits.tflite and digit.png beside this script.

Needs the packages in requirements.txt. README.md credits the data.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from PIL import Image
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

HERE = Path(__file__).parent
SIDE = 32
SHOWN_DIGIT = 7

Images = NDArray[np.float32]


def enlarged(images: NDArray[np.float64]) -> Images:
    """Turns 8x8 ink counts, from 0 to 16, into larger pictures from 0 (paper) to 1 (ink)."""
    return np.asarray(tf.image.resize(images[..., np.newaxis] / 16, (SIDE, SIDE)), np.float32)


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


def quantized(model: tf.keras.Model, samples: Images) -> bytes:
    def calibration() -> Iterator[list[Images]]:
        return ([sample[np.newaxis]] for sample in samples)

    image = tf.keras.Input((SIDE, SIDE, 1), batch_size=1, name="image")
    converter = tf.lite.TFLiteConverter.from_keras_model(tf.keras.Model(image, model(image)))
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = calibration
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    return bytes(converter.convert())


def main() -> None:
    tf.keras.utils.set_random_seed(1)
    digits = load_digits()
    images, held_images, labels, held_labels = train_test_split(
        enlarged(digits.images), digits.target, test_size=0.2, random_state=1
    )
    model = network()
    model.compile(tf.keras.optimizers.Adam(0.004), "sparse_categorical_crossentropy", metrics=["accuracy"])
    model.fit(images, labels, epochs=8, validation_data=(held_images, held_labels), verbose=2)
    (HERE / "digits.tflite").write_bytes(quantized(model, images[:200]))

    unseen = held_images[held_labels == SHOWN_DIGIT][0, ..., 0]
    Image.fromarray(np.round(unseen * 255).astype(np.uint8)).save(HERE / "digit.png")


if __name__ == "__main__":
    main()
