#!/usr/bin/env python3
"""Report each folder's code and largest stack frame on a Cortex-M4, and fail if one outgrows scripts/sizes.tsv.

It builds the runtime at -O2 and links it in three ways: for a compiled model, for a loader of only that model's
operators, and for a loader of every operator. The model is a small int8 keyword spotter. Sizes are in bytes.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
OBJECTS = ROOT / "build/sizes/CMakeFiles/snug_runtime.dir/src"
MODEL = ROOT / "tests/fixtures/cases/keyword_dscnn_int8/model.tflite"
RECORD = ROOT / "scripts/sizes.tsv"
LINKED_SECTION = re.compile(r"^ \.(?:text|rodata|data)\.?(\S*)\s+0x\w+\s+(0x\w+) (\S+)$", re.MULTILINE)
ALLOWED_GROWTH, ALLOWED_BYTES = 1.03, 32

Table = dict[str, dict[str, int]]  # by folder, then by column


def report(*words: object) -> Any:
    return json.loads(subprocess.check_output([ROOT / "build/snug", *map(str, words), "--json"]))


def build_runtime() -> None:
    toolchain, flags = ROOT / "ports/toolchains/cortex-m4.cmake", "-O2 -fstack-usage -DSNUG_NO_MESSAGES"
    settings = ["-GNinja", f"--toolchain={toolchain}", "-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_C_FLAGS_RELEASE={flags}"]
    for command in (["-S.", "-Bbuild/sizes", *settings], ["--build", "build/sizes", "--target", "snug_runtime"]):
        subprocess.run(["cmake", *command], cwd=ROOT, stdout=subprocess.DEVNULL, check=True)


def entry_points() -> dict[str, list[str]]:
    kernels = report("plan", MODEL, "--target", "cortex-m4", "--mode", "compile")["kernels"]
    operators = [kind["symbol"] for kind in report("inspect", MODEL)["operators"]]
    return {"compiled": ["snug_start", *kernels], "loaded": ["snug_load_with", *operators], "every": ["snug_load"]}


def link_map(symbols: list[str]) -> str:
    objects = [path.relative_to(OBJECTS) for path in sorted(OBJECTS.rglob("*.obj"))]
    objects = [path for path in objects if (ROOT / "src" / path.with_suffix("")).exists()]
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-mcpu=cortex-m4", "-mfloat-abi=hard", "-nostartfiles", f"-Wl,--gc-sections,-Map={folder}/map"]
        roots = ["-esnug_invoke", *(f"-Wl,--require-defined={symbol}" for symbol in symbols)]
        command = ["arm-none-eabi-gcc", *flags, *roots, *map(str, objects), "-lm", "-o", f"{folder}/image"]
        subprocess.run(command, cwd=OBJECTS, check=True)
        return Path(folder, "map").read_text().partition("Linker script and memory map")[2]


def frame_bytes(object_file: str, function: str) -> int:
    """Assembly and the C library have no record, and count as 0."""
    record = (OBJECTS / object_file).with_suffix(".su")
    rows = [line.split("\t") for line in record.read_text().splitlines()] if record.exists() else []
    name = function.partition(".")[0]
    return max((int(row[1]) for row in rows if row[0].rpartition(":")[2].partition(".")[0] == name), default=0)


def measure() -> Table:
    columns: dict[str, Counter[str]] = {}
    for build, symbols in entry_points().items():
        code = columns[f"{build} code"] = Counter()
        frame = columns[f"{build} frame"] = Counter()
        for function, size, object_file in LINKED_SECTION.findall(link_map(symbols)):
            for folder in (object_file.partition("/")[0] or "libraries", "total"):
                code[folder] += int(size, 16)
                frame[folder] = max(frame[folder], frame_bytes(object_file, function))
    folders = [*sorted(set(columns["every code"]) - {"total"}), "total"]
    return {folder: {title: column[folder] for title, column in columns.items()} for folder in folders}


def rows_of(table: Table) -> list[list[str]]:
    return [["folder", *table["total"]], *([folder, *map(str, row.values())] for folder, row in table.items())]


def recorded() -> Table:
    (_, *titles), *rows = (line.split("\t") for line in RECORD.read_text().splitlines())
    return {folder: dict(zip(titles, map(int, sizes), strict=True)) for folder, *sizes in rows}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--write", action="store_true", help="accept today's sizes")
    arguments = parser.parse_args()
    build_runtime()
    table = measure()
    if arguments.write:
        RECORD.write_text("".join("\t".join(row) + "\n" for row in rows_of(table)))
    for folder, *cells in rows_of(table):
        print(f"{folder:10}" + "".join(f"{cell:>16}" for cell in cells))
    before = recorded()
    grown = [
        f"{folder}: {title} grew from {was} to {size}; if it must, run scripts/sizes.py --write"
        for folder, row in table.items()
        for title, size in row.items()
        if size > (was := before.get(folder, {}).get(title, 0)) * ALLOWED_GROWTH + ALLOWED_BYTES
    ]
    print(*grown, sep="\n")
    return bool(grown)


if __name__ == "__main__":
    sys.exit(main())
