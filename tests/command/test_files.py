"""No command loses the user's files, or leaves any of its own behind."""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import models
import numpy as np
import pytest
from driver import CNN, SNUG, attempt, build_and_run, compile_words, refusal, snapshot, snug, write

KEYWORD = CNN / "model.tflite"
INTERRUPTS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGPIPE]


def other_names(path: Path) -> list[Path]:
    Path("sub").mkdir()
    Path("here").symlink_to(".")
    Path("symbolic").symlink_to(path)
    os.link(path, "hard")
    return [path, path.resolve(), "sub/.." / path, "absent/.." / path, "here" / path, Path("symbolic"), Path("hard")]


@pytest.mark.parametrize("victim", ["model.tflite", "x.txt", "labels.txt"])
def test_no_output_replaces_an_input_by_any_name(victim: str) -> None:
    run = ("run", models.chain(), "--input", write("x.txt", "1 2 3"), "--labels", write("labels.txt", "a\nb\nc"))
    for name in other_names(Path(victim)):
        assert f"will not overwrite {name}: it is the input {victim}" in refusal(*run, "--output", name)


def test_a_page_replaces_no_model_and_no_source() -> None:
    for name in other_names(models.chain()):
        assert "it is the input model.tflite" in refusal("plan", "model.tflite", "--html", name)
    assert "it is a model" in refusal("plan", KEYWORD, "--html", "model.tflite")
    Path("map.html").symlink_to(write("main.c", "int main;"))
    for source in ("main.c", "map.html"):
        assert "source that snug did not write" in refusal("plan", KEYWORD, "--html", source)


def test_standard_output_is_not_added_to_an_input() -> None:
    words: list[str | Path] = [
        SNUG,
        "run",
        models.chain(),
        "--input",
        write("x.bin", bytes(12)),
        "--output",
        "/dev/stdout",
    ]
    with Path("x.bin").open("ab") as file:
        assert subprocess.run(words, stdout=file, stderr=subprocess.DEVNULL, check=False).returncode == 1
    assert Path("x.bin").read_bytes() == bytes(12)


def test_a_dump_replaces_only_a_dump() -> None:
    run = ("run", models.chain(), "--dump", "d", "--input")
    snug(*run, write("x.txt", "1 2 3"))
    snug(*run, "d/0_tensor.npy")
    assert "it is the input d/4_tensor.npy" in refusal(*run, "d/4_tensor.npy")
    assert "they are one file" in refusal(*run, "x.txt", "--output", "d/tensors.json")
    write("d/tensors.json", '{"mine": 1}')
    assert "snug did not write it" in refusal(*run, "x.txt")


@pytest.mark.parametrize("out", [".", "absent/.."])
def test_compile_does_not_replace_the_array_that_it_reads(out: str) -> None:
    array = write(
        "model.h", f"/* Made by snug and me */ char m[] = {{{str(list(models.chain().read_bytes()))[1:-1]}}};"
    )
    assert "it is the input model.h" in refusal(*compile_words(array, "model"), "--out", out)


@pytest.mark.parametrize("name", ["net.c", "net.h", "shared.h", "snug/snug.h", "snug/runtime/net.c"])
def test_compile_does_not_replace_the_users_source(name: str) -> None:
    Path("gen/snug/runtime").mkdir(parents=True)
    write(f"gen/{name}", '#include "snug/snug.h"\n')
    assert f"gen/{name}: it is source that snug did not write" in refusal(*compile_words(models.chain()), "--shared")


def test_a_folder_of_another_version_is_brought_up_to_date() -> None:
    snug(*compile_words(models.chain()))
    expected = {**snapshot(), write("gen/snug/mine.c", "int mine;"): b"int mine;"}
    for path in Path("gen").rglob("*.[ch]"):
        path.write_bytes(path.read_bytes().replace(b"by snug ", b"by snug 0.0.").replace(b"\n", b"\r\n"))
    Path("gen/snug/gone").mkdir()
    write("gen/snug/gone/old.c", "/* Made by snug 0.0.1 from its runtime. */ #error")
    write("gen/snug/base/unmarked.h", (Path(__file__).with_name("slide_0.1.0.txt")).read_text().replace("\n", "\r\n"))
    assert "Removed 2 runtime sources" in attempt(*compile_words(Path("model.tflite"))).stderr
    assert snapshot() == expected
    assert build_and_run(np.array([1, 2, 3], "float32").tobytes()) == np.array([6, 10, 14], "float32").tobytes()


