"""--hop: input 0 is the newest steps of a window. tests/unit/hop_test.c holds many more models to whole windows."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from driver import CASES, CNN, build_and_run, compile_words, received, refusal, report, snug, write
from models import chain, identity

MODEL = CNN / "model.tflite"
SPEED = ("--optimize", "speed")
M4 = ("--target", "cortex-m4", "--mode", "compile")


def hops_and_windows(hop: int) -> tuple[Path, Path]:
    """The same signal as hops, and as the whole windows that they make."""
    window = report("inspect", MODEL)["inputs"][0]
    steps, step_values = window["shape"][1], int(np.prod(window["shape"][2:]))
    signal = np.random.default_rng(hop).integers(-128, 128, (2 * steps // hop * hop, step_values), np.int8)
    padded = np.concatenate([np.full((steps, step_values), window["zero_point"], np.int8), signal])
    windows = np.stack([padded[end : end + steps] for end in range(hop, len(signal) + 1, hop)])
    return write("hops.bin", signal.tobytes()), write("windows.bin", windows.tobytes())


def plan(*flags: object, model: Path = MODEL) -> Any:
    return report("plan", model, *M4, "--check", *flags)


@pytest.mark.parametrize("flags", [(), SPEED, ("--budget", "12k"), ("--keep-tensors",), ("--dump", "dump")])
@pytest.mark.parametrize("hop", [2, 3])
def test_run_gives_what_whole_windows_give(hop: int, flags: tuple[str, ...]) -> None:
    hops, windows = hops_and_windows(hop)
    assert received(MODEL, hops, "--hop", hop, *flags) == received(MODEL, windows)


def test_so_does_compiled_code() -> None:
    hops, windows = hops_and_windows(2)
    assert re.search(r"reuses [1-9]\d%", snug(*compile_words(MODEL), "--hop", 2, *SPEED))
    assert np.frombuffer(build_and_run(hops.read_bytes()), "int8").tolist() == received(MODEL, windows)


def test_code_without_a_hop_carries_none_of_it() -> None:
    snug(*compile_words(MODEL))
    assert not list(Path("gen").rglob("hop.*"))


def test_the_window_starts_as_real_zeros() -> None:
    model = identity([1, 3, 2], "int8", 0.5, -7)
    assert received(model, write("x.bin", bytes([1, 2, 3, 4])), "--hop", 1) == [
        -7,
        -7,
        -7,
        -7,
        1,
        2,
        -7,
        -7,
        1,
        2,
        3,
        4,
    ]


def test_plan_says_what_is_reused_and_what_it_costs() -> None:
    found, whole = plan("--hop", 2, *SPEED), plan(*SPEED)
    hop = found["hop"]
    assert hop["for_speed"] == {"macs": hop["macs"], "arena_bytes": found["arena_bytes"]}
    assert hop["whole_window"] == {"macs": hop["macs"] + hop["reused_macs"], "arena_bytes": whole["arena_bytes"]}
    assert hop["whole_window"]["macs"] == report("inspect", MODEL)["macs"]
    assert hop["reused_macs"] > hop["whole_window"]["macs"] // 3
    assert hop["kept_bytes"] == found["tail_bytes"] - whole["tail_bytes"]
    assert hop["for_ram"]["arena_bytes"] == plan("--hop", 2)["arena_bytes"] < found["arena_bytes"]
    assert "better_hops" not in found
    assert "hop" not in whole


def test_plan_names_the_hops_that_suit_the_strides() -> None:
    found = plan("--hop", 3, *SPEED)
    assert found["hop"]["reused_macs"] == 0
    assert found["better_hops"] == {str(hop): plan("--hop", hop)["hop"]["for_speed"] for hop in (2, 4)}
    assert "better suited by --hop 2 or 4" in snug("plan", MODEL, "--hop", 3)


def test_a_larger_budget_buys_more_reuse() -> None:
    ends = plan("--hop", 2)["hop"]
    least, fast = ends["for_ram"]["arena_bytes"], ends["for_speed"]["arena_bytes"]
    budgets = [least, (least + fast) // 2, 2 * fast]
    plans = [plan("--hop", 2, "--budget", budget) for budget in budgets]
    assert all(each["arena_bytes"] <= budget for each, budget in zip(plans, budgets, strict=True))
    assert plans[0]["hop"]["macs"] > plans[1]["hop"]["macs"] > plans[2]["hop"]["macs"]
    assert plan("--hop", 2, "--budget", fast)["hop"]["macs"] <= ends["for_speed"]["macs"]
    assert f"the least that can be met is {least}" in refusal("plan", MODEL, *M4, "--hop", 2, "--budget", least - 16)


def test_a_dilated_network_and_integer_edges_are_followed() -> None:
    for name, flags in (("dilated_tcn_int8", ()), ("float_ends_int8", ("--integer-io",))):
        hop = plan("--hop", 1, *SPEED, *flags, model=CASES / name / "model.tflite")["hop"]
        assert hop["reused_macs"] > hop["whole_window"]["macs"] // 4


def test_shared_arenas_and_maps_take_a_hop() -> None:
    regions = ("--region", "a=1k", "--region", "b=1k", "--region", "c=1m")
    assert plan("--hop", 2, *SPEED, *regions, "--external", "in0", "--external", "out0")["working_bytes"]
    snug("plan", MODEL, "--hop", 2, *SPEED, "--html", "map.html")
    assert Path("map.html").stat().st_size


def test_bench_counts_the_products_of_one_hop() -> None:
    layers = report("bench", MODEL, "--hop", 2, *SPEED)["layers"]
    assert sum(layer["macs"] for layer in layers) == report("plan", MODEL, "--hop", 2, *SPEED)["hop"]["macs"]
    assert layers[-1]["name"] == "sliding window"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--hop", "0"), "--hop: expected a whole number from 1"),
        (("--hop", "1.5"), "--hop: expected a whole number from 1"),
        (("--hop", "4"), "must be from 1 to 3, the length of input 0's time axis"),
        (("--hop", "1", "--stream-input"), "cannot be combined with a streamed input"),
        (("--hop", "1", "--offline-plan"), "cannot be combined with the model's own plan"),
    ],
)
def test_a_bad_hop_is_refused(flags: tuple[str, ...], cause: str) -> None:
    assert cause in refusal("plan", chain(), *flags)
