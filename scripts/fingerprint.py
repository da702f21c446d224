#!/usr/bin/env python3
"""Print what a refactoring must not change, a line for each corpus case, target and plan.

    scripts/fingerprint.py >before.tsv
    ... change the code, and run make ...
    scripts/fingerprint.py --against before.tsv

A line holds a hash of the compiled tables, and the arena's size when compiled and when loaded. With --boards, further
lines hold the estimated cycles and the flash of the baseline models, which may move by 1% and grow by 2%.
"""

import argparse
import csv
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from itertools import product
from pathlib import Path

SNUG = os.environ.get("SNUG", "build/snug")
BOARDS = ("cortex-m4", "cortex-m55")
PLANS = ("ram", "speed")
Line = tuple[str, str]


def snug(*words: object) -> str | None:
    """What the command printed, or None if it refused."""
    done = subprocess.run([SNUG, *map(str, words)], capture_output=True, text=True, check=False)
    return None if done.returncode else done.stdout


def program_line(model: Path, target: str, plan: str) -> Line:
    flags = ("--target", target, "--optimize", plan)
    name = f"{model.parent.parent.name}/{model.parent.name} {target} {plan}"
    loaded = snug("plan", model, *flags, "--mode", "load", "--json")
    with tempfile.TemporaryDirectory() as folder:
        if not loaded or not snug("compile", model, *flags, "--name", "net", "--out", folder):
            return name, "refused"
        tables = Path(folder, "net.c").read_text().partition("net_tables[] = {")[2].partition("};")[0]
        arena = re.findall(r"#define NET_ARENA_BYTES (\d+)", Path(folder, "net.h").read_text())[0]
    digest = hashlib.sha256(tables.encode()).hexdigest()[:16]
    return name, f"tables {digest} compiled {arena} loaded {json.loads(loaded)['arena_bytes']}"


def program_lines(shared: Path, patterns: list[str]) -> Iterator[Line]:
    models = []
    for corpus in (shared / "corpus", shared / "frontier"):
        with (corpus / "index.tsv").open(newline="") as index:
            names = [row["case"] for row in csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE)]
        models += [corpus / name / "model.tflite" for name in names if any(fnmatch(name, p) for p in patterns)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from pool.map(lambda job: program_line(*job), product(models, ("portable", *BOARDS), PLANS))


def board_lines(shared: Path) -> Iterator[Line]:
    for target, plan, mode in product(BOARDS, PLANS, ("compile", "load")):
        command = [str(shared / "check/meter"), "--target", target, "--optimize", plan, "--mode", mode]
        header, *rows, _ = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
        for row in (dict(zip(header.split(), row.split(), strict=False)) for row in rows):
            for figure in ("cycles", "flash"):
                yield f"{row['case']} {target} {plan} {mode} {figure}", row[figure]


def agrees(name: str, before: str, after: str) -> bool:
    if name.endswith(" cycles"):
        return abs(int(after) / int(before) - 1) <= 0.01
    if name.endswith(" flash"):
        return int(after) / int(before) <= 1.02
    return before == after


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", default=["*"], help="globs over group/name (default: all)")
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="the folder that holds the corpus")
    parser.add_argument("--boards", action="store_true", help="also run the baseline models on the emulated boards")
    parser.add_argument("--against", type=Path, metavar="FILE", help="print only what differs from this earlier output")
    args = parser.parse_args()

    lines = [*program_lines(args.shared, args.patterns), *(board_lines(args.shared) if args.boards else ())]
    if not args.against:
        print(*("\t".join(line) for line in lines), sep="\n")
        return 0
    before = dict(line.split("\t") for line in args.against.read_text().splitlines())
    changed = [(name, now) for name, now in lines if name not in before or not agrees(name, before[name], now)]
    for name, now in changed:
        print(f"{name}: was {before.get(name, 'not recorded')}, is {now}")
    print(f"{len(lines) - len(changed)} unchanged, {len(changed)} changed")
    return bool(changed or not lines)


if __name__ == "__main__":
    sys.exit(main())
