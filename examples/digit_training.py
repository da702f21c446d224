"""What the training scripts of digits/ and cascade/ share: their data, and the conversion to int8."""

from collections.abc import Iterator

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

Batch = NDArray[np.float32]
Labels = NDArray[np.int64]


def enlarged(images: NDArray[np.float64], side: int) -> Batch:
    """Turns 8x8 ink counts, from 0 to 16, into larger pictures from 0 (paper) to 1 (ink)."""
    return np.asarray(tf.image.resize(images[..., np.newaxis] / 16, (side, side)), np.float32)


def split_digits(side: int) -> tuple[Batch, Batch, Labels, Labels]:
    """The images to train on and those held back, then the labels of each."""
    digits = load_digits()
    images, held_images, labels, held_labels = train_test_split(
        enlarged(digits.images, side), digits.target, test_size=0.2, random_state=1
    )
    return images, held_images, labels, held_labels


def quantized(model: tf.keras.Model, samples: Batch, input_name: str | None = None) -> bytes:
    def calibration() -> Iterator[list[Batch]]:
        return ([sample[np.newaxis]] for sample in samples)

    single = tf.keras.Input(samples.shape[1:], batch_size=1, name=input_name)
    converter = tf.lite.TFLiteConverter.from_keras_model(tf.keras.Model(single, model(single)))
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = calibration
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    return bytes(converter.convert())
