"""Measures models on emulated boards with the corpus's meter, beside TFLM + CMSIS-NN's figures."""

import csv
import json
import subprocess
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parent.parent
GOALS = ("ram", "speed")
FIGURES = {"Cycles": "cycles", "RAM": "ram", "Flash": "flash"}

Rows = dict[str, dict[str, str]]  # by case, then by figure
Column = dict[str, tuple[int, float | None]]  # by case: Snug's figure, and the peer's over it


def output_of(*command: object, cwd: Path = ROOT) -> str:
    words = [str(word) for word in command]
    return subprocess.run(
        words, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def read_peer(folder: Path, target: str) -> Rows:
    with (folder / "baselines.tsv").open(newline="") as table:
        rows = {row["case"]: row for row in csv.DictReader(table, delimiter="\t") if row["target"] == target}
    return {case: row | {"start": row["load_instructions"]} for case, row in rows.items()}


def meter(shared: Path, target: str, *flags: object) -> Rows:
    header, *lines, _ = output_of(shared / "check/meter", "--target", target, *flags).splitlines()
    return {line.split()[0]: dict(zip(header.split(), line.split(), strict=False)) for line in lines}


def columns(ours: Rows, peer: Rows, figures: dict[str, str], suffix: str) -> dict[str, Column]:
    def cell(case: str, figure: str) -> tuple[int, float | None]:
        value = int(ours[case][figure])
        return value, int(peer[case][figure]) / value if case in peer else None

    return {title + suffix: {case: cell(case, figure) for case in ours} for title, figure in figures.items()}


def markdown(table: dict[str, Column]) -> str:
    rows = [["Model", *table], ["---", *["--:"] * len(table)]]
    for case in next(iter(table.values())):
        cells = (column[case] for column in table.values())
        rows.append([Path(case).name, *(f"{ours:,}" + (f" ({ratio:.2f}x)" if ratio else "") for ours, ratio in cells)])
    means = (geometric_mean(ratio for _, ratio in column.values() if ratio) for column in table.values())
    rows.append(["Geometric mean", *(f"**{mean:.2f}x**" for mean in means)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def compiled_table(shared: Path, target: str) -> str:
    table: dict[str, Column] = {}
    for goal in GOALS:
        table |= columns(meter(shared, target, "--optimize", goal), read_peer(shared, target), FIGURES, f", `{goal}`")
    return markdown(table)


def loaded_table(shared: Path, target: str) -> str:
    peer = read_peer(shared, target)
    least, fastest = (meter(shared, target, "--mode", "load", "--optimize", goal) for goal in GOALS)
    table = columns(least, peer, {"Cycles": "cycles", "RAM": "ram", "Load": "start"}, ", `ram`")
    table |= columns(fastest, peer, {"Cycles": "cycles", "RAM": "ram", "Load": "start"}, ", `speed`")
    return markdown(table | columns(least, peer, {"Stack": "stack", "Flash": "flash"}, ""))


def peerless_table(shared: Path, target: str) -> str:
    """What `snug bench` reports for the models that have baselines on other targets."""
    rows = ["| Model | Instructions | RAM | Flash |", "|---|--:|--:|--:|"]
    for case in sorted(read_peer(shared, "cortex-m0plus")):
        model = shared / "corpus" / case / "model.tflite"
        cost = json.loads(output_of("build/snug", "bench", model, "--target", target, "--json"))
        ram = cost["arena_bytes"] + cost["stack_bytes"]
        rows.append(f"| {Path(case).name} | {cost['instructions']:,} | {ram:,} | {cost['flash_bytes']:,} |")
    return "\n".join(rows)


def modern_table(shared: Path) -> str:
    table: dict[str, Column] = {}
    for target, core in (("cortex-m4", "M4"), ("cortex-m55", "M55")):
        ours = meter(shared, target, "--corpus", shared / "frontier", "modern")
        table |= columns(ours, read_peer(shared / "frontier", target), FIGURES, f", {core}")
    return markdown(table)
