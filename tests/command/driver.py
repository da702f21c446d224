"""Runs the command as a user does. SNUG names it; by default it is build/snug."""

import json
import os
import resource
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SNUG = Path(os.environ.get("SNUG", ROOT / "build/snug")).resolve()
CASES = ROOT / "tests/fixtures/cases"
CNN = CASES / "keyword_dscnn_int8"

# Root without its capabilities is held to files' modes like any user, and still reaches a checkout in its own home.
UNPRIVILEGED = ("setpriv", "--bounding-set=-all", "--inh-caps=-all") if os.geteuid() == 0 else ()


def attempt(*words: object, file_limit: int | None = None, privileged: bool = True) -> subprocess.CompletedProcess[str]:
    def limit_files() -> None:
        if file_limit is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))

    command = [str(word) for word in (*(() if privileged else UNPRIVILEGED), SNUG, *words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, preexec_fn=limit_files)


def snug(*words: object) -> str:
    done = attempt(*words)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def report(*words: object) -> Any:
    return json.loads(snug(*words, "--json"))


def refusal(*words: object, file_limit: int | None = None, privileged: bool = True) -> str:
    """The one line with which the command fails, having left every file as it was."""
    before = snapshot()
    done = attempt(*words, file_limit=file_limit, privileged=privileged)
    assert done.returncode in (1, 2), done.stderr
    assert done.stderr.startswith("snug: ")
    assert done.stderr.count("\n") == 1, done.stderr
    assert snapshot() == before
    return done.stderr


def snapshot() -> dict[Path, bytes | None]:
    return {path: path.read_bytes() if path.is_file() else None for path in Path().rglob("*")}


def write(name: str, contents: str | bytes) -> Path:
    path = Path(name)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


def received(model: Path, file: object, *flags: object) -> list[Any]:
    """The stored values of a model's first output, frame after frame."""
    frames = report("run", model, "--input", file, *flags)["outputs"][0]["frames"]
    return [value for frame in frames for value in frame.get("stored", frame["values"])]


def compile_words(model: Path, name: str = "net") -> tuple[object, ...]:
    return ("compile", model, "--target", "portable", "--name", name, "--out", "gen")


def build_and_run(frames: bytes, *sources: Path) -> bytes:
    """Builds all that is in gen/ into a filter from the frames of `net`'s input to those of its output."""
    files = [Path(__file__).with_name("filter.c"), *sources, *Path("gen").rglob("*.[cS]")]
    flags = ["-std=c11", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-Igen"]
    subprocess.run(["cc", *flags, *files, "-lm", "-o", "filter"], check=True)
    return subprocess.run(["./filter"], input=frames, capture_output=True, check=True).stdout
