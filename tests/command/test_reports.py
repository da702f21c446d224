"""snug inspect and snug plan."""

import re

import models
import pytest
from driver import CASES, CNN, refusal, report, snug
from models import Operator, Tensor

MODEL = CNN / "model.tflite"


def test_inspect_describes_a_model() -> None:
    tensors = [Tensor([2, 3], name=b"x"), Tensor([4, 3], values=[1] * 12), Tensor([2, 4]), Tensor([2, 4], name=b"y")]
    operators = [Operator(models.FULLY_CONNECTED, [0, 1, -1], [2]), Operator(models.ADD, [2, 2], [3])]
    model = models.write_model(tensors, operators, [0], [3])
    found = report("inspect", model)
    assert [(t["name"], t["shape"], t["bytes"]) for t in found["inputs"] + found["outputs"]] == [
        ("x", [2, 3], 24),
        ("y", [2, 4], 32),
    ]
    assert [(op["symbol"], op["macs"]) for op in found["operators"]] == [
        ("snug_op_fully_connected", 24),
        ("snug_op_add", 0),
    ]
    assert (found["loads"], found["macs"], found["signatures"][0]["name"]) == (True, 24, "serve")
    assert "    &snug_op_fully_connected,\n    &snug_op_add,\n" in snug("inspect", model)


@pytest.mark.parametrize(
    ("case", "symbol"),
    [
        ("keyword_dscnn_int8", "snug_op_conv_2d_common"),
        ("average_pool_2d_int8_global", "snug_op_average_pool_2d_int8"),  # only the Cortex-M55 needs this
        ("fully_connected_int8_batch_relu", "snug_op_fully_connected_int8"),  # only the Cortex-M4 needs this
        ("conv_2d_int8_int4", "snug_op_conv_2d"),
    ],
)
def test_inspect_names_the_narrowest_operator_for_every_target(case: str, symbol: str) -> None:
    assert symbol in [op["symbol"] for op in report("inspect", CASES / case / "model.tflite")["operators"]]


@pytest.mark.parametrize(
    ("case", "nodes"), [("compressed_listed_layers_int8", 0), ("compressed_decode_layers_int8", 3)]
)
def test_inspect_lists_the_operator_that_compression_needs(case: str, nodes: int) -> None:
    model = CASES / case / "model.tflite"
    found = report("inspect", model)
    assert [op["count"] for op in found["operators"] if op["symbol"] == "snug_op_tflm_decode"] == [nodes]
    assert (found["loads"], found["macs"], found["unsupported"]) == (True, 12 * 162 + 12 * 81 + 540, [])
    assert snug("inspect", model).count("&snug_op_tflm_decode,") == 1


def test_every_unsupported_operator_is_named_at_once() -> None:
    operators = [Operator(models.UNIQUE, [0], [1]), Operator(models.CUSTOM, [1], [2], b"Mine"), Operator(999, [2], [3])]
    model = models.write_model([Tensor([1])] * 4, operators, [0], [3])
    assert report("inspect", model)["unsupported"] == ["UNIQUE", "Mine", "built-in 999"]
    assert "Unsupported operators: UNIQUE, Mine, built-in 999" in snug("inspect", model)
    assert re.search("UNIQUE.*Mine", refusal("plan", model))


def test_inspect_gives_the_reason_for_a_refusal() -> None:
    model = models.write_model(
        [Tensor([2]), Tensor([3]), Tensor([3])], [Operator(models.ADD, [0, 1], [2])], [0, 1], [2]
    )
    found = report("inspect", model)
    assert not found["loads"]
    assert found["refusal"] in refusal("plan", model)


@pytest.mark.parametrize("command", ["inspect", "plan"])
def test_a_signature_is_chosen_by_name(command: str) -> None:
    assert report(command, models.sum_of_two(), "--signature", "serve")
    assert "other" in refusal(command, "model.tflite", "--signature", "other")


@pytest.mark.parametrize("mode", ["load", "compile"])
@pytest.mark.parametrize(
    "target",
    [
        "host",
        "portable",
        "cortex-m0",
        "cortex-m4",
        "cortex-m7",
        "cortex-m33",
        "cortex-m55",
        "rv32",
        "portable32",
        "cortex-m0plus",
        "cortex-m3",
        "cortex-m85",
        "xtensa",
        "esp32",
        "esp32c3",
        "esp32c6",
        "esp32s3",
        "esp32p4",
    ],
)
def test_the_breakdown_adds_up_to_the_arena(target: str, mode: str) -> None:
    words = ("plan", MODEL, "--target", target, "--mode", mode)
    plan = report(*words)
    assert (
        sum(tally["used_bytes"] for tally in plan["categories"].values()) + plan["loading_bytes"] == plan["arena_bytes"]
    )
    assert snug(*words).startswith(f"Arena: {plan['arena_bytes']:,} bytes on {target}")


@pytest.mark.parametrize("mode", ["load", "compile"])
@pytest.mark.parametrize("budget", ["0", "1k"])
def test_a_budget_that_cannot_be_met_names_one_that_can(mode: str, budget: str) -> None:
    words = ("plan", MODEL, "--mode", mode, "--budget")
    least = int(re.findall(r"\d+", refusal(*words, budget))[-1])
    assert report(*words, least)["arena_bytes"] <= least


def test_a_model_may_need_more_memory_than_is_first_offered() -> None:
    model = models.write_model([Tensor([2048, 4096])] * 2, [Operator(models.ADD, [0, 0], [1])], [0], [1])
    assert report("plan", model)["arena_bytes"] > 32 << 20
