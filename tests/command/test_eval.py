"""snug eval. Most models here pass their input on, so a file holds the scores that it will get."""

import os
import pty
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from driver import CASES, ROOT, SNUG, attempt, received, refusal, report, snug, write
from models import NEG, RESHAPE, Operator, Tensor, identity, sum_of_two, write_model


def lay_out(files: Mapping[str, str | bytes]) -> None:
    for name, text in files.items():
        Path("data", name).parent.mkdir(parents=True, exist_ok=True)
        write(f"data/{name}", text)


def evaluated(*flags: object) -> Any:
    return report("eval", "model.tflite", "data", *flags)


def labels_of(result: Any) -> list[str]:
    return [each["label"] for each in result["classes"]]


@pytest.fixture
def pets() -> None:
    identity([3])
    lay_out(
        {
            "bird/a.csv": "0.9,0.1,0",
            "cat/a.csv": "0,1,0",
            "cat/deeper/narrow.json": "[0.5,0.4,0.1]",
            "dog/a.txt": "0 0 1",
            "dog/wide.csv": "0,0.75,0.25",
        }
    )


@pytest.mark.usefixtures("pets")
def test_accuracy_confusion_and_the_worst_mistakes() -> None:
    result = evaluated()
    assert (result["accuracy"], result["correct"], result["examples"]) == (0.6, 3, 5)
    assert (result["classes_from"], labels_of(result)) == ("sorted", ["bird", "cat", "dog"])
    assert result["confusion"] == [[1, 0, 0], [1, 1, 0], [0, 1, 1]]
    assert result["classes"][0] == {"class": 0, "label": "bird", "examples": 1, "correct": 1, "predictions": 2}
    assert [each["file"] for each in result["mistakes"]] == ["data/dog/wide.csv", "data/cat/deeper/narrow.json"]
    assert result["mistakes"][0]["predicted"] == {"class": 1, "label": "cat", "score": 0.75}
    text = snug("eval", "model.tflite", "data/", "--top", 1)
    assert "sorted order" in text
    assert "      2  0  1  1         2   50.0%    100.0%  dog\n" in text
    assert "1 of 2:\n  data/dog/wide.csv: dog taken for cat, which scored 0.75 against 0.25\n\n" in text
    assert text.endswith("Accuracy: 60.0%, 3 of 5 files\n")


@pytest.mark.usefixtures("pets")
def test_unreadable_files_are_named_and_clutter_is_ignored() -> None:
    clutter = (".git/x", "__MACOSX/cat/x", "cat/.DS_Store", "cat/Thumbs.db", "cat/.cache/a.csv", "README.md")
    lay_out(dict.fromkeys(clutter, "0,1,0") | {"cat/cut.png": "\x89PNG", "cat/short.csv": "1,2", "cat/empty.bin": ""})
    write("data/cat/nan.bin", np.array([0, np.nan, 0], "float32").tobytes())
    os.mkfifo("data/dog/pipe")
    Path("data/dog/loop").symlink_to("..")
    Path("data/dog/gone.csv").symlink_to("nowhere")
    result = evaluated()
    assert (result["correct"], result["files"], result["ignored_files"]) == (3, 5, ["data/README.md"])
    reasons = {Path(each["file"]).name: each["reason"] for each in result["unreadable"]}
    assert list(reasons) == ["cut.png", "empty.bin", "nan.bin", "short.csv", "gone.csv", "loop", "pipe"]
    assert reasons["short.csv"].startswith("expected 3 values")
    assert reasons["gone.csv"] == "No such file or directory"
    assert "3 of 5 files, not counting 7 unreadable files" in snug("eval", "model.tflite", "data")


@pytest.mark.usefixtures("pets")
def test_a_folder_that_cannot_be_opened_is_named() -> None:
    Path("data/cat/deeper").chmod(0)
    done = attempt("eval", "model.tflite", "data", privileged=False)
    Path("data/cat/deeper").chmod(0o700)
    assert "data/cat/deeper: Permission denied" in done.stdout


