"""--integer-io: the inputs and outputs are the tensors inside the edge conversions."""

import json
from pathlib import Path

import numpy as np
import pytest
from driver import CNN, build_and_run, compile_words, received, refusal, report, snug, write
from models import ADD, DEQUANTIZE, NEG, QUANTIZE, Operator, Tensor, chain, write_model

FLAG = "--integer-io"
STORED = np.array([-20, 0, 3, 50], "int8")
DOUBLED = [-42, -2, 4, 98]


def inner(name: bytes, shape: tuple[int, ...] = (4,)) -> Tensor:
    return Tensor(shape, "int8", 0.5, 2, name)


def doubling(edge: Tensor | None = None, size: int = 4) -> Path:
    edge = edge or Tensor([size])
    last = DEQUANTIZE if edge.dtype == "float32" else QUANTIZE
    operators = [Operator(QUANTIZE, [0], [1]), Operator(ADD, [1, 1], [2]), Operator(last, [2], [3])]
    return write_model([edge, inner(b"x", (size,)), inner(b"y", (size,)), edge], operators, [0], [3])


def edges(model: Path, *files: Path) -> list[tuple[int, str]]:
    found = report("run", model, FLAG, *(f"--input={file}" for file in files))
    return [(tensor["index"], tensor["type"]) for tensor in found["inputs"] + found["outputs"]]


@pytest.mark.parametrize(
    "flags", [(), ("--keep-tensors",), ("--stream-input", "--stream-output"), ("--optimize", "speed")]
)
@pytest.mark.parametrize("edge", [Tensor([4]), Tensor([4], "uint8", 0.5, 130)])
def test_the_integers_inside_go_in_and_come_out(edge: Tensor, flags: tuple[str, ...]) -> None:
    assert received(doubling(edge), write("x.bin", STORED.tobytes()), FLAG, *flags) == DOUBLED


def test_real_values_are_those_of_the_float_edges() -> None:
    model, file = doubling(), write("x.csv", "0.3,-7.7,12.25,100")
    results = [report("run", model, "--input", file, *flags)["outputs"][0]["frames"][0] for flags in ((), (FLAG,))]
    assert results[0]["values"] == results[1]["values"]


def test_the_arena_holds_no_floats() -> None:
    words = ("plan", doubling(size=4000), "--target", "cortex-m4", "--mode", "compile", "--check")
    assert report(*words, FLAG)["arena_bytes"] < 4200 < 16000 < report(*words)["arena_bytes"]
    assert "Input 0: 'x' int8 [4000], 4,000 bytes, scale 0.5, zero point 2" in snug(*words, FLAG)


def test_compiled_code_has_no_conversions() -> None:
    assert "Output 0: 'y' int8 [4]" in snug(*compile_words(doubling()), FLAG)
    assert "quantize" not in Path("gen/net.c").read_text().lower().replace("quantized", "")
    assert np.frombuffer(build_and_run(STORED.tobytes()), "int8").tolist() == DOUBLED


def test_a_hop_slides_the_integers_from_real_zeros() -> None:
    got = received(doubling(), write("x.bin", STORED.tobytes()), FLAG, "--hop", 2)
    assert got == [2, 2, *DOUBLED[:2], *DOUBLED]


def test_bench_keeps_the_operators_positions() -> None:
    assert [(layer["operator"], layer["name"]) for layer in report("bench", doubling(), FLAG)["layers"]] == [(1, "ADD")]


def test_a_dump_starts_and_ends_at_the_new_edges() -> None:
    snug("run", doubling(), FLAG, "--input", write("x.bin", STORED.tobytes()), "--dump", "dump")
    listed = json.loads(Path("dump/tensors.json").read_text())["tensors"]
    assert [(each["name"], each["operator"], each["output"]) for each in listed] == [("x", None, None), ("y", "ADD", 0)]


def test_an_edge_that_is_needed_as_float_stays() -> None:
    """Input 0 is also negated, input 1 is not; output 0 is also negated, which gives output 1."""
    tensors = [Tensor([4]), Tensor([4]), inner(b"a"), inner(b"b"), inner(b"sum"), *[Tensor([4])] * 3]
    operators = [
        Operator(QUANTIZE, [0], [2]),
        Operator(NEG, [0], [7]),
        Operator(QUANTIZE, [1], [3]),
        Operator(ADD, [2, 3], [4]),
        Operator(DEQUANTIZE, [4], [5]),
        Operator(NEG, [5], [6]),
    ]
    model, file = write_model(tensors, operators, [0, 1], [5, 6, 7]), write("x.csv", "0.5,1,2,3")
    assert edges(model, file, file) == [(0, "float32"), (3, "int8"), (4, "int8"), (6, "float32"), (7, "float32")]
    outputs = report("run", model, FLAG, "--input", file, "--input", file)["outputs"]
    assert [each["frames"][0]["values"][0] for each in outputs] == [1, -1, -0.5]


def test_a_placeholder_shape_inside_takes_the_inputs() -> None:
    tensors = [Tensor([4]), inner(b"x", ()), Tensor([4])]
    model = write_model(tensors, [Operator(QUANTIZE, [0], [1]), Operator(DEQUANTIZE, [1], [2])], [0], [2])
    assert received(model, write("x.bin", STORED.tobytes()), FLAG) == STORED.tolist()


def test_an_integer_model_is_unchanged_and_a_float_one_refused() -> None:
    assert received(CNN / "model.tflite", CNN / "in0.bin", FLAG) == received(CNN / "model.tflite", CNN / "in0.bin")
    assert "input 0 is float32 and is not read by one QUANTIZE alone" in refusal("plan", chain(), FLAG)
