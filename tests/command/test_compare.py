"""snug run --dump and snug compare."""

import json
from pathlib import Path

import models
import numpy as np
from driver import CNN, attempt, refusal, report, snug, write


def dump_chain(folder: str, offset: float = 1) -> str:
    snug("run", models.chain(offset), "--input", write("x.txt", "1 2 3"), "--dump", folder)
    return folder


def test_a_dump_holds_every_tensor_in_the_order_made() -> None:
    tensors = json.loads(Path(dump_chain("a/b"), "tensors.json").read_text())["tensors"]
    assert [(t["index"], t["operator_index"], t["output"]) for t in tensors] == [
        (0, None, None),
        (4, 0, None),
        (2, 1, None),
        (3, 2, 0),
    ]
    assert [np.load(Path("a/b", t["file"])).tolist() for t in tensors] == [[1, 2, 3], [2, 4, 6], [3, 5, 7], [6, 10, 14]]


def test_two_dumps_part_at_the_first_layer_that_differs() -> None:
    assert "No difference in 4 of the dump's 4 tensors" in snug("compare", dump_chain("a"), dump_chain("b"))
    message = refusal("compare", "a", dump_chain("b", 1.5))
    assert "operator 1 ADD, tensor 2 'tensor': 3 of 3 differ, by up to 0.5; value 0 is 3, expected 3.5" in message
    found = json.loads(attempt("compare", "a", "b", "--json").stdout)
    assert (found["agree"], found["first"]["index"]) == (False, 2)
    assert [row["largest_difference"] for row in found["tensors"]] == [0, 0, 0.5, 1]
    assert report("compare", "a", "b", "--tolerance", 0.1)["agree"]


def test_a_folder_from_another_runtime_is_matched_by_index() -> None:
    Path("desktop").mkdir()
    assert "found none" in refusal("compare", dump_chain("a"), "desktop")
    np.save("desktop/4.npy", np.array([2, 4, 6.000001]))
    assert "No difference in 1 of" in snug("compare", "a", "desktop")
    np.save("desktop/002_sum.npy", np.array([3, np.nan, 7]))
    assert "tensor 2 'tensor': 1 of 3 differ, by up to inf" in refusal("compare", "a", "desktop")
    np.save("desktop/2.npy", np.zeros(3))
    assert "are tensor 2" in refusal("compare", "a", "desktop")


def test_expected_outputs_are_compared_in_steps() -> None:
    snug("run", CNN / "model.tflite", "--input", CNN / "in0.bin", "--dump", "d")
    assert report("compare", "d", CNN) == report("compare", "d", CNN / "out0.bin")
    expected = bytearray((CNN / "out0.bin").read_bytes())
    expected[5] ^= 1
    assert "by up to 1 step; value 5 is" in refusal("compare", "d", write("y.bin", bytes(expected)))
    assert f"expected {len(expected)} values" in refusal("compare", "d", write("y.bin", "ab"))
    assert "1 file of outputs, but got 2" in refusal("compare", "d", "y.bin", "y.bin")


def test_real_values_are_compared_with_dequantized_ones() -> None:
    snug("run", models.identity([2], "int8", 0.5, 3), "--input", write("x.txt", "1.1 -2"), "--dump", "d")
    assert report("compare", "d", "x.txt")["agree"]
    assert "value 0 is 1, expected 1.4" in refusal("compare", "d", write("y.txt", "1.4 -2"))


def test_expected_values_in_another_layout_are_named_as_such() -> None:
    snug("run", models.identity([2, 3]), "--input", write("x.json", "[[1, 2, 3], [4, 5, 6]]"), "--dump", "d")
    assert report("compare", "d", "x.json")["agree"]
    assert "expected the shape [2, 3]" in refusal("compare", "d", write("y.json", "[[1, 4], [2, 5], [3, 6]]"))


def test_a_damaged_dump_is_refused() -> None:
    assert "expected a folder that snug run --dump wrote" in refusal("compare", "none", dump_chain("a"))
    listing = Path("a/tensors.json").read_text()
    for text, cause in (
        ("{", "line 1"),
        ("[]", "expected a list"),
        (listing.replace("0_tensor", "../x"), "in the dump's folder"),
    ):
        write("a/tensors.json", text)
        assert cause in refusal("compare", "a", "a")
