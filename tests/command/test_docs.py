"""The C in the README and the manual builds, and the README's does what it says."""

import re
import subprocess
from pathlib import Path

import numpy as np
from driver import ROOT, received, snug, write

DIGITS = ROOT / "examples/digits/digits.tflite"
FLAGS = ["-std=c11", "-Wall", "-Wextra", "-Wconversion", "-Werror"]
CALLER = """
#include <stdio.h>
int main(void) {
    static int8_t pixels[32 * 32];
    return fread(pixels, sizeof pixels, 1, stdin) != 1 || fwrite(classify(pixels), 10, 1, stdout) != 1;
}
"""


def examples(page: str) -> list[str]:
    found = re.findall(r"```c\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert found
    return found


def test_the_readme_example_classifies(tmp_path: Path) -> None:
    snug("compile", DIGITS, "--target", "portable", "--name", "digits", "--out", "gen")
    source = write("main.c", examples("README.md")[0] + CALLER)
    subprocess.run(["cc", *FLAGS, "-Igen", source, *tmp_path.glob("gen/**/*.[cS]"), "-lm", "-o", "digits"], check=True)
    pixels = np.random.default_rng(1).bytes(32 * 32)
    scores = subprocess.run(["./digits"], input=pixels, capture_output=True, check=True).stdout
    assert np.frombuffer(scores, "int8").tolist() == received(DIGITS, write("pixels.bin", pixels))


def test_the_api_examples_compile() -> None:
    for example in examples("docs/api.md") + examples("docs/cameras.md") + examples("docs/sliding-windows.md"):
        subprocess.run(["cc", *FLAGS, f"-I{ROOT}/include", "-c", write("example.c", example)], check=True)


def test_the_example_rewrite_compiles_once_it_has_its_row() -> None:
    table = (ROOT / "src/builder/rules.h").read_text()
    Path("builder").mkdir()
    write("builder/rules.h", table.replace("#define SNUG_RULES(X)", "#define SNUG_RULES(X) X(double_negation)"))
    source = write("rule.c", examples("docs/rewrites.md")[0])
    subprocess.run(["cc", *FLAGS, "-I.", f"-I{ROOT}/src", f"-I{ROOT}/include", "-c", source], check=True)
