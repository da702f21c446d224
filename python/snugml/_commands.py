"""`snug plan` and `snug compile`, through the command's own code."""

import ctypes
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from . import _native

ModelSource = str | os.PathLike[str] | bytes | bytearray | memoryview


class PlanOptions(TypedDict, total=False):
    """The command's flags of the same names."""

    optimize: Literal["ram", "speed"]
    budget: int | str | None
    keep_inputs: bool
    keep_tensors: bool
    stream_input: bool
    stream_output: bool
    camera: str | None
    fit: Literal["crop", "pad", "stretch"] | None
    pixels: tuple[float, float] | str | None
    integer_io: bool
    hop: int | None
    offline_plan: bool
    signature: str | None
    loop_limit: int | None
    effort: int | None
    custom: Sequence[str]


def plan(
    model: ModelSource,
    *,
    target: str = "host",
    mode: Literal["load", "compile"] = "load",
    **options: Unpack[PlanOptions],
) -> dict[str, Any]:
    """What `snug plan --json` prints. `model` is a path, or a .tflite file's bytes. A refusal raises ValueError."""
    return _run(_native.plan, ["plan", f"--target={target}", f"--mode={mode}", *_flags(options)], model)


def compile(
    model: ModelSource, *, target: str, name: str, out: str | os.PathLike[str], **options: Unpack[PlanOptions]
) -> dict[str, Any]:
    """Writes what `snug compile` writes, and returns its plan. A failure raises ValueError, and changes no file."""
    words = ["compile", f"--target={target}", f"--name={name}", f"--out={os.fspath(out)}", *_flags(options)]
    return _run(_native.compile_model, words, model)


def _flags(options: Mapping[str, object]) -> Iterator[str]:
    for key, value in options.items():
        if key not in PlanOptions.__annotations__:
            raise TypeError(f"unexpected keyword argument '{key}'")
        flag = "--" + key.replace("_", "-")
        if value is True:
            yield flag
        elif key == "pixels" and isinstance(value, tuple | list):
            yield f"{flag}={','.join(map(str, value))}"
        elif isinstance(value, Sequence) and not isinstance(value, str):
            yield from (f"{flag}={each}" for each in value)
        elif value is not None and value is not False:
            yield f"{flag}={value}"


def _run(command: Callable[..., bool], words: list[str], model: ModelSource) -> dict[str, Any]:
    if isinstance(model, bytes | bytearray | memoryview):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.tflite")
            path.write_bytes(model)
            return _run(command, words, path)
    encoded = [os.fsencode(word) for word in (*words, "--", model)]
    if any(b"\0" in word for word in encoded):
        raise ValueError("an argument has a null character")
    facts = _native.Facts()
    with _native.calling(ValueError, command, len(encoded), (ctypes.c_char_p * (len(encoded) + 1))(*encoded), facts):
        return _as_dictionary(facts)


def _as_dictionary(facts: _native.Facts) -> dict[str, Any]:
    whole: dict[str, Any] = {}
    for fact in facts.facts[: facts.count]:
        *parents, key = (part.decode() for part in fact.path if part)
        place = whole
        for parent in parents:
            place = place.setdefault(parent, {})
        place[key] = fact.number if fact.text is None else fact.text.decode()
    return whole | {"kernels": [name.decode() for name in facts.kernels[: facts.kernel_count]]}