@pytest.mark.usefixtures("pets")
@pytest.mark.parametrize("labels", ["dog\ncat\nbird", "\ufeffDog \r\nCAT\r\nbird\r\n\r\n", "0 dog\n1 cat\n2:bird\n"])
def test_labels_give_the_order(labels: str) -> None:
    result = evaluated("--labels", write("names.txt", labels))
    assert (result["classes_from"], result["confusion"]) == ("labels", [[0, 1, 1], [1, 1, 0], [1, 0, 0]])
    write("data/labels.txt", labels)
    assert evaluated() == result


@pytest.mark.usefixtures("pets")
def test_labels_that_do_not_fit() -> None:
    words = ("eval", "model.tflite", "data", "--labels", "names.txt")
    write("names.txt", "bird\ncat\nfish")
    assert (report(*words)["ignored_folders"], report(*words)["examples"]) == (["dog"], 3)
    assert "Left out 1 folder that no label names: dog\n" in snug(*words)
    for labels, cause in {
        "a\nb": "expected 3 labels",
        "a\nb\nc": "no label is the name of a folder",
        "cat\ndog\ncat": "lines 1 and 3 both name the folder 'cat'",
        "": "it has no labels",
    }.items():
        write("names.txt", labels)
        assert f"names.txt: {cause}" in refusal(*words)


def test_numbered_folders_need_not_all_be_there() -> None:
    identity([12])
    lay_out({f"{name}/a.json": str(np.eye(12)[int(name)].tolist()) for name in ("2", "10", "07")})
    assert (evaluated()["classes_from"], evaluated()["accuracy"]) == ("numbers", 1)
    assert labels_of(evaluated())[10] == "10"
    assert labels_of(evaluated("--labels", write("names.txt", "\n".join("abcdefghijkl"))))[10] == "k"
    Path("data/2").rename("data/12")
    assert "the model has 12 classes, but data has 3 folders" in refusal("eval", "model.tflite", "data")


def test_a_wrong_order_is_suspected() -> None:
    identity([2])
    lay_out({"Zebra/a.csv": "0.1,0.9", "ant/a.csv": "0.9,0.1"})
    assert "another order" in evaluated()["warnings"][0]
    assert evaluated("--labels", write("names.txt", "ant\nzebra"))["warnings"] == []


def test_one_score_is_a_probability_or_a_logit() -> None:
    identity([1, 1])
    lay_out({"no/a.csv": "0.25", "no/b.csv": "0.5", "yes/a.csv": "0.75"})
    assert (evaluated()["threshold"], evaluated()["confusion"]) == (0.5, [[2, 0], [0, 1]])
    assert evaluated("--threshold", 0.3)["confusion"] == [[1, 1], [0, 1]]
    lay_out({"yes/a.csv": "1.0000001"})  # as 255 steps of a rounded 1/255 come to
    assert evaluated()["threshold"] == 0.5
    lay_out({"no/c.csv": "-3.5"})
    assert (evaluated()["threshold"], evaluated()["confusion"]) == (0, [[1, 2], [0, 1]])
    assert [each["file"] for each in evaluated()["mistakes"]] == ["data/no/b.csv", "data/no/a.csv"]
    identity([2])
    assert "--threshold is for a model with one score" in refusal("eval", "model.tflite", "data", "--threshold", 1)


def test_one_integer_is_the_class() -> None:
    identity([1], "int32")
    lay_out({"a/x.csv": "0", "b/x.csv": "2", "c/x.csv": "2"})
    assert evaluated()["confusion"] == [[1, 0, 0], [0, 0, 1], [0, 0, 1]]
    lay_out({"c/y.csv": "3"})
    assert "answered class 3, but only 3 are known" in refusal("eval", "model.tflite", "data")


