"""Measures again the tables of docs/performance.md, memory.md and sharing.md, and writes them in place."""

import argparse
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import arenas
import boards
from boards import ROOT, output_of

INT8_MODELS = ("ad", "kws", "resnet", "sww", "vww")
FLOAT_MODELS = ("resnet_float", "vww_float")


def host_table(shared: Path, names: tuple[str, ...]) -> str:
    models = [shared / "corpus/mlperf" / name / "model.tflite" for name in names]
    return output_of(sys.executable, "bench/host.py", *models)


def modern_host_table(shared: Path) -> str:
    models = sorted((shared / "frontier/modern").glob("*/model.tflite"))
    return output_of(sys.executable, "bench/host.py", "--peer", "XNNPACK", *models)


def tables(shared: Path) -> dict[str, Callable[[], str]]:
    """Each is keyed by the name in the comment that opens its place in a page."""
    makers: dict[str, Callable[[], str]] = {
        "models": partial(arenas.models_table, shared),
        "groups": partial(arenas.groups_table, shared),
        "planning": partial(output_of, "build/bench/bench_planning"),
        "host int8": partial(host_table, shared, INT8_MODELS),
        "host float": partial(host_table, shared, FLOAT_MODELS),
        "host modern": partial(modern_host_table, shared),
        "modern": partial(boards.modern_table, shared),
        "compiled cortex-m0plus": partial(boards.compiled_table, shared, "cortex-m0plus"),
        "compiled rv32": partial(boards.peerless_table, shared, "rv32"),
        "tokens": partial(output_of, "build/bench/bench_tokens"),
    }
    for target in ("cortex-m4", "cortex-m55"):
        makers[f"compiled {target}"] = partial(boards.compiled_table, shared, target)
        makers[f"loaded {target}"] = partial(boards.loaded_table, shared, target)
    return makers


def rewrite(name: str, table: str) -> None:
    place = re.compile(rf"<!-- {re.escape(name)} -->\n.*?<!-- end -->", re.DOTALL)
    for page in (ROOT / "docs/performance.md", ROOT / "docs/memory.md", ROOT / "docs/sharing.md"):
        page.write_text(place.sub(lambda _: f"<!-- {name} -->\n{table}\n<!-- end -->", page.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds corpus/ and baselines.tsv")
    parser.add_argument("names", nargs="*", help="the tables to measure (default: all)")
    given = parser.parse_args()
    if not (given.shared / "baselines.tsv").exists():
        parser.error(f"{given.shared} has no baselines.tsv; give the corpus's folder as SHARED=")
    makers = tables(given.shared.resolve())
    for name in given.names or makers:
        table = makers[name]().strip()
        print(f"{name}\n\n{table}\n", flush=True)
        rewrite(name, table)


if __name__ == "__main__":
    main()
