"""snug run: frames, arenas, results and output files."""

import json
from pathlib import Path

import models
import numpy as np
import pytest
from driver import CNN, attempt, received, refusal, report, snug, write
from models import Operator, Tensor

RUN_CNN = ("run", CNN / "model.tflite", "--input", CNN / "in0.bin", "--output", "out.bin")


@pytest.mark.parametrize(
    "flags",
    ["", "--target portable", "--optimize speed", "--budget 1m", "--keep-inputs", "--keep-tensors", "--stream-input"],
)
def test_every_plan_gives_the_expected_bytes_in_the_reported_arena(flags: str) -> None:
    size = report("plan", CNN / "model.tflite", *flags.split())["arena_bytes"]
    assert not snug(*RUN_CNN, "--arena", size, *flags.split())
    assert Path("out.bin").read_bytes() == (CNN / "out0.bin").read_bytes()
    for offered in (size - 16, 0):
        assert f"needs {size} bytes, but was given {offered}" in refusal(*RUN_CNN, "--arena", offered, *flags.split())


def test_another_machines_target_cannot_run() -> None:
    assert "cannot run on this machine" in refusal(*RUN_CNN, "--target", "cortex-m4")


@pytest.mark.parametrize("size", [0, 11, 13])
def test_a_raw_input_of_the_wrong_size_is_refused(size: int) -> None:
    message = refusal("run", models.chain(), "--input", write("x.bin", bytes(size)), "--output", "y.bin")
    assert f"x.bin: expected 12 bytes for each frame of 'tensor' float32 [3], but got {size}" in message


def test_there_is_a_file_for_each_tensor() -> None:
    run = ("run", models.sum_of_two(), "--input", write("a.txt", "1 2"))
    assert "expected 2 --input for 'tensor' float32 [2], 'tensor' float32 [2], but got 1" in refusal(*run)
    assert "expected 1 --output" in refusal(*run, "--input", "a.txt", "--output", "x", "--output", "y")


def test_inputs_agree_in_frames_unless_told_to_repeat() -> None:
    model, two, one = models.sum_of_two(), write("two.txt", "1 2\n3 4"), write("one.txt", "10 20")
    assert "one.txt: expected 2 frames to match two.txt, but got 1" in refusal(
        "run", model, "--input", two, "--input", one
    )
    assert received(model, two, "--input", one, "--frames", 2) == [11, 22, 13, 24]


def test_outputs_take_the_form_of_their_extension() -> None:
    run = ("run", models.identity([1, 2], "int8", 0.5, 1), "--input", write("x.bin", bytes([3, 255, 1, 2])), "--output")
    for name in ("y.npy", "y.csv", "y.tsv", "y.json", "y.bin"):
        snug(*run, name)
        assert received(run[1], name) == [3, -1, 1, 2]
    for name in ("y.wav", "y.png", "y.JPG", "y.npz", "y.h"):
        assert f"cannot write {name[1:]} files" in refusal(*run, name)
    assert Path("y.tsv").read_text() == "1\t-1\n0\t0.5\n"
    assert json.loads(Path("y.json").read_text()) == [[[1, -1]], [[0, 0.5]]]
    assert np.load("y.npy").dtype == np.int8
    assert np.load("y.npy").tolist() == [[[3, -1]], [[1, 2]]]
    assert Path("y.csv").read_text() == "1,-1\n0,0.5\n"
    assert Path("y.bin").read_bytes() == Path("x.bin").read_bytes()


def test_an_output_can_be_piped() -> None:
    done = attempt(
        "run", models.identity([2], "int8", 0.5), "--input", write("x.txt", "32.5 33"), "--output", "/dev/stdout"
    )
    assert done.stdout == "AB"
    assert "quantized to int8" in done.stderr


def test_probabilities_are_shown_as_top_classes() -> None:
    run = ("run", models.identity([1, 3]), "--input", write("x.txt", "0.25 0.125 0.625"))
    assert "0.6250  class 2\n      0.2500  class 0\n" in snug(*run)
    labels = write("labels.txt", "\ufeffcat\r\ndog, big\r\nöwl\r\n\r\n")
    assert "class 2: öwl\nArena: " in snug(*run, "--labels", labels, "--top", 1)
    top = report(*run, "--labels", labels)["outputs"][0]["frames"][0]["top"]
    assert top[2] == {"class": 1, "label": "dog, big", "value": 0.125}
    assert "expected 3 labels, one to a line, but got 2" in refusal(*run, "--labels", write("two.txt", "a\nb\n"))


def test_other_outputs_are_shown_as_values() -> None:
    text = snug("run", models.identity([20]), "--input", write("x.txt", " ".join(map(str, range(20)))))
    assert " 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 ... and 4 more\n" in text


def test_json_has_null_for_what_it_cannot_hold() -> None:
    assert received(models.identity([3]), write("x.txt", "nan inf 1")) == [None, None, 1]


def test_a_failed_invoke_names_frame_and_operator_and_writes_nothing() -> None:
    tensors = [Tensor([2], values=[5, 6]), Tensor([1], "int32"), Tensor([1])]
    model = models.write_model(tensors, [Operator(models.GATHER, [0, 1], [2])], [1], [2])
    assert "frame 1 failed at operator 0" in refusal("run", model, "--input", write("x.txt", "1\n2"), "--output", "y")


def test_a_failed_write_leaves_earlier_files_whole() -> None:
    model = models.write_model([Tensor([64])] * 2, [Operator(models.ADD, [0, 0], [1])], [0], [0, 1])
    run = ("run", model, "--input", write("x.bin", bytes(256)), "--output", write("first.bin", "old"), "--output")
    assert "cannot write missing/y.bin: No such file" in refusal(*run, "missing/y.bin")
    assert "No space left" in refusal(*run, "/dev/full")
    assert "it is a folder" in refusal(*run, ".")
    assert "File too large" in refusal(*run, "y.bin", file_limit=100)
    assert "they are one file" in refusal(*run, "./first.bin")


def test_an_unwritable_folder_is_refused() -> None:
    Path("locked").mkdir()
    write("locked/old.bin", "old")
    Path("locked").chmod(0o500)
    assert attempt(*RUN_CNN, privileged=False).returncode == 0
    for name in ("locked/new.bin", "locked/old.bin"):
        assert f"cannot write {name}: Permission denied" in refusal(*RUN_CNN[:-1], name, privileged=False)


def test_an_output_is_written_through_a_link_and_keeps_its_mode() -> None:
    write("real.bin", "old").chmod(0o600)
    Path("out.bin").symlink_to("real.bin")
    snug(*RUN_CNN)
    assert Path("real.bin").read_bytes() == (CNN / "out0.bin").read_bytes()
    assert Path("real.bin").stat().st_mode & 0o777 == 0o600


def test_complex_values_are_pairs_of_floats(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(models.TYPES, "complex64", 8)
    model = models.identity([2], "complex64")
    np.array([1 + 2j, 3 - 4j], "complex64").tofile("x.bin")
    assert "1 2 3 -4" in snug("run", model, "--input", "x.bin")
    snug("run", model, "--input", "x.bin", "--output", "y.npy")
    assert np.load("y.npy").tolist() == [[1, 2], [3, -4]]
    assert "as a .bin" in refusal("run", model, "--input", write("x.csv", "1,2"))
