"""snug compile: the folder that it writes builds, and gives the model's results."""

import re
import subprocess
from pathlib import Path

import models
import numpy as np
import pytest
from driver import CASES, CNN, build_and_run, compile_words, refusal, report, snapshot, snug, write


@pytest.mark.parametrize("flags", ["--target host", "--target portable --optimize speed"])
def test_a_compiled_model_gives_the_expected_bytes(flags: str) -> None:
    snug(*compile_words(CNN / "model.tflite"), *flags.split())
    assert build_and_run((CNN / "in0.bin").read_bytes()) == (CNN / "out0.bin").read_bytes()
    size = report("plan", CNN / "model.tflite", "--mode", "compile", *flags.split())["arena_bytes"]
    assert f"#define NET_ARENA_BYTES {size}\n" in Path("gen/net.h").read_text()


@pytest.mark.parametrize("name", ["compressed_listed_layers_int8", "compressed_decode_streams_int8"])
def test_a_compressed_model_brings_only_the_decoders_that_it_uses(name: str) -> None:
    case = CASES / name
    snug(*compile_words(case / "model.tflite"))
    assert build_and_run((case / "in0.bin").read_bytes()) == (case / "out0.bin").read_bytes()
    assert any(Path("gen").rglob("streams.c")) == ("streams" in name)


def test_a_model_compiled_for_avx2_does_not_start_without_it() -> None:
    snug(*compile_words(CNN / "model.tflite"), "--target", "host")
    if "AVX2" not in Path("gen/net.c").read_text():
        pytest.skip("this machine has no AVX2")
    probe = next(Path("gen").rglob("processor.c"))
    probe.write_text("#define __builtin_cpu_supports(feature) 0\n" + probe.read_text())
    with pytest.raises(subprocess.CalledProcessError) as failure:
        build_and_run(b"")
    assert (failure.value.cmd, failure.value.returncode) == (["./filter"], 1)


def test_models_share_a_folder_and_bring_only_their_kernels() -> None:
    snug(*compile_words(models.chain()))
    before = {path: path.stat().st_mtime_ns for path in Path("gen").rglob("*.[ch]")}
    assert not [path for path in before if "conv." in path.name or "flow" in path.name]
    snug(*compile_words(CNN / "model.tflite", "other"))
    assert {path: path.stat().st_mtime_ns for path in before} == before
    assert build_and_run(np.array([1, 2, 3], "float32").tobytes()) == np.array([6, 10, 14], "float32").tobytes()


def test_a_model_without_steps_builds() -> None:
    snug(*compile_words(models.identity([4], "uint8")))
    assert build_and_run(b"abcd") == b"abcd"


def test_the_header_serves_cpp() -> None:
    snug(*compile_words(models.chain()))
    write("user.cc", '#include "net.h"\nconst snug_program *get() { return &net_program; }\n')
    subprocess.run(["c++", "-Wall", "-Wextra", "-pedantic", "-Werror", "-Igen", "-c", "user.cc"], check=True)
    assert b"net_program" in Path("user.o").read_bytes()


def test_the_output_is_the_same_every_time_and_lists_its_steps() -> None:
    snug(*compile_words(models.chain()))
    first = snapshot()
    snug(*compile_words(Path("model.tflite").resolve()))
    assert snapshot() == first
    assert re.findall(r"operator (\d) ADD", Path("gen/net.c").read_text()) == ["0", "1", "2"]
    assert "Output 0: 'tensor' float32 [3]" in Path("gen/net.h").read_text()


def test_building_for_another_target_says_so() -> None:
    snug(*compile_words(models.chain()), "--target", "cortex-m55")
    done = subprocess.run(["cc", "-Igen", "-fsyntax-only", "gen/net.c"], capture_output=True, text=True, check=False)
    assert done.returncode
    assert "compiled for cortex-m55" in done.stderr


@pytest.mark.parametrize("name", ["1st", "a-b", "../up", "a b", "é", "snug", "string", "Math"])
def test_a_name_must_be_safe_in_c(name: str) -> None:
    assert "--name" in refusal(*compile_words(models.chain(), name))


def test_a_failure_leaves_no_trace() -> None:
    words = compile_words(CNN / "model.tflite")
    assert "File too large" in refusal(*words, "--out", "deep/new/folder", file_limit=4000)
    assert "cannot make the folder file" in refusal(*words, "--out", write("file", "") / "gen")
    snug(*compile_words(models.chain()))
    assert "File too large" in refusal(*words, file_limit=4000)
    Path("gen/late.c").mkdir()
    assert "it is a folder" in refusal(*compile_words(CNN / "model.tflite", "late"))


RUNNING_TOTAL = """
#include <snug/kernel.h>
static snug_status prepare(snug_context *context) {
    snug_context_set_data(context, snug_context_persistent(context, 32));
    return SNUG_OK;
}
static snug_status invoke(snug_context *context) {
    float *total = snug_context_data(context);
    *total += *(float *)snug_context_input(context, 0).data;
    *(float *)snug_context_output(context, 0).data = *total;
    return SNUG_OK;
}
const snug_custom_operator running_total = {.name = "Total", .prepare = prepare, .invoke = invoke};
"""


