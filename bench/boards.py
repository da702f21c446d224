"""Measures models on the emulated Cortex-M4 and M55, compiled and loaded, beside TFLM + CMSIS-NN's figures."""

import csv
import json
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parent.parent
GOALS = ("ram", "speed")
Figures = dict[str, int]


@dataclass
class Baseline:
    """One model, and what it costs under TFLM + CMSIS-NN on one target."""

    model: Path
    peer: dict[str, str]


def read_baselines(shared: Path, target: str) -> list[Baseline]:
    with (shared / "baselines.tsv").open(newline="") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["target"] == target]
    return [Baseline(shared / "corpus" / row["case"] / "model.tflite", row) for row in rows]


def output_of(*command: object, cwd: Path = ROOT) -> str:
    words = [str(word) for word in command]
    return subprocess.run(
        words, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def measure_compiled(model: Path, target: str, goal: str) -> Figures:
    figures: Figures = json.loads(
        output_of("build/snug", "bench", model, "--target", target, "--optimize", goal, "--json")
    )
    return figures


def measure_loaded(model: Path, target: str, goal: str) -> Figures:
    build = ROOT / "build" / target / "bench"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "model.tflite").symlink_to(model.resolve())
        if goal == "speed":
            (folder / "speed").touch()
        emulator = (build / "emulator.txt").read_text().split()
        figures: Figures = json.loads(output_of(*emulator, build / "bench_loaded", cwd=folder))
    return figures


def compare(
    baselines: list[Baseline], measure: Callable[[Path, str, str], Figures], columns: dict[str, tuple[str, str]]
) -> str:
    """A Markdown table. Each column is a title, with Snug's name for the figure and the peer's."""
    titles = [f"{title}, `{goal}`" for goal in GOALS for title in columns]
    lines = ["| Model | " + " | ".join(titles) + " |", "|---|" + "--:|" * len(titles)]
    ratios: list[list[float]] = []
    for baseline in baselines:
        measured = [measure(baseline.model, baseline.peer["target"], goal) for goal in GOALS]
        pairs = [
            (figures[ours], int(baseline.peer[theirs])) for figures in measured for ours, theirs in columns.values()
        ]
        ratios.append([theirs / ours for ours, theirs in pairs])
        cells = [f"{ours:,} ({theirs / ours:.2f}x)" for ours, theirs in pairs]
        lines.append(f"| {baseline.model.parent.name} | " + " | ".join(cells) + " |")
    means = [f"**{geometric_mean(column):.2f}x**" for column in zip(*ratios, strict=True)]
    return "\n".join([*lines, "| Geometric mean | " + " | ".join(means) + " |"])


def compiled_table(shared: Path, target: str) -> str:
    columns = {
        "Instructions": ("instructions", "instructions"),
        "RAM": ("ram_bytes", "ram"),
        "Flash": ("flash_bytes", "flash"),
    }
    return compare(read_baselines(shared, target), measure_compiled, columns)


def loaded_table(shared: Path, target: str) -> str:
    output_of("scripts/board-build", target, "bench_loaded")
    columns = {
        "Invoke": ("instructions", "instructions"),
        "Load": ("load_instructions", "load_instructions"),
        "Arena": ("arena_bytes", "arena"),
    }
    return compare(read_baselines(shared, target), measure_loaded, columns)
