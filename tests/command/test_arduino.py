"""snug compile --format arduino. tests/integration/run builds such libraries with the Arduino tools."""

import json
import re
import subprocess
from pathlib import Path

import models
import pytest
from driver import CNN, ROOT, refusal, snug, write

CORE = ROOT / "tests/integration/arduino/hardware/snug/emulated/cores/emulated"
TARGETS = [
    ("cortex-m0", "scalar", "-mcpu=cortex-m0"),
    ("cortex-m4", "arm_dsp", "-mcpu=cortex-m4"),
    ("cortex-m55", "helium", "-mcpu=cortex-m55 -mfloat-abi=hard"),
    ("cortex-m55", "helium", "-mcpu=cortex-m55+nomve.fp -mfloat-abi=hard"),
]


def library_words(model: Path, name: str = "net", out: str = "Nets") -> tuple[object, ...]:
    return (
        "compile",
        model,
        "--target",
        "cortex-m4",
        "--effort",
        0,
        "--name",
        name,
        "--out",
        out,
        "--format",
        "arduino",
    )


def machine_code(flags: str, *sources: Path) -> dict[str, str]:
    """The bytes of each section of code but the plain .text."""
    words = [*flags.split(), "-INets/src", f"-I{ROOT}/src", "-r", "-nostdlib", *map(str, sources)]
    subprocess.run(["arm-none-eabi-gcc", *words, "-o", "o"], check=True)
    dump = subprocess.check_output(["arm-none-eabi-objdump", "-s", "o"], text=True)
    return dict(re.findall(r"section (\.text\.\w+):\n((?: .*\n)+)", dump))


@pytest.mark.parametrize(("target", "backend", "flags"), TARGETS)
def test_the_assembly_in_c_is_that_of_the_assembly_files(target: str, backend: str, flags: str) -> None:
    snug(*library_words(CNN / "model.tflite"), "--target", target)
    expected = machine_code(flags, *(ROOT / "src/backends" / backend).rglob("*.S"))
    assert len(expected) > 2
    assert machine_code(flags, Path(f"Nets/src/snug/{backend}_assembly.c")) == expected
    assert not list(Path().rglob("*.S"))
    names = [path.name for path in Path().rglob("*.c")]
    assert len(names) == len(set(names))


@pytest.mark.parametrize(
    ("kind", "flags", "printed"),
    [
        ("float32", "", "Output 0: 0.0000 0.0000\n"),
        ("int32", "", "Output 0: 0 0\n"),
        ("int64", "", ""),
        ("", "--stream-input", r"Output 0:( 0\.\d{4})+\n"),
        ("", "--camera 40x36:rgb565 --stream-output", ""),
    ],
)
def test_the_sketch_runs(kind: str, flags: str, printed: str) -> None:
    model = models.identity([2], kind) if kind else ROOT / "examples/digits/digits.tflite"
    snug(*library_words(model), "--target", "portable", *flags.split())
    core = "Console Serial; unsigned long micros() { return 0; } int main() { setup(); loop(); }"
    sketch = write("sketch.cc", '#include "Arduino.h"\n' + Path("Nets/examples/net/net.ino").read_text() + core)
    sources = [sketch, *Path("Nets").rglob("*.c")]
    subprocess.run(["cc", "-Wall", "-Wextra", "-Werror", f"-I{CORE}", "-INets/src", *sources, "-lm"], check=True)
    assert re.fullmatch("Microseconds: 0\n" + printed, subprocess.check_output(["./a.out"], text=True))


@pytest.mark.parametrize(("out", "name"), [("a/My nets/", "My_nets"), ("2é", "Snug_2__"), ("x" * 70, "x" * 63)])
def test_the_library_is_named_after_its_folder(out: str, name: str) -> None:
    snug(*library_words(models.chain(), out=out))
    properties = dict(line.split("=", 1) for line in Path(out, "library.properties").read_text().splitlines())
    assert properties["name"] == json.loads(Path(out, "library.json").read_text())["name"] == name
    assert {"version", "author", "maintainer", "sentence", "paragraph", "category", "url"} < set(properties)


def test_a_library_takes_more_models_and_keeps_what_was_filled_in() -> None:
    snug(*library_words(models.chain()))
    properties = Path("Nets/library.properties")
    properties.write_text(properties.read_text().replace("url=", "url=https://example.com"))
    snug(*library_words(models.chain(), "first"), models.chain(), "--name", "second")
    assert "url=https://example.com" in properties.read_text()
    assert {path.stem for path in Path("Nets/src").glob("*.h")} == {"net", "first", "second", "shared"}


def test_another_library_is_left_alone() -> None:
    Path("Nets").mkdir()
    write("Nets/library.properties", "name=Servo\n")
    assert "a library that snug did not write" in refusal(*library_words(models.chain()))


def test_a_model_cannot_hide_the_core() -> None:
    assert "not Arduino" in refusal(*library_words(models.chain(), "arduino"))