def test_the_output_with_as_many_classes_is_used() -> None:
    tensors = [Tensor([2, 2]), Tensor([2, 2]), Tensor([1, 4]), Tensor([2], "int32", values=[1, 4])]
    write_model(tensors, [Operator(NEG, [0], [1]), Operator(RESHAPE, [0, 3], [2])], [0], [1, 2])
    lay_out({"3/a.json": "[0.5,0,0,1]"})
    assert (evaluated()["output"], evaluated()["accuracy"]) == (1, 1)


@pytest.mark.parametrize(
    ("how", "row"), [("mean", [0, 1, 0, 0]), ("max", [0, 0, 1, 0]), ("last", [0, 0, 0, 1]), ("each", [0, 2, 1, 1])]
)
def test_frames_are_combined(how: str, row: list[int]) -> None:
    identity([4])
    lay_out({"0/a.json": "[[0,6,0,0], [0,6,0,0], [0,0,9,0], [0,0,0,1]]"})
    assert evaluated("--combine", how)["confusion"][0] == row


@pytest.mark.parametrize("is_frontend", [False, True])
def test_state_is_reset_between_files_but_not_between_frames(is_frontend: bool) -> None:
    case = CASES / "svdf_float32_rank2_relu"
    last = np.array(received(case / "model.tflite", case / "in0.bin")[-15:])
    lay_out({f"{last.argmin()}/{name}.bin": (case / "in0.bin").read_bytes() for name in "abc"})
    words = (identity([15]), "--frontend", case / "model.tflite") if is_frontend else (case / "model.tflite",)
    for how in ("last", "mean"):
        scores = [each["predicted"]["score"] for each in report("eval", *words, "data", "--combine", how)["mistakes"]]
        assert scores == [last.max() if how == "last" else scores[0]] * 3


def test_a_hops_window_is_emptied_between_files() -> None:
    identity([3])
    lay_out({"0/a.csv": "1\n0\n9\n5\n5", "2/a.csv": "1"})
    assert evaluated("--hop", 1, "--combine", "last")["accuracy"] == 1


def test_names_stay_text() -> None:
    identity([2])
    names = ['<b>"\x1b[2J\n', os.fsdecode(b"caf\xe9")]
    lay_out({f"{name}/{name}.csv": "0.5,0.25" for name in names})
    assert labels_of(evaluated()) == [names[0], "caf\\xe9"]
    assert evaluated()["mistakes"][0]["file"] == "data/caf\\xe9/caf\\xe9.csv"
    assert "\x1b" not in snug("eval", "model.tflite", "data")


def test_many_classes_are_listed_with_their_commonest_confusion() -> None:
    identity([30])
    lay_out({f"{i}/a.json": str(np.eye(30)[i or 29].tolist()) for i in range(30)})
    assert "0 (1 taken for 29)\n" in snug("eval", "model.tflite", "data")


def test_images_and_progress_on_a_terminal() -> None:
    digits = ROOT / "examples/digits"
    Path("data/7").mkdir(parents=True)
    for name in "ab":
        shutil.copy(digits / "digit.png", f"data/7/{name}.PNG")
    screen, terminal = pty.openpty()
    text = subprocess.check_output([SNUG, "eval", digits / "digits.tflite", "data"], stderr=terminal, text=True)
    assert b"1 of 2 files, 50%" in os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)
    assert "image as grey" in text
    assert "2 of 2 files" in text


def test_what_cannot_be_evaluated() -> None:
    words = ("eval", identity([2]), "data")
    assert "cannot read data: No such file" in refusal(*words)
    lay_out({"a.csv": "1,2"})
    assert "expected a subfolder for each class" in refusal(*words)
    lay_out({"0/.keep": ""})
    assert "hold no files" in refusal(*words)
    lay_out({"0/a.csv": "1"})
    assert "no file could be read, of 1; data/0/a.csv: expected 2 values" in refusal(*words)
    identity([2, 2])
    assert "a vector of class scores" in refusal(*words)
    sum_of_two()
    assert "has 2 inputs" in refusal(*words)
