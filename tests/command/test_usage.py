"""Help, and command lines and models that are wrong."""

import re
import subprocess
from pathlib import Path

import pytest
from driver import CNN, ROOT, SNUG, refusal, snug, write

COMMANDS = ["run", "eval", "plan", "compile", "inspect", "compare", "pack"]


def test_version_is_the_headers() -> None:
    name, version = snug("--version").split()
    assert name == "snug"
    assert f'#define SNUG_VERSION "{version}"' in (ROOT / "include/snug/snug.h").read_text()


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_with_its_own_flags(command: str) -> None:
    assert f"snug {command} " in snug("--help")
    text = snug(command, "--help")
    assert text.startswith(f"Usage: snug {command} ")
    assert ("--capacity" in text) == (command == "pack")


def flags_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w,-])--[a-z][a-z-]+", text.replace("\\fB", "").replace("\\-", "-")))


def test_the_docs_name_the_flags_that_exist() -> None:
    flags = flags_in(snug("--help"))
    assert flags_in((ROOT / "docs/command.md").read_text()) <= flags
    assert flags_in((ROOT / "docs/snug.1").read_text()) == flags, "build the target `manual`"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "expected a command (run, "),
        ("walk", "but got 'walk'"),
        ("run", "usage: snug run MODEL"),
        ("run a b", "unexpected 'b'"),
        ("plan m --frob", "unknown option --frob"),
        ("plan m -x", "unknown option -x"),
        ("plan m --target", "--target needs a value"),
        ("plan m --json=1", "--json takes no value"),
        ("plan m --input x", "plan does not take --input"),
        ("plan m --target z80", "--target: expected one of host, portable, "),
        ("plan m --mode fast", "--mode: expected load or compile, but got 'fast'"),
        ("plan m --optimize size", "expected ram or speed"),
        ("plan m --budget 1.5k", "such as 20480, 32k or 2m, but got '1.5k'"),
        ("plan m --budget -1", "but got '-1'"),
        ("plan m --budget 4096m", "below 4096m"),
        ("plan m --loop-limit 0", "from 1 to 4294967295"),
        ("run m --pixels 1", "expected two numbers"),
        ("run m --rate 16k", "--rate: expected a whole number from 100 to"),
        ("eval m", "usage: snug eval MODEL FOLDER"),
        ("eval m f --combine vote", "expected mean, max, last or each"),
        ("compare a b --tolerance nan", "not negative"),
        ("compile m --name n --out d", "needs --target"),
        ("compile m --target host --out d", "needs --name"),
        ("compile m --target host --name n", "needs --out"),
        ("plan missing.tflite", "cannot read missing.tflite: No such file"),
        ("plan .", "Is a directory"),
    ],
)
def test_a_wrong_line_names_its_cause(line: str, cause: str) -> None:
    assert cause in refusal(*line.split())


@pytest.mark.parametrize("command", ["run", "plan", "inspect"])
@pytest.mark.parametrize(
    "contents", [b"", b"hello, this is no model", (CNN / "model.tflite").read_bytes()[:999]], ids=len
)
def test_a_file_that_is_no_model_is_named(command: str, contents: bytes) -> None:
    assert refusal(command, write("bad.tflite", contents)).startswith("snug: bad.tflite: ")


def test_output_that_cannot_be_printed_is_a_failure() -> None:
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([SNUG, "--help"], stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 1
    assert "No space left" in done.stderr
