"""Builds firmware as a user's own build system would, and runs it on the emulated boards."""

import json
import os
import re
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SNUG = Path(os.environ.get("SNUG", ROOT / "build/snug")).resolve()
FIXTURES = sorted((ROOT / "tests/fixtures/cases").iterdir())
GOALS = ("ram", "speed")
Item = TypeVar("Item")
Result = TypeVar("Result")
Trial = tuple[Path, str, str, object]  # the fields of a fixture_trial

COMPILERS = {
    "gcc": ["arm-none-eabi-gcc"],
    "clang": ["clang", "--target=arm-none-eabi", "-isystem/usr/lib/arm-none-eabi/include"],
}
PORT = ROOT / "ports/cortex-m"
BOARDS = {"m4": ("mps2-an386", "mps2-an386"), "m7": ("mps2-an500", "mps2-an386"), "m55": ("mps3-an547", "mps3-an547")}
BOARDS["m0plus"] = BOARDS["m4"]  # which runs the same instructions, and has a timer that interrupts


def attempt(*words: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(word) for word in words], capture_output=True, text=True, check=False, timeout=300)


def run(*words: object) -> str:
    done = attempt(*words)
    assert done.returncode == 0, f"{' '.join(map(str, words))[:400]}\n{done.stdout[-400:]}{done.stderr}"
    return done.stdout


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def compiler(build: str) -> list[str]:
    """The command for a build, which is written as a compiler's short name and then its flags."""
    name, *flags = build.split()
    return [*COMPILERS[name], *flags]


def sources_in(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.[cS]"))


def compile_model(fixture: Path, target: str, folder: Path, name: str = "net", goal: str = "ram") -> None:
    flags = ["--target", target, "--optimize", goal, "--name", name, "--out", folder]
    run(SNUG, "compile", fixture / "model.tflite", *flags)


def plan_model(fixture: Path, target: str, mode: str, goal: str) -> Any:
    flags = ["--target", target, "--mode", mode, "--optimize", goal, "--json"]
    return json.loads(run(SNUG, "plan", fixture / "model.tflite", *flags))


def write_trials(folder: Path, includes: list[str], rows: list[Trial]) -> None:
    lines = [
        *(f'#include "{name}.h"' for name in (*includes, "trials")),
        "const fixture_trial fixture_trials[] = {",
        *(
            f'{{"{fixture}", {program}, SNUG_OPTIMIZE_{goal.upper()}, {arena}}},'
            for fixture, program, goal, arena in rows
        ),
        f"}};\nconst size_t fixture_trial_count = {len(rows)};\n",
    ]
    (folder / "trials.c").write_text("\n".join(lines))


def write_compiled_trials(target: str, folder: Path, fixtures: list[Path] = FIXTURES) -> Path:
    """Plans every fixture for both goals, and compiles enough of those plans to reach all of their kernels."""
    plans = [(f"{fixture.name}_{goal}", fixture, goal) for fixture in fixtures for goal in GOALS]
    found = in_parallel(lambda plan: set(plan_model(plan[1], target, "compile", plan[2])["kernels"]), plans)
    kernels = dict(zip(plans, found, strict=True))
    chosen, unreached = [], set().union(*kernels.values())
    while unreached:
        # A model of few kernels comes first, since later layers can hide a wrong value.
        reaching = [plan for plan in plans if kernels[plan] & unreached]
        chosen.append(min(reaching, key=lambda plan: len(kernels[plan])))
        unreached -= kernels[chosen[-1]]
    for name, fixture, goal in chosen:
        compile_model(fixture, target, folder, name, goal)
        # The table includes the programs, since a compiler takes longer to start than to read one.
        (folder / f"{name}.c").rename(folder / f"{name}_program.h")
    rows: list[Trial] = [
        (fixture, f"&{name}_program", goal, f"{name.upper()}_ARENA_BYTES") for name, fixture, goal in chosen
    ]
    write_trials(folder, [f"{name}_program" for name, _, _ in chosen], rows)
    return folder


def write_loaded_trials(target: str, fixtures: list[Path], folder: Path) -> Path:
    """Writes the single file beside the table."""

    def row(plan: tuple[Path, str]) -> Trial:
        fixture, goal = plan
        return fixture, "NULL", goal, plan_model(fixture, target, "load", goal)["arena_bytes"]

    run(ROOT / "scripts/amalgamate", folder)
    write_trials(folder, [], in_parallel(row, [(fixture, goal) for fixture in fixtures for goal in GOALS]))
    return folder


def run_firmware(build: str, folder: Path, work: Path, *link_flags: str) -> dict[Path, Path]:
    """Builds the folder's sources and runs its trials. Returns each source's object."""
    command = compiler(build)
    includes = [f"-I{path}" for path in (folder, HERE, ROOT / "include", ROOT / "tests", ROOT / "ports")]
    harness = [HERE / "firmware.c", HERE / "interrupts.c", PORT / "start.c"]
    harness += [ROOT / f"tests/board/{name}.c" for name in ("expect", "fixture_files", "fixture_frames")]
    objects = {source: work / f"{i}_{source.stem}.o" for i, source in enumerate([*sources_in(folder), *harness])}

    def build_object(source: Path) -> None:
        own = ["-fno-lto", "-fno-fast-math"] if source in harness[1:] else []
        run(*command, *own, "-Wall", "-Wextra", "-Werror", *includes, "-c", source, "-o", objects[source])

    in_parallel(build_object, objects)
    machine, memory = BOARDS[re.findall(r"-mcpu=cortex-(\w+)", build)[0]]
    processor = [flag for flag in command if flag.startswith(("-mcpu", "-mfloat-abi"))]
    linker = command if build.startswith("gcc") else [*COMPILERS["gcc"], *processor]
    image = work / "firmware.elf"
    board = ["--specs=rdimon.specs", "-nostartfiles", f"-L{PORT}", f"-T{memory}.ld", "-Wl,--gc-sections"]
    run(*linker, *board, *link_flags, *objects.values(), "-lm", "-o", image)
    quiet = ["-display", "none", "-serial", "none", "-monitor", "none"]
    run("qemu-system-arm", "-M", machine, *quiet, "-semihosting", "-icount", "shift=7,sleep=off", "-kernel", image)
    return {source: path for source, path in objects.items() if source not in harness}
