"""Names from a model stay text wherever the command puts them."""

import json
from pathlib import Path

import models
import numpy as np
import pytest
from driver import attempt, build_and_run, compile_words, refusal, snug, write
from models import Operator, Tensor

NAMES = [
    b"quote\"s'%s%n\\",
    b"*/ #error escaped /*",
    b"</script><b>",
    b"line\n#error escaped\r\n",
    b"*??/\n/ ??) *\\\n/",
    b"\xff\xc0\xaf\xed\xa0\x80\xe2\x82",
    b"../../escaped",
    b"\x1b[2J\x07\x7f\xc2\x9b\xe2\x80\xae",
    "größe/名前".encode(),
    b"x" * 5000,
    b"",
]
each_name = pytest.mark.parametrize("name", NAMES, ids=lambda name: repr(name[:16]))


def assert_printable(text: str) -> None:
    assert text.replace("\n", "").isprintable()
    assert "\n#error" not in text


def test_in_generated_c() -> None:
    model = models.chain(name=b" ".join(NAMES)).rename("a ??) \n #error.tflite")
    snug(*compile_words(model))
    assert build_and_run(bytes(12)) == np.array([2, 2, 2], "float32").tobytes()


@each_name
def test_in_json(name: bytes) -> None:
    for words in (("inspect",), ("run", "--input", write("x.txt", "1 2 3"))):
        text = snug(*words, models.chain(name=name), "--json")
        assert "</" not in text
        shown = json.loads(text)["outputs"][0]["name"]
        assert shown == name.decode(errors="backslashreplace")


@each_name
def test_on_a_terminal(name: bytes) -> None:
    model = models.chain(name=name)
    assert_printable(snug("inspect", model))
    labels = write("labels.txt", (name.replace(b"\n", b"").replace(b"\r", b"") + b".\n") * 3)
    assert_printable(snug("run", model, "--input", write("x.txt", "1 2 3"), "--labels", labels))
    assert_printable(refusal("run", model))
    model = models.write_model([Tensor([1])] * 2, [Operator(models.CUSTOM, [0], [1], name)], [0], [1])
    assert_printable(snug("inspect", model) + refusal("plan", model))


@each_name
def test_in_a_dump(name: bytes) -> None:
    snug("run", models.chain(name=name), "--input", write("x.txt", "1 2 3"), "--dump", "a/b/dump")
    files = [path for path in Path("a").rglob("*") if path.is_file()]
    assert [path.parent for path in files] == [Path("a/b/dump")] * 5
    assert all(path.stem.replace("-", "").replace("_", "").isalnum() and path.name.isascii() for path in files)
    done = attempt("compare", "a/b/dump", "x.txt")
    assert "first difference" in done.stderr
    assert_printable(done.stdout + done.stderr)
