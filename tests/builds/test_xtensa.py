"""Compiled models of integers give their exact outputs on an emulated Xtensa, which faults on unaligned access."""

import re
from pathlib import Path

from building import FIXTURES, HERE, ROOT, in_parallel, run, sources_in, write_compiled_trials

COMPILER = ["xtensa-lx106-elf-gcc", "-O2", "-mlongcalls", "--specs=/usr/lib/xtensa-lx106-elf/picolibc.specs"]
SECTIONS = ["-ffunction-sections", "-fdata-sections"]
PORT = ROOT / "ports/xtensa"
LAYERS = "conv_|depthwise_|fully_|batch_matmul|transpose_conv|svdf|unidirectional|max_pool|mul_|softmax|keyword|resnet"


def test_compiled(tmp_path: Path) -> None:
    fixtures = [fixture for fixture in FIXTURES if re.match(rf"({LAYERS}).*int(8|16)", fixture.name)]
    folder = write_compiled_trials("xtensa", tmp_path, fixtures)
    harness = [HERE / "integer_firmware.c", ROOT / "tests/board/expect.c", ROOT / "tests/board/fixture_files.c"]
    sources = [*sources_in(folder), *harness, *PORT.glob("*.c")]
    objects = {source: tmp_path / f"{i}.o" for i, source in enumerate(sources)}
    includes = [f"-I{path}" for path in (folder, HERE, ROOT / "include", ROOT / "tests", ROOT / "ports")]
    flags = [*SECTIONS, "-Wall", "-Wextra", "-Werror", *includes]
    in_parallel(lambda source: run(*COMPILER, *flags, "-c", source, "-o", objects[source]), sources)

    image = tmp_path / "firmware.elf"
    board = ["-nostartfiles", "-DPICOLIBC_INTEGER_PRINTF_SCANF", f"-T{PORT}/sim.ld"]
    run(*COMPILER, *board, *objects.values(), "-o", image)
    quiet = ["-display", "none", "-serial", "none", "-monitor", "none"]
    printed = run("qemu-system-xtensa", "-M", "sim", "-cpu", "lx106", *quiet, "-semihosting", "-kernel", image)
    assert len(printed.split()) == (folder / "trials.c").read_text().count("_ARENA_BYTES") > 0
