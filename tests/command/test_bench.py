"""snug bench, on the host and on emulated boards."""

import re
import shutil
import subprocess
from pathlib import Path

import models
import pytest
from driver import CNN, SNUG, refusal, report, snug, write
from models import Operator, Tensor


def test_bench_on_the_host_times_every_layer() -> None:
    result = report("bench", CNN / "model.tflite")
    assert [layer["operator"] for layer in result["layers"]] == list(range(9))
    assert result["nanoseconds"] > 0
    assert result["arena_bytes"] == report("plan", CNN / "model.tflite")["arena_bytes"]


def test_bench_on_a_board_counts_instructions_and_estimates_cycles() -> None:
    result = report("bench", CNN / "model.tflite", "--target", "cortex-m4", "--mhz", 64)
    plan = report("plan", CNN / "model.tflite", "--target", "cortex-m4", "--mode", "compile")
    assert result["ram_bytes"] - result["stack_bytes"] == plan["arena_bytes"]
    assert result["flash_bytes"] > plan["program_bytes"]
    assert 0.9 < sum(layer["instructions"] for layer in result["layers"]) / result["instructions"] < 1.1
    assert 0.9 < sum(layer["cycles"] for layer in result["layers"]) / result["cycles"] < 1.1
    for measured in (result, *result["layers"]):
        assert 1 < measured["cycles"] / measured["instructions"] < 2
        assert measured["milliseconds"] == pytest.approx(measured["cycles"] / 64000)
    assert {name for layer in result["layers"] for name in layer["kernels"]} == set(plan["kernels"])
    assert not any("untuned_because" in layer for layer in result["layers"] if layer["macs"])


def test_bench_gives_instructions_when_qemu_refuses_the_plugin(monkeypatch: pytest.MonkeyPatch) -> None:
    refuse = 'case "$*" in *-plugin*) echo no plugins; exit 1;; esac'
    write("qemu-system-arm", f'#!/bin/sh\n{refuse}\nexec {shutil.which("qemu-system-arm")} "$@"\n').chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=":")
    text = snug("bench", models.chain(), "--target", "cortex-m4", "--mhz", 64)
    assert re.search(r"One invoke on cortex-m4: [\d,]+ instructions\n", text)
    assert "this QEMU refused the plugin" in text


def test_bench_says_why_a_layer_is_not_tuned() -> None:
    tensors = [Tensor(shape, "uint8", 0.5, 128) for shape in ([1, 8], [4, 8], [1, 4])]
    tensors[1].values = range(32)
    model = models.write_model(tensors, [Operator(models.FULLY_CONNECTED, [0, 1], [2])], [0], [2])
    text = snug("bench", model, "--target", "cortex-m55")
    assert "operator 0 (FULLY_CONNECTED): it is uint8" in text
    assert "Cycles are estimates for a cortex-m55" in text


def test_milliseconds_need_a_core_with_cycles() -> None:
    assert "not for rv32" in refusal("bench", models.chain(), "--target", "rv32", "--mhz", 160)
    assert "megahertz" in refusal("bench", models.chain(), "--target", "cortex-m4", "--mhz", 0)


def test_bench_says_which_tool_to_install() -> None:
    words = [str(SNUG), "bench", str(CNN / "model.tflite"), "--target", "cortex-m4"]
    done = subprocess.run(words, env={"PATH": "/nowhere"}, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "install gcc-arm-none-eabi" in done.stderr
