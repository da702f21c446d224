"""Whatever the compiler and its flags, fixtures give their exact integers, while interrupts arrive in mid-kernel."""

import functools
import re
from collections.abc import Callable
from pathlib import Path

import pytest
from building import FIXTURES, run, run_firmware, write_compiled_trials, write_loaded_trials

M4 = "-mcpu=cortex-m4 -mfloat-abi=hard"
M55 = "-mcpu=cortex-m55 -mfloat-abi=hard"

COMPILED = [
    ("cortex-m4", f"gcc {M4} -Os -fsigned-char -fno-short-enums -fsingle-precision-constant"),
    ("cortex-m4", "gcc -mcpu=cortex-m4 -mfloat-abi=soft -O3 -flto"),
    ("cortex-m4", "clang -mcpu=cortex-m7 -mfloat-abi=hard -O2 -mbranch-protection=bti -Wno-branch-protection"),
    ("cortex-m4", f"gcc {M4} -O0 -fno-omit-frame-pointer -std=c11"),
    ("cortex-m0", f"gcc {M4} -O1 -mpure-code -mno-unaligned-access -DTRAPS_UNALIGNED"),
    ("cortex-m0", "clang -mcpu=cortex-m0plus -mfloat-abi=soft -Os -ffixed-r9 -DTRAPS_UNALIGNED"),
    ("cortex-m55", f"gcc {M55} -Ofast"),
    ("cortex-m55", "gcc -mcpu=cortex-m55+nomve.fp -mfloat-abi=softfp -Os -flto"),
    ("cortex-m55", f"clang {M55} -Os -mbranch-protection=standard"),
]

# Functions that C libraries do not round alike.
INEXACT = [
    name + suffix for name in ("exp", "expm1", "log", "pow", "tanh", "erfc", "sin", "cos") for suffix in ("", "f")
]


@pytest.fixture(scope="module")
def compiled_trials(tmp_path_factory: pytest.TempPathFactory) -> Callable[[str], Path]:
    @functools.cache
    def for_target(target: str) -> Path:
        return write_compiled_trials(target, tmp_path_factory.mktemp(target))

    return for_target


@pytest.mark.parametrize(("target", "build"), COMPILED)
def test_compiled(target: str, build: str, compiled_trials: Callable[[str], Path], tmp_path: Path) -> None:
    objects = run_firmware(build, compiled_trials(target), tmp_path)
    # A fused multiply-add changes so few results that the fixtures could miss it.
    portable = [path for source, path in objects.items() if "backends" not in source.parts]
    assert not re.findall(r"\tvfn?m[as]\S*", run("arm-none-eabi-objdump", "-d", *portable))


@pytest.mark.parametrize(("target", "build"), [("cortex-m55", f"gcc {M55} -O3"), ("cortex-m4", f"clang {M4} -Os")])
def test_loaded(target: str, build: str, tmp_path: Path) -> None:
    run_firmware(f"{build} -DLOADED", write_loaded_trials(target, FIXTURES, tmp_path), tmp_path)


def test_loaded_with_r9_reserved_and_no_inexact_function(tmp_path: Path) -> None:
    """It falls back on the portable kernels, whose arenas these are. Calling one of the functions is a fault."""
    integer = [fixture for fixture in FIXTURES if re.search(r"int(8|16)", fixture.name) and "float" not in fixture.name]
    folder = write_loaded_trials("portable32", integer, tmp_path)
    run_firmware(
        f"gcc {M4} -Og -ffixed-r9 -DLOADED", folder, tmp_path, *(f"-Wl,--defsym={name}=abort" for name in INEXACT)
    )