def test_a_shared_header_is_never_left_untrue() -> None:
    small = models.chain()
    snug(*compile_words(small, "a"), small, "--name", "b")
    before = Path("gen/shared.h").read_text()
    for flags in ((), ("--shared-name", "other")):
        assert "arena of a, b, and would be out of date" in refusal(*compile_words(KEYWORD, "a"), *flags)
    assert "would leave out b" in refusal(*compile_words(KEYWORD, "a"), "--shared")
    assert "would leave out a" in refusal(*compile_words(KEYWORD, "shared"))
    snug(*compile_words(KEYWORD, "apart"))
    snug(*compile_words(KEYWORD, "a"), small, "--name", "b")
    assert Path("gen/shared.h").read_text() != before
    Path("gen/b.h").unlink()
    snug(*compile_words(KEYWORD, "a"), "--shared")


def start(*words: object, ignoring: int | None = None, **environment: str) -> subprocess.Popen[bytes]:
    def set_signals() -> None:
        for number in INTERRUPTS:
            signal.signal(number, signal.SIG_IGN if number == ignoring else signal.SIG_DFL)

    command = [str(word) for word in (SNUG, *words)]
    return subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL, preexec_fn=set_signals)


def interrupt(process: subprocess.Popen[bytes], number: int, when: Callable[[], bool]) -> int:
    deadline = time.monotonic() + 60
    while process.poll() is None and not when():
        assert time.monotonic() < deadline
    process.send_signal(number)
    return process.wait(60)


def start_long_compile(ignoring: int | None = None) -> subprocess.Popen[bytes]:
    model = models.chain()
    more = [word for i in range(49) for word in (model, "--name", f"m{i}")]
    return start(*compile_words(model), *more, ignoring=ignoring)


@pytest.mark.parametrize("number", INTERRUPTS)
def test_an_interrupted_compile_leaves_all_or_nothing(number: int) -> None:
    status = interrupt(start_long_compile(), number, Path("gen").exists)
    assert not list(Path().rglob(".snug-*"))
    assert len(list(Path("gen").glob("*.c"))) == 50 if Path("gen").exists() else status == -number


def test_an_ignored_signal_interrupts_nothing() -> None:
    assert interrupt(start_long_compile(signal.SIGHUP), signal.SIGHUP, Path("gen").exists) == 0


def test_what_a_killed_command_left_is_removed_by_the_next() -> None:
    ended = start("--version")
    ended.wait()
    Path("gen").mkdir()
    abandoned, in_use = (write(f"gen/.snug-{pid}-0.tmp", "") for pid in (ended.pid, os.getpid()))
    snug(*compile_words(models.chain()))
    assert (abandoned.exists(), in_use.exists()) == (False, True)


@pytest.mark.parametrize("number", INTERRUPTS)
def test_an_interrupted_bench_ends_its_compiler_and_removes_its_folder(number: int) -> None:
    here = Path.cwd()
    Path("temporary").mkdir()
    slow = f'#!/bin/sh\n: > "$TMPDIR/part.s"\n(: > "{here}/started"; sleep 100; : > "{here}/finished") &\nwait\n'
    write("arm-none-eabi-gcc", slow).chmod(0o700)
    places = {"TMPDIR": f"{here}/temporary", "PATH": f"{here}:{os.environ['PATH']}"}
    process = start("bench", models.chain(), "--target", "cortex-m4", ignoring=None, **places)
    assert interrupt(process, number, Path("started").exists) == -number
    assert not list(Path("temporary").iterdir())
    assert not Path("finished").exists()
