"""Turns a seed into three converted models, and keeps them, as converting takes longer than judging."""

import contextlib
import hashlib
import io
import pickle
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import tensorflow as tf
from engines import FRAMES, Array, child_process
from exports import as_export
from graphs import random_graph
from networks import can_fuse, random_network
from streams import random_stream
from trees import unpack

Conversion = tuple[str, bytes | None, list[Array]]  # the form, the model unless the converter failed, and its inputs
RECIPE_FILES = ["conversions.py", "exports.py", "graphs.py", "networks.py", "streams.py", "requirements.txt"]
FORMS = [
    ["float32", "float16 weights", "dynamic range", "dynamic range"],
    ["int8", "int8", "int8 per tensor", "int8 with uint8 ends"],
    ["int16x8", "int16x8", "int16x8 with int32 biases"],
]


def convert(function: Any, owner: Any, samples: Array, form: str, integer_ends: bool) -> bytes:
    converter = tf.lite.TFLiteConverter.from_concrete_functions([function], owner)
    converter.optimizations = [] if form == "float32" else [tf.lite.Optimize.DEFAULT]
    if form == "float16 weights":
        converter.target_spec.supported_types = [tf.float16]
    if form.startswith("int"):
        kinds = tf.lite.OpsSet
        wide = form.startswith("int16x8")
        integer = (
            kinds.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8 if wide else kinds.TFLITE_BUILTINS_INT8
        )
        converter.representative_dataset = lambda: ([sample] for sample in samples)
        converter.target_spec.supported_ops = [integer, kinds.TFLITE_BUILTINS]
        converter._experimental_variable_quantization = not wide
        converter._experimental_disable_per_channel = form == "int8 per tensor"
        if form == "int16x8 with int32 biases":
            converter._experimental_full_integer_quantization_bias_type = tf.int32
        if integer_ends:
            ends = tf.int16 if wide else tf.uint8 if form == "int8 with uint8 ends" else tf.int8
            converter.inference_input_type = converter.inference_output_type = ends
    with contextlib.redirect_stdout(io.StringIO()):
        return bytes(converter.convert())


def stored_input(model: bytes, reals: Array) -> Array:
    main = unpack(model).subgraphs[0]
    tensor = main.tensors[main.inputs[0]]
    if tensor.quantization is None or tensor.quantization.scale is None:
        return reals
    limits = np.iinfo(tf.lite.Interpreter(model_content=model).get_input_details()[0]["dtype"])
    stored = np.round(reals / tensor.quantization.scale[0]) + tensor.quantization.zeroPoint[0]
    return np.asarray(stored.clip(limits.min, limits.max), limits.dtype)


def random_function(random: Random, seed: int) -> tuple[Any, Any, Sequence[int | None]]:
    """A function, the object that the converter must be given with it, if any, and its input's shape."""
    if seed % 16 == 1:
        module, shape = random_stream(random)
        return module.stream, module, shape
    if seed % 4 == 0:
        network, open_shape = random_network(random)
        return network, network if can_fuse(network) else None, open_shape
    graph, shape = random_graph(random)
    return graph, None, shape


def models_of(seed: int) -> Iterator[Conversion]:
    """One random function with float activations, in 8 bits and in 16. The model is None where the converter fails."""
    random = Random(seed)
    function, owner, shape = random_function(random, seed)
    traced = tf.function(lambda x: function(x), autograph=False).get_concrete_function(tf.TensorSpec(shape))
    size = [6, *(extent or 1 for extent in shape)]
    samples = np.random.default_rng(seed).normal(random.uniform(-1, 1), random.uniform(0.3, 3), size).astype(np.float32)
    for form in map(random.choice, FORMS):
        model = None
        for integer_ends in (True, False)[random.random() < 0.3 :]:
            with contextlib.suppress(Exception):  # the converter raises many kinds
                model = model or convert(traced, owner, samples[1:], form, integer_ends)
        if model and form == "float32" and seed % 2 and owner is None:
            form, model = "float32 as exported", as_export(Random(seed), model)
        yield form, model, [stored_input(model, samples[:FRAMES])] if model else []


def send_models(connection: Connection, seeds: list[int]) -> None:
    for seed in seeds:
        for conversion in models_of(seed):
            connection.send(conversion)


def convert_seeds(seeds: list[int]) -> Iterator[list[Conversion]]:
    """The converter crashes on some graphs, so it has a process of its own, which restarts at the next seed."""
    while seeds:
        made: list[Conversion] = []
        with child_process(send_models, seeds) as receiver, contextlib.suppress(EOFError):
            while True:
                made.append(receiver.recv())
                if len(made) == len(FORMS):
                    yield made
                    made, seeds = [], seeds[1:]
        if seeds:
            yield made + [("the rest", None, [])] * (len(FORMS) - len(made))
            seeds = seeds[1:]


def converted_models(seeds: range, store: Path) -> Iterator[tuple[int, Conversion]]:
    """Converts only the seeds that the store lacks. A change to any recipe starts a new folder in it."""
    recipes = b"".join(Path(__file__).with_name(name).read_bytes() for name in RECIPE_FILES)
    folder = store / hashlib.sha256(recipes).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    missing = [seed for seed in seeds if not (folder / f"{seed}.pickle").exists()]
    fresh = convert_seeds(missing)
    for seed in seeds:
        path = folder / f"{seed}.pickle"
        if seed in missing:
            partial = path.with_suffix(".partial")
            partial.write_bytes(pickle.dumps(next(fresh)))
            partial.replace(path)
        for conversion in pickle.loads(path.read_bytes()):
            yield seed, conversion