def total_model() -> Path:
    operators = [models.Operator(models.CUSTOM, [i], [i + 1], b"Total") for i in range(2)]
    return models.write_model([models.Tensor([1])] * 3, operators, [0], [2])


@pytest.mark.parametrize("flags", ["", "--section .weights"])
def test_a_custom_operator_is_linked_by_its_symbol(flags: str) -> None:
    snug(*compile_words(total_model()), "--custom", "Total=running_total,32", *flags.split())
    totals = build_and_run(np.array([1, 2, 3], "float32").tobytes(), write("total.c", RUNNING_TOTAL))
    assert np.frombuffer(totals, "float32").tolist() == [1, 4, 10]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("Total", "expected NAME=SYMBOL"),
        ("Total=a;b", "C identifier"),
        ("Total=t,x", "expected a size"),
        ("Total=t,1,2,3,4", "at most three"),
        ("Other=t", "Total"),
    ],
)
def test_a_wrong_custom_operator_is_refused(value: str, cause: str) -> None:
    assert cause in refusal(*compile_words(total_model()), "--custom", value)


def test_the_header_describes_inputs_and_outputs_as_the_net_does() -> None:
    snug(*compile_words(CNN / "model.tflite"))
    checks = """
#include "net.h"
#include <string.h>
#define SAME(tensor, P) \\
    (tensor.type == P##_TYPE && tensor.bytes == P##_BYTES && tensor.rank == P##_RANK && tensor.scale == P##_SCALE && \\
     tensor.zero_point == P##_ZERO_POINT && !memcmp(tensor.dims, (int32_t[])P##_SHAPE, 4 * P##_RANK))
int main(void) {
    static _Alignas(16) uint8_t arena[NET_ARENA_BYTES];
    snug_net *net;
    return snug_start(&net_program, arena, sizeof arena, &net) || !SAME(snug_input(net, 0), NET_INPUT_0) ||
           !SAME(snug_output(net, 0), NET_OUTPUT_0);
}
"""
    subprocess.run(["cc", "-Igen", write("main.c", checks), *Path("gen").rglob("*.c"), "-lm"], check=True)
    subprocess.run(["./a.out"], check=True)


def test_a_scalar_has_macros_too() -> None:
    snug(*compile_words(models.identity([], "float32")))
    assert dict(re.findall(r"#define NET_INPUT_0_(\w+) (.*)", Path("gen/net.h").read_text())) == {
        "TYPE": "SNUG_FLOAT32",
        "BYTES": "4",
        "RANK": "0",
        "SHAPE": "{1}",
        "SCALE": "0.00000000e+00f",
        "ZERO_POINT": "(0)",
    }


def test_a_section_takes_the_weights_and_leaves_the_steps() -> None:
    snug(*compile_words(CNN / "model.tflite"), "--section", ".weights")
    assert build_and_run((CNN / "in0.bin").read_bytes()) == (CNN / "out0.bin").read_bytes()
    symbols = subprocess.run(["objdump", "-t", "filter"], capture_output=True, text=True, check=True).stdout
    found = {name: (section, int(size, 16)) for section, size, name in re.findall(r"(\S+)\t(\w+) +net_(\w+)", symbols)}
    assert (found["weights"][0], found["tables"][0]) == (".weights", ".rodata")
    assert found["weights"][1] > found["tables"][1]


def test_a_section_keeps_a_sliding_window_whole() -> None:
    frames = (CNN / "in0.bin").read_bytes()
    snug(*compile_words(CNN / "model.tflite"), "--hop", 2, "--optimize", "speed", "--section", ".weights")
    assert "snug_run_part" in Path("gen/net.c").read_text()
    hops = write("in.bin", frames[: 30 * int(re.findall(r"INPUT_0_BYTES (\d+)", Path("gen/net.h").read_text())[0])])
    snug("run", CNN / "model.tflite", "--hop", 2, "--input", hops, "--output", "out.bin")
    assert build_and_run(hops.read_bytes()) == Path("out.bin").read_bytes()


def test_a_section_changes_no_result() -> None:
    """One program holds a spread of the cases, each compiled both ways."""
    pairs = []
    for number, case in enumerate(sorted(CASES.glob("*/out0.bin"))[::12]):
        snug(*compile_words(case.with_name("model.tflite"), f"whole{number}"), "--effort", "0")
        snug(*compile_words(case.with_name("model.tflite"), f"apart{number}"), "--effort", "0", "--section", ".weights")
        pairs.append(f"PAIR(whole{number}_program, apart{number}_program)\n")
    write("gen/pairs.inc", "".join(pairs))
    sources = [Path(__file__).with_name("pairs.c"), *Path("gen").rglob("*.c")]
    subprocess.run(["cc", "-Igen", *sources, "-lm", "-o", "pairs"], check=True)
    assert subprocess.run(["./pairs"], capture_output=True, text=True, check=True).stdout == f"{len(pairs)} agree\n"


def test_a_section_name_cannot_be_code() -> None:
    assert "expected a section's name" in refusal(*compile_words(models.chain()), "--section", 'a")))')
