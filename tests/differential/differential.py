"""Converts random models with TensorFlow, and compares Snug's results with those of TFLM and LiteRT.

A seed always makes the same model. Each failing case is saved in the layout of tests/fixtures/cases.
"""

import argparse
import contextlib
import io
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import tensorflow as tf
from engines import Array, child_process
from graphs import random_graph
from networks import can_fuse, random_network
from streams import random_stream
from verdicts import Case, Verdict, describe_node, judge, unpack

FORMS = [
    ["float32", "float16 weights", "dynamic range", "dynamic range"],
    ["int8", "int8", "int8 per tensor", "int8 with uint8 ends"],
    ["int16x8", "int16x8", "int16x8 with int32 biases"],
]
FRAMES = 3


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


def models_of(seed: int) -> Iterator[tuple[str, bytes | None, list[Array]]]:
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
        yield form, model, [stored_input(model, samples[:FRAMES])] if model else []


def send_models(connection: Connection, seeds: range) -> None:
    for seed in seeds:
        for made in models_of(seed):
            connection.send((seed, *made))


def converted_models(seeds: range) -> Iterator[tuple[int, str, bytes | None, list[Array]]]:
    """The converter crashes on some graphs, so it has a process of its own, which restarts at the next seed."""
    while seeds:
        seed, count = seeds.start, 0
        with child_process(send_models, seeds) as receiver, contextlib.suppress(EOFError):
            while True:
                made = receiver.recv()
                count += 1
                yield made
        done, forms_done = divmod(count, len(FORMS))
        for _ in range(len(FORMS) - forms_done if done < len(seeds) else 0):
            yield seed + done, "the rest", None, []
        seeds = seeds[done + 1 :]


def save_case(folder: Path, case: Case) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.tflite").write_bytes(case.model)
    for stem, arrays in (("in", case.inputs), ("out", case.expected)):
        for k, frames in enumerate(arrays):
            frames.tofile(folder / f"{stem}{k}.bin")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=100, help="how many seeds; each makes three models")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="stop after this long")
    parser.add_argument("--failures", type=Path, default=Path("build/differential/failures"))
    arguments = parser.parse_args()
    deadline = time.monotonic() + 60 * arguments.minutes
    outcomes: Counter[str] = Counter()
    kinds: set[str] = set()
    seeds = range(arguments.first, arguments.first + arguments.seeds)
    for seed, form, model, inputs in converted_models(seeds):
        verdict = judge(model, inputs) if model else Verdict("not converted")
        outcomes[verdict.outcome] += 1
        print(f"seed {seed}, {form}: {verdict.outcome}", flush=True)
        for k, (finding, case) in enumerate(verdict.findings):
            folder = arguments.failures / f"{seed}_{form.split()[0]}_{k}"
            save_case(folder, case)
            print(f"    {folder}: {finding}", flush=True)
        if model and verdict.outcome.startswith("equal"):
            tree = unpack(model)
            kinds |= {describe_node(tree, graph, node) for graph in tree.subgraphs for node in graph.operators or []}
        if time.monotonic() > deadline:
            break
    print(*(f"{count} {outcome}" for outcome, count in outcomes.most_common()), sep=", ")
    names = sorted({kind.split()[0] for kind in kinds})
    print(f"{len(names)} operators agreed, in {len(kinds)} pairs of operator and type:", *names)
    return int("FAILED" in outcomes or not kinds)


if __name__ == "__main__":
    sys.exit(main())
