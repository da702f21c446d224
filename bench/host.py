"""Times Snug, LiteRT (XNNPACK) and TFLM on this machine, on one thread, and prints a Markdown table.

It needs the packages ai-edge-litert and tflite-micro, and the program bench_invoke, from a release build that was
configured with -DSNUG_TESTS=ON.

The contenders take turns in short rounds, and each keeps its fastest single invoke, so other work on the machine
matters little. All get the same seeded inputs, written again before each invoke and outside its time. Snug is timed
in C. The others are timed from Python, so what they take over a model that does next to nothing is subtracted.
"""

import argparse
import math
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray
from tflite_micro.python.tflite_micro import runtime

ROOT = Path(__file__).resolve().parent.parent
IDLE_MODEL = ROOT / "tests/fixtures/cases/cast_int32_to_float32/model.tflite"
TFLM_ARENA_BYTES = 1 << 25
ROUND_SECONDS = 0.02

Inputs = list[NDArray[Any]]
Round = Callable[[], float]  # gives the microseconds of its fastest invoke


def seeded_inputs(model: Path) -> Inputs:
    generator = np.random.default_rng(0)
    inputs: Inputs = []
    for detail in Interpreter(str(model)).get_input_details():
        dtype, shape = np.dtype(detail["dtype"]), detail["shape"]
        if dtype.kind in "iu":
            limits = np.iinfo(dtype)
            inputs.append(generator.integers(limits.min, limits.max, shape, dtype, endpoint=True))
        else:
            inputs.append(generator.random(shape).astype(dtype))
    return inputs


def python_round(write: Callable[[int], object], input_count: int, invoke: Callable[[], object]) -> float:
    times: list[float] = []
    deadline = time.perf_counter() + ROUND_SECONDS
    while len(times) < 2 or time.perf_counter() < deadline:
        for position in range(input_count):
            write(position)
        start = time.perf_counter()
        invoke()
        times.append(time.perf_counter() - start)
    return 1e6 * min(times)


def xnnpack(model: Path, inputs: Inputs) -> Round:
    net = Interpreter(str(model), num_threads=1)
    net.allocate_tensors()
    indices = [detail["index"] for detail in net.get_input_details()]
    return lambda: python_round(lambda i: net.set_tensor(indices[i], inputs[i]), len(inputs), net.invoke)


def tflm(model: Path, inputs: Inputs) -> Round:
    net = runtime.Interpreter.from_file(str(model), arena_size=TFLM_ARENA_BYTES)
    return lambda: python_round(lambda i: net.set_input(inputs[i], i), len(inputs), net.invoke)


PEERS = {"XNNPACK": xnnpack, "TFLM": tflm}
PLANS = {"Snug, speed": "speed", "Snug, least RAM": "ram"}


def snug(timer: Path, model: Path, inputs_file: Path, optimize: str) -> Round:
    command = [str(timer), str(model), str(inputs_file), optimize, str(ROUND_SECONDS)]
    return lambda: float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout) / 1000


def race(contenders: dict[str, Round], rounds: int) -> dict[str, float]:
    fastest = dict.fromkeys(contenders, math.inf)
    for _ in range(rounds):
        for name, run in contenders.items():
            fastest[name] = min(fastest[name], run())
    return fastest


def peers_on(model: Path, peers: Iterable[str]) -> dict[str, Round]:
    return {name: PEERS[name](model, seeded_inputs(model)) for name in peers}


def time_model(timer: Path, model: Path, rounds: int, overheads: dict[str, float]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        inputs_file = Path(folder, "inputs.bin")
        inputs_file.write_bytes(b"".join(values.tobytes() for values in seeded_inputs(model)))
        plans = {name: snug(timer, model, inputs_file, optimize) for name, optimize in PLANS.items()}
        fastest = race(plans | peers_on(model, overheads), rounds)
    return {name: taken - overheads.get(name, 0) for name, taken in fastest.items()}


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", type=Path, help="a file called model.tflite is named after its folder")
    parser.add_argument("--timer", type=Path, default=ROOT / "build/bench/bench_invoke", help="where bench_invoke is")
    parser.add_argument("--rounds", type=int, default=20, help="turns that each contender gets (default: 20)")
    parser.add_argument("--peer", choices=PEERS, help="race only this one (default: both)")
    arguments = parser.parse_args()
    peers = [arguments.peer] if arguments.peer else list(PEERS)
    for path in (arguments.timer, *arguments.models):
        if not path.is_file():
            parser.error(f"{path} is not a file")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    overheads = race(peers_on(IDLE_MODEL, peers), arguments.rounds)
    columns = [f"{name} (µs)" for name in (*PLANS, *peers)] + [f"{name} ÷ Snug, speed" for name in peers]
    print_row("Model", *columns)
    print("|---|" + "--:|" * len(columns))
    ratios: list[list[float]] = []
    for model in arguments.models:
        times = time_model(arguments.timer, model, arguments.rounds, overheads)
        ratios.append([times[name] / times["Snug, speed"] for name in peers])
        label = model.resolve().parent.name if model.stem == "model" else model.stem
        print_row(label, *(f"{taken:,.1f}" for taken in times.values()), *(f"{ratio:.2f}" for ratio in ratios[-1]))
    if min(min(row) for row in ratios) > 0:  # a tiny model can take less time than the idle one
        means = (f"{statistics.geometric_mean(column):.2f}" for column in zip(*ratios, strict=True))
        print_row("Geometric mean", *[""] * (len(PLANS) + len(peers)), *means)
    subtracted = " and ".join(f"{overhead:.1f} µs from {name}" for name, overhead in overheads.items())
    print(f"\nSubtracted for the call from Python: {subtracted}.")


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, RuntimeError, ValueError) as error:
        sys.exit(f"host.py: {error}")
