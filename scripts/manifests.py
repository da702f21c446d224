#!/usr/bin/env python3
"""Check each manifest.txt under src/ against the symbols of built objects, or rewrite it from them.

A manifest has a line for each kernel of its folder: the kernel's name, and the file that defines it. A kernel is a
function that a header declares with the type `snug_kernel`. Folders whose kernels none of the builds holds are
passed over.
"""

import argparse
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "src"


def declared_kernels() -> set[str]:
    text = "".join(path.read_text() for path in SOURCES.rglob("*.h"))
    declarations = re.findall(r"^snug_kernel (snug_[^;(]*);", text, re.MULTILINE)
    declarations += re.findall(r"^snug_status (snug_\w+)\(const snug_call \*call\);", text, re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(declarations)))


def defined_kernels(builds: list[Path]) -> dict[Path, set[str]]:
    """The lines that each folder's manifest should have."""
    kernels, lines = declared_kernels(), defaultdict(set)
    for objects in (build / "CMakeFiles/snug_runtime.dir/src" for build in builds):
        paths = [path.relative_to(objects) for path in objects.rglob("*.o*") if path.suffix in (".o", ".obj")]
        paths = [path for path in paths if (SOURCES / path.with_suffix("")).exists()]
        if not paths:
            sys.exit(f"{objects} holds no objects: build it first")
        command = ["nm", "--print-file-name", "--extern-only", "--defined-only", "--quiet", *map(str, paths)]
        for line in subprocess.check_output(command, cwd=objects, text=True).splitlines():
            source, symbol = SOURCES / Path(line.partition(":")[0]).with_suffix(""), line.split()[-1]
            if symbol in kernels:
                lines[source.parent].add(f"{symbol} {source.name}")
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("builds", nargs="+", type=Path, help="build folders, such as build and build/cortex-m55")
    parser.add_argument("--write", action="store_true", help="rewrite the manifests")
    args = parser.parse_args()

    faults = []
    for folder, wanted in defined_kernels(args.builds).items():
        manifest = folder / "manifest.txt"
        if args.write:
            manifest.write_text("".join(f"{line}\n" for line in sorted(wanted)))
        listed = set(manifest.read_text().splitlines()) if manifest.exists() else set()
        faults += [f"{manifest} lacks: {line}" for line in sorted(wanted - listed)]
        faults += [f"{manifest} lists what no object defines: {line}" for line in sorted(listed - wanted)]
    print(*faults, "scripts/manifests.py --write mends these" if faults else "The manifests match", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
