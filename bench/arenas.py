"""Snug's arenas for the Cortex-M4 beside the smallest that TFLM runs in."""

import csv
import json
from pathlib import Path
from statistics import geometric_mean

from boards import output_of


def tflm_arenas(shared: Path, group: str) -> dict[Path, int]:
    with (shared / "corpus/index.tsv").open(newline="") as index:
        rows = list(csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE))
    chosen = [row for row in rows if row["case"].startswith(f"{group}/") and row["tflm_min_arena"]]
    return {shared / "corpus" / row["case"] / "model.tflite": int(row["tflm_min_arena"]) for row in chosen}


def arena_bytes(model: Path, *flags: str) -> int:
    return int(
        json.loads(output_of("build/snug", "plan", model, "--target", "cortex-m4", "--json", *flags))["arena_bytes"]
    )


def models_table(shared: Path) -> str:
    lines = ["| Model | TFLM | Loaded | Compiled | Compiled, streamed |", "|---|--:|--:|--:|--:|"]
    for model, peer in tflm_arenas(shared, "mlperf").items():
        ways = ((), ("--mode", "compile"), ("--mode", "compile", "--stream-input"))
        sizes = [arena_bytes(model, *flags) for flags in ways]
        lines.append(
            f"| {model.parent.name} | {peer:,} | "
            + " | ".join(f"{size:,} ({peer / size:.2f}x)" for size in sizes)
            + " |"
        )
    return "\n".join(lines)


def groups_table(shared: Path) -> str:
    groups = {
        "MLPerf Tiny": ["mlperf"],
        "Graphs that trap a planner": ["graphs"],
        "TFLM's examples, and models that other projects ship": ["tflm", "wild"],
    }
    lines = ["| Group | Models | Loaded | Compiled | Worst loaded | Worst compiled |", "|---|--:|--:|--:|--:|--:|"]
    for title, names in groups.items():
        peers = {model: peer for name in names for model, peer in tflm_arenas(shared, name).items()}
        ratios = [
            [peer / arena_bytes(model, "--mode", mode) for model, peer in peers.items()] for mode in ("load", "compile")
        ]
        cells = [f"{summary(column):.2f}x" for summary in (geometric_mean, min) for column in ratios]
        lines.append(f"| {title} | {len(peers)} | " + " | ".join(cells) + " |")
    return "\n".join(lines)
