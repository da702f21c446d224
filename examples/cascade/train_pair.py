"""Trains the cascade, and writes detector.tflite, classifier.tflite and frames.inc beside this script.

README.md says how to run it, and credits the data.
"""

from pathlib import Path

import numpy as np
import tensorflow as tf

from examples.digit_training import Batch, enlarged, quantized, split_digits

HERE = Path(__file__).parent
SIDE = 16
FEATURES = (SIDE // 2, SIDE // 2, 8)
SHOWN = (4, None, 2, 7, None, 0)  # None is a frame of noise
INKS = " .:-=+*#%@"

layers = tf.keras.layers


def noise(count: int, random: np.random.Generator) -> Batch:
    return enlarged(random.uniform(0, 16, (count, 8, 8)) * random.uniform(0, 1, (count, 1, 1)), SIDE)


def detector() -> tf.keras.Model:
    image = layers.Input((SIDE, SIDE, 1))
    features = layers.Conv2D(FEATURES[2], 3, strides=2, padding="same", activation="relu")(image)
    presence = layers.Dense(1, activation="sigmoid")(layers.Flatten()(layers.MaxPooling2D()(features)))
    return tf.keras.Model(image, [presence, features])


def classifier() -> tf.keras.Model:
    return tf.keras.Sequential(
        [
            layers.Input(FEATURES),
            layers.Conv2D(24, 3, padding="same", activation="relu"),
            layers.MaxPooling2D(),
            layers.Conv2D(24, 3, strides=2, padding="same", activation="relu"),
            layers.Flatten(),
            layers.Dense(10, activation="softmax"),
        ]
    )


def feature_scale(model: bytes) -> float:
    interpreter = tf.lite.Interpreter(model_content=model)
    tensors = interpreter.get_input_details() + interpreter.get_output_details()
    return next(float(tensor["quantization"][0]) for tensor in tensors if tuple(tensor["shape"][1:]) == FEATURES)


def as_c(frame: Batch) -> str:
    rows = ("".join(INKS[round(ink * (len(INKS) - 1))] for ink in row) for row in frame[..., 0])
    return "\n".join(f'"{row}"' for row in rows) + ",\n"


def main() -> None:
    tf.keras.utils.set_random_seed(1)
    random = np.random.default_rng(1)
    images, held_images, labels, held_labels = split_digits(SIDE)
    first, second = detector(), classifier()
    presence, features = first.outputs
    both = tf.keras.Model(first.input, [presence, second(features)])
    both.compile(tf.keras.optimizers.Adam(0.01), ["binary_crossentropy", "sparse_categorical_crossentropy"])
    is_digit = np.repeat(np.array([1, 0], np.float32), len(images))
    frames = np.concatenate([images, noise(len(images), random)])
    weights = [np.ones_like(is_digit), is_digit]
    both.fit(frames, [is_digit, np.tile(labels, 2)], sample_weight=weights, batch_size=64, epochs=8, verbose=2)

    # A buffer's roles must agree in quantization, so the classifier is calibrated over the detector's own range.
    samples = frames[::16]
    first_file = quantized(first, samples)
    top = np.float32(255 * feature_scale(first_file))
    seen = np.minimum(np.asarray(first(samples)[1]), top)
    seen.flat[seen.argmax()] = top
    second_file = quantized(second, seen)
    if feature_scale(first_file) != feature_scale(second_file):
        raise SystemExit("the two models disagree on the features' scale")
    (HERE / "detector.tflite").write_bytes(first_file)
    (HERE / "classifier.tflite").write_bytes(second_file)

    shown = (noise(1, random)[0] if digit is None else held_images[held_labels == digit][0] for digit in SHOWN)
    (HERE / "frames.inc").write_text("/* Made by train_pair.py. */\n" + "\n".join(as_c(frame) for frame in shown))


if __name__ == "__main__":
    main()
