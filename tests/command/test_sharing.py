"""snug plan and snug compile with several models, regions and external tensors."""

import re
import subprocess
from pathlib import Path

import pytest
from driver import CASES, CNN, compile_words, refusal, report, snug, write

KEYWORD = CNN / "model.tflite"
RESNET = CASES / "resnet_int8/model.tflite"

FIRMWARE = """
#include "shared.h"
static _Alignas(16) uint8_t fast[SHARED_REGION_TCM_BYTES], slow[SHARED_REGION_RAM_BYTES];
static snug_status start(size_t fast_bytes, size_t slow_bytes, snug_net **net) {
    snug_shared *shared;
    snug_region regions[] = {{fast, fast_bytes}, {slow, slow_bytes}};
    snug_status status = snug_shared_create_regions(regions, 2, NULL, &shared);
    if (!status) status = snug_shared_start(shared, &first_program, NULL, net);
    return status ? status : snug_shared_start(shared, &second_program, NULL, net);
}
int main(void) {
    snug_net *net;
    if (snug_start(&first_program, slow, sizeof slow, &net) != SNUG_ERROR_ARGUMENT) return 1;
    if (start(sizeof fast - 16, sizeof slow, &net) != SNUG_ERROR_ARENA) return 2;
    if (start(sizeof fast, sizeof slow - 16, &net) != SNUG_ERROR_ARENA) return 3;
    return start(sizeof fast, sizeof slow, &net) || snug_invoke(net) ? 4 : 0;
}
"""


@pytest.mark.parametrize("mode", ["load", "compile"])
def test_the_joint_size_is_the_largest_head_and_all_tails(mode: str) -> None:
    flags = ("--mode", mode, "--target", "cortex-m4")
    joint = report("plan", KEYWORD, RESNET, *flags, "--check")
    assert joint["working_bytes"] == max(model["working_bytes"] for model in joint["models"])
    assert joint["persistent_bytes"] == sum(model["persistent_bytes"] for model in joint["models"]) + 48
    assert joint["arena_bytes"] == joint["working_bytes"] + joint["persistent_bytes"]
    assert joint["arena_bytes"] < sum(report("plan", model, *flags)["arena_bytes"] for model in (KEYWORD, RESNET))
    assert report("plan", RESNET, KEYWORD, *flags)["arena_bytes"] == joint["arena_bytes"]


def test_compiled_models_start_in_exactly_the_headers_sizes() -> None:
    snug(*compile_words(KEYWORD, "first"), RESNET, "--name", "second", "--region", "tcm=2k", "--region", "ram=1m")
    files = [write("main.c", FIRMWARE), *Path("gen").rglob("*.c")]
    subprocess.run(["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-Igen", *files, "-lm", "-o", "main"], check=True)
    subprocess.run(["./main"], check=True)


def test_sharing_is_shipped_only_when_asked() -> None:
    snug(*compile_words(KEYWORD))
    assert not Path("gen/snug/buffers").exists()
    snug(*compile_words(KEYWORD), "--shared", "--shared-name", "all")
    assert Path("gen/snug/sharing/request.c").exists()
    size = report("plan", KEYWORD, "--shared", "--mode", "compile", "--target", "portable")["arena_bytes"]
    assert f"#define ALL_ARENA_BYTES {size}\n" in Path("gen/all.h").read_text()


def test_an_external_tensor_leaves_only_its_own_models_head() -> None:
    plain = report("plan", RESNET, RESNET, "--keep-inputs")["models"]
    external = report("plan", RESNET, RESNET, "--keep-inputs", "--external", "1:in0")["models"]
    assert external[1]["head_bytes"] < external[0]["head_bytes"] == plain[0]["head_bytes"]


def test_the_report_and_the_map_show_each_region() -> None:
    flags = ("--optimize", "speed", "--mode", "compile", "--region", "tcm=5k", "--region", "psram=2m", "--check")
    fast, slow = report("plan", KEYWORD, *flags)["regions"]
    assert 0 < fast["used_bytes"] <= fast["bytes"] == 5120
    assert f"Region psram: {slow['used_bytes']:,} of 2,097,152 bytes" in snug(
        "plan", KEYWORD, *flags, "--html", "map.html"
    )
    assert re.findall(r">(\w+): [\d,]+ bytes</text>", Path("map.html").read_text()) == ["tcm", "psram"]


def test_the_last_region_holds_the_tails_unless_they_are_split_off() -> None:
    working = report("plan", KEYWORD, "--shared")["working_bytes"]
    assert "the last region, ram, has" in refusal("plan", KEYWORD, "--region", f"ram={working}")
    assert report("plan", KEYWORD, "--region", f"ram={working}", "--split")["regions"][0]["used_bytes"] == working


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        ("--region tcm", "such as tcm=32k"),
        ("--region a*/=1k", "C identifier"),
        ("--region a=1m --region A=1m", "named twice"),
        ("--region a=1m --region b=1m --region c=1m --region d=1m --region e=1m", "at most 4"),
        ("--external 1:in0", "--external"),
        ("--external in32", "--external"),
        ("--external out1", "output 1 cannot be external"),
        ("--external in0 --stream-input", "streamed"),
        ("--external in0 --offline-plan", "own plan"),
        ("--name other", "one for each model"),
        ("--shared-name NET", "already names"),
    ],
)
def test_bad_flags_are_named(flags: str, text: str) -> None:
    assert text in refusal(*compile_words(KEYWORD), *flags.split())
