"""Converts random models with TensorFlow, and compares Snug's results with those of TFLM and LiteRT.

A seed always makes the same model. Each failing case is saved in the layout of tests/fixtures/cases.
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

from conversions import converted_models
from engines import Snug
from trees import describe_node, unpack
from verdicts import Case, Verdict, judge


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
    parser.add_argument("--models", type=Path, default=Path("build/differential/models"), help="where they are kept")
    arguments = parser.parse_args()
    deadline = time.monotonic() + 60 * arguments.minutes
    outcomes: Counter[str] = Counter()
    kinds: set[str] = set()
    seeds = range(arguments.first, arguments.first + arguments.seeds)
    for seed, (form, model, inputs) in converted_models(seeds, arguments.models):
        verdict = judge(Snug(), model, inputs) if model else Verdict("not converted")
        outcomes[verdict.outcome] += 1
        print(f"seed {seed}, {form}: {verdict.outcome}", flush=True)
        for k, (finding, case) in enumerate(verdict.findings):
            folder = arguments.failures / f"{seed}_{form.split()[0]}_{k}"
            save_case(folder, case)
            print(f"    {folder}: {finding}", flush=True)
        if model and verdict.outcome.startswith(("equal", "right")):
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
