"""The installed package's plan and compile against the command's, and its page of the manual."""

import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import models
import pytest
import snugml

ROOT = Path(__file__).parents[2]
MODEL = ROOT / "examples/digits/digits.tflite"


def command(*words: str | Path) -> str:
    return subprocess.run([os.environ["SNUG"], *words], check=True, stdout=subprocess.PIPE, text=True).stdout


def files_in(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_installed_package_is_typed_and_has_the_version_of_the_command() -> None:
    assert Path(snugml.__file__).is_relative_to(sys.prefix)
    assert Path(snugml.__file__).with_name("py.typed").exists()
    assert snugml.__version__ == importlib.metadata.version("snugml") == command("--version").split()[1]


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"target": "cortex-m4", "mode": "compile", "effort": 0}, "--target cortex-m4 --mode compile --effort 0"),
        ({"optimize": "speed", "keep_inputs": True, "keep_tensors": False}, "--optimize speed --keep-inputs"),
        ({"target": "rv32", "budget": "64k", "signature": None}, "--target rv32 --budget 64k"),
        ({"hop": 3, "optimize": "speed"}, "--hop 3 --optimize speed"),
        (
            {"camera": "64x48:yuyv", "fit": "pad", "pixels": (-1, 1), "stream_output": True},
            "--camera 64x48:yuyv --fit pad --pixels -1,1 --stream-output",
        ),
    ],
)
def test_plan_gives_what_the_command_prints(options: dict[str, Any], flags: str) -> None:
    expected = json.loads(command("plan", MODEL, "--json", *flags.split()))
    assert snugml.plan(MODEL, **options) == snugml.plan(MODEL.read_bytes(), **options) == expected


def test_compile_writes_what_the_command_writes(tmp_path: Path) -> None:
    command("compile", MODEL, "--target", "cortex-m55", "--name", "digits", "--out", tmp_path / "expected")
    plan = snugml.compile(MODEL, target="cortex-m55", name="digits", out=tmp_path / "actual")
    assert files_in(tmp_path / "actual") == files_in(tmp_path / "expected")
    assert f"DIGITS_ARENA_BYTES {plan['arena_bytes']}" in (tmp_path / "actual/digits.h").read_text()


def test_custom_operators_are_reserved(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    node = models.Operator(models.CUSTOM, [0], [1], b"Mystery")
    path = models.write_model([models.Tensor([1]), models.Tensor([1])], [node], [0], [1])
    snugml.compile(path, target="portable", name="net", out="out", custom=["Mystery=mystery_operator"])
    assert "mystery_operator" in Path("out/net.c").read_text()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"model": b"some other kind of file"}, "not a .tflite model"),
        ({"model": "-missing.tflite"}, "-missing.tflite"),
        ({"target": "z80"}, "cortex-m4"),
        ({"name": "not a name"}, "identifier"),
        ({"name": "cut\0short"}, "null character"),
        ({"budget": 16}, "budget"),
    ],
)
def test_a_refusal_is_a_value_error_and_writes_nothing(changes: dict[str, Any], reason: str, tmp_path: Path) -> None:
    usual: dict[str, Any] = {"model": MODEL, "target": "cortex-m4", "name": "net", "out": tmp_path / "out"}
    with pytest.raises(ValueError, match=reason):
        snugml.compile(**usual | changes)
    assert not list(tmp_path.iterdir())


def test_an_unknown_option_is_a_type_error() -> None:
    with pytest.raises(TypeError, match="html"):
        snugml.plan(MODEL, html="map.html")  # type: ignore[call-arg]


def test_the_examples_in_the_manual_run(tmp_path: Path) -> None:
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    shutil.copy(MODEL, tmp_path)
    printed = [subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) for code in examples]
    assert printed == ["7\n", f"{snugml.plan(MODEL, target='cortex-m4', mode='compile')['arena_bytes']}\n"]
    assert (tmp_path / "generated/digits.c").exists()
