"""A build that Snug cannot serve stops with a message that says what to do, and one that it can serve goes through."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from building import ROOT, attempt, compile_model, compiler, run

M4 = "-mcpu=cortex-m4"
M55 = "-mcpu=cortex-m55 -mfloat-abi=hard"
TO_SCALAR = "compile it with --target cortex-m0"
TO_DSP = "no Helium: compile it with --target cortex-m4"


@pytest.fixture(scope="module")
def models(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("models")
    for target in ("cortex-m0", "cortex-m4", "cortex-m55"):
        compile_model(ROOT / "tests/fixtures/cases/keyword_dscnn_int8", target, folder / target)
    return folder


def build_program(command: list[str], folder: Path, tmp_path: Path) -> subprocess.CompletedProcess[str]:
    return attempt(*command, f"-I{folder}", "-c", folder / "net.c", "-o", tmp_path / "net.o")


@pytest.mark.parametrize(
    ("target", "build", "message"),
    [
        ("cortex-m4", f"gcc {M4} -mno-unaligned-access", f"forbid unaligned access: {TO_SCALAR}"),
        ("cortex-m55", f"gcc {M55} -mno-unaligned-access", f"forbid unaligned access: {TO_SCALAR}"),
        ("cortex-m4", f"gcc {M4} -O2 -ffixed-r9", f"reserve r9 or another register: {TO_SCALAR}"),
        ("cortex-m4", f"gcc {M4} -O0 -ffixed-r10", f"reserve r9 or another register: {TO_SCALAR}"),
        ("cortex-m55", f"gcc {M55} -Os -fPIC -msingle-pic-base", f"reserve r9 or another register: {TO_SCALAR}"),
        ("cortex-m4", f"clang {M4} -O2 -frwpi", f"reserve r9 or another register: {TO_SCALAR}"),
        ("cortex-m4", f"clang {M4} -DSNUG_NO_ARM_EXTENSIONS", TO_SCALAR),
        ("cortex-m4", "gcc -mcpu=cortex-m3", TO_SCALAR),
        ("cortex-m4", "gcc -mcpu=cortex-m33+nodsp", TO_SCALAR),
        ("cortex-m4", "gcc -mcpu=cortex-a9 -mthumb", TO_SCALAR),
        ("cortex-m4", "gcc -mcpu=cortex-a7 -marm", TO_SCALAR),
        ("cortex-m55", "gcc -mcpu=cortex-m55 -mfloat-abi=soft", TO_DSP),
        ("cortex-m55", "gcc -mcpu=cortex-m55+nomve -mfloat-abi=hard", TO_DSP),
        ("cortex-m0", f"gcc {M4} -mbig-endian", "choose a little-endian target"),
        ("cortex-m0", f"gcc {M4} -fpack-struct", "without -fpack-struct"),
        ("cortex-m0", f"clang {M4} -Ofast", "add -fno-fast-math"),
        ("cortex-m0", f"clang {M4} -ffinite-math-only", "add -fno-fast-math"),
    ],
)
def test_refused(target: str, build: str, message: str, models: Path, tmp_path: Path) -> None:
    done = build_program(compiler(build), models / target, tmp_path)
    assert done.returncode
    assert re.search(f"error.*{message}", done.stderr, re.IGNORECASE)


@pytest.mark.parametrize(
    ("target", "build"),
    [
        ("cortex-m0", f"gcc {M4} -mno-unaligned-access -ffixed-r9"),
        ("cortex-m4", f"gcc {M55} -Og -fPIC -fno-omit-frame-pointer -fstack-protector-all"),
        ("cortex-m4", f"gcc {M4} -mpure-code -std=c11 -Wall -Wextra -Wpedantic -Werror"),
        ("cortex-m4", "gcc -mcpu=cortex-a7 -mthumb"),
        ("cortex-m4", f"clang {M4} -Ofast -fno-fast-math -ffp-contract=off -Wno-overriding-t-option"),
    ],
)
def test_accepted(target: str, build: str, models: Path, tmp_path: Path) -> None:
    done = build_program(compiler(build), models / target, tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("flags", "backend"),
    [("", "HELIUM"), ("-mfloat-abi=soft", "ARM_DSP"), ("-mno-unaligned-access", "SCALAR")],
)
def test_a_loader_has_only_the_kernels_that_its_flags_allow(flags: str, backend: str) -> None:
    macros = run(
        *compiler(f"gcc {M55} {flags}"), "-dM", "-E", f"-I{ROOT}/src", ROOT / "src/backends/helium/kernels/target.h"
    )
    built = re.findall(r"define SNUG_HAVE_(\w+) 1", macros)
    assert sorted(built) == {"HELIUM": ["ARM_DSP", "HELIUM"], "ARM_DSP": ["ARM_DSP"], "SCALAR": []}[backend]


@pytest.mark.parametrize(
    "source", sorted((ROOT / "src").rglob("*.S")), ids=lambda path: f"{path.parts[-3]}/{path.name}"
)
def test_assembly_suits_branch_protection_and_execute_only_memory(source: Path, tmp_path: Path) -> None:
    """QEMU enforces neither, so this reads the code. The matrix runs it."""
    command = compiler(f"clang {M55} -mbranch-protection=bti")
    run(*command, f"-I{ROOT}/src", f"-I{ROOT}/include", "-c", source, "-o", tmp_path / "code.o")
    code = run("arm-none-eabi-objdump", "-d", "-marmv8.1-m.main", tmp_path / "code.o")
    assert set(re.findall(r">:\n\s+\w+:\t(.{9})", code)) <= {"f3af 800f"}
    assert not re.findall(r"\.word|\[pc", code)
    sections = run("arm-none-eabi-readelf", "-SW", tmp_path / "code.o")
    assert all(" AXy " in line for line in sections.splitlines() if " .text." in line)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("uint32_t step, leap;", "uint32_t leap, step;"), "place and size of snug_dsp_dots.step"),
        (("SNUG_FIELD(snug_dsp_dots, leap, 20,", "SNUG_FIELD(snug_dsp_dots, leap, 28,"), "not laid out as this code"),
    ],
)
def test_a_struct_cannot_change_under_the_assembly(change: tuple[str, str], message: str, tmp_path: Path) -> None:
    kernels = shutil.copytree(ROOT / "src/backends/arm_dsp/kernels", tmp_path / "backends/arm_dsp/kernels")
    header = kernels / "dots.h"
    header.write_text(header.read_text().replace(*change))
    command = [
        *compiler(f"gcc {M4}"),
        f"-I{tmp_path}",
        f"-I{ROOT}/src",
        f"-I{ROOT}/include",
        "-c",
        "-o",
        tmp_path / "out",
    ]
    assert message in "".join(attempt(*command, source).stderr for source in (header, kernels / "dots.S"))


@pytest.mark.parametrize(("flag", "links_them"), [("", True), ("-DSNUG_NO_SCALAR_KERNELS", False)])
def test_a_loader_can_do_without_the_scalar_kernels(flag: str, links_them: bool, tmp_path: Path) -> None:
    command = compiler(f"gcc -mcpu=cortex-m0plus -O1 {flag}")
    run(*command, f"-I{ROOT}/src", f"-I{ROOT}/include", "-c", ROOT / "src/backends/dispatch.c", "-o", tmp_path / "d.o")
    assert ("snug_scalar_" in run("arm-none-eabi-nm", tmp_path / "d.o")) == links_them
