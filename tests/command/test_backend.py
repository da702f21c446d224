"""Adds a back end as docs/porting.md says: one folder and one row."""

import re
import shutil
import subprocess
from pathlib import Path

import driver
import pytest
from driver import ROOT, build_and_run, report, snug, write
from models import Operator, Tensor, write_model

QUANTIZE = 114
EVERY_BYTE = bytes(range(256))
WITH_TABLES = ("--optimize", "speed")


def copy_with_tiny_backend() -> None:
    for name in ("cmake", "include", "ports", "src", "tflm", "tools"):
        shutil.copytree(ROOT / name, Path("snug", name))
    shutil.copy(ROOT / "CMakeLists.txt", "snug")
    shutil.copytree(ROOT / "examples/backend/tiny", "snug/src/backends/tiny")
    manual = (ROOT / "docs/porting.md").read_text()
    include, row = (re.findall(pattern, manual)[0] for pattern in (r"#include .*/tiny/.*\n", r" *ROW\(SNUG_TINY.*\n"))
    registry = Path("snug/src/backends/registry.h")
    text = registry.read_text().replace("#include", include + "#include", 1)
    registry.write_text(re.sub(r"#define SNUG_BACKENDS\(.*\n", lambda start: start[0] + row, text))
    subprocess.run(["cmake", "-S", "snug", "-B", "build", "-G", "Ninja", "-DSNUG_INSTALL=OFF"], check=True)


def build() -> None:
    subprocess.run(["cmake", "--build", "build", "--target", "snug_command"], check=True)


def requantizer(count: int) -> Path:
    tensors = [Tensor([count], "uint8", 0.5, 130), Tensor([count], "int8", 0.5, 2)]
    return write_model(tensors, [Operator(QUANTIZE, [0], [1])], [0], [1])


def loaded_result(model: Path, target: str) -> bytes:
    snug("run", model, "--target", target, *WITH_TABLES, "--input", write("in.bin", EVERY_BYTE), "--output", "out.bin")
    return Path("out.bin").read_bytes()


def test_a_new_backend_is_a_folder_and_a_row(monkeypatch: pytest.MonkeyPatch) -> None:
    copy_with_tiny_backend()
    build()
    monkeypatch.setattr(driver, "SNUG", Path("build/snug").resolve())
    assert (
        "snug_tiny_look_up_pairs" not in report("plan", requantizer(257), "--target", "tiny", *WITH_TABLES)["kernels"]
    )

    model, expected = requantizer(256), bytes(byte ^ 0x80 for byte in EVERY_BYTE)
    assert report("plan", model, "--target", "tiny", *WITH_TABLES)["kernels"] == ["snug_tiny_look_up_pairs"]
    assert loaded_result(model, "host") == expected

    # A fault planted in the kernel shows that it is the one that runs, both loaded and compiled.
    kernel = Path("snug/src/backends/tiny/kernels/look_up.c")
    kernel.write_text(re.sub(r"table\[(in\[.\])\]", r"table[\1 ^ 0x80]", kernel.read_text()))
    build()
    assert loaded_result(model, "host") == EVERY_BYTE
    assert loaded_result(model, "portable") == expected
    snug("compile", model, "--target", "tiny", "--name", "net", "--out", "gen")
    assert build_and_run(EVERY_BYTE) == EVERY_BYTE
