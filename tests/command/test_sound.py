"""Sound on its way to a model: --rate, --stride and --frontend."""

import wave
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from driver import CASES, received, refusal, report, snug, write
from models import identity, sum_of_two


def save(samples: Any, rate: int = 16000, name: str = "x.wav") -> str:
    samples = np.asarray(samples, "<i2")
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with wave.open(name, "wb") as file:
        file.setparams((samples[0].size, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    return name


def tone(hertz: int, rate: int) -> Any:
    """A tenth of a second."""
    return np.round(10000 * np.sin(2 * np.pi * hertz * np.arange(rate // 10) / rate))


def front(*description: Any) -> Path:
    return identity(*description).rename("front.tflite")


@pytest.mark.parametrize("rate", [8000, 22050, 44100, 48000])
def test_a_tone_keeps_its_pitch_and_phase(rate: int) -> None:
    got = np.array(received(identity([1600], "int16"), save(tone(440, rate), rate), "--rate", 16000))
    assert len(got) == 1600
    assert np.abs(got - tone(440, 16000))[200:-200].max() <= 2


def test_what_the_new_rate_cannot_hold_is_removed_in_each_channel() -> None:
    both = np.stack([tone(440, 48000), tone(11000, 48000)], 1)
    got = np.reshape(received(identity([1600, 2], "int16"), save(both, 48000), "--rate", 16000), (-1, 2))
    assert np.abs(got[:, 0] - tone(440, 16000))[200:-200].max() <= 2
    assert np.abs(got[200:-200, 1]).max() <= 2


def test_a_file_at_the_rate_is_left_alone() -> None:
    model = identity([4], "int16")
    assert received(model, save([1, -32768, 32767, 5]), "--rate", 16000) == [1, -32768, 32767, 5]
    assert "resampled from 16000 Hz; 2 samples at 8000 Hz" in snug("run", model, "--input", "x.wav", "--rate", 8000)
    assert "too short" in refusal("run", model, "--input", "x.wav", "--rate", 100)
    assert "from 1 Hz to 16000 Hz" in refusal("run", model, "--input", save([1, 2], 1), "--rate", 16000)


def test_frames_overlap_by_the_stride() -> None:
    assert received(identity([4], "int16"), save(range(1, 8)), "--stride", 2) == [1, 2, 3, 4, 3, 4, 5, 6, 5, 6, 7, 0]
    assert "at most 4" in refusal("run", "model.tflite", "--input", "x.wav", "--stride", 5)
    stereo = save([[1, -1], [2, -2], [3, -3]])
    assert received(identity([2, 2], "int16"), stereo, "--stride", 1) == [1, -1, 2, -2, 2, -2, 3, -3]


@pytest.mark.parametrize(
    ("count", "expected"),
    [
        (2, [1, 2, 0, 0, 0, 0]),
        (5, [1, 2, 3, 3, 4, 5]),
        (6, [1, 2, 3, 3, 4, 5]),
        (7, [1, 2, 3, 3, 4, 5, 5, 6, 7, 7, 0, 0]),
    ],
)
def test_a_front_ends_outputs_fill_the_input_end_to_end(count: int, expected: list[int]) -> None:
    flags = ("--frontend", front([3], "int16"), "--stride", 2)
    assert received(identity([2, 3], "int8", 0.1, 7), save(range(1, count + 1)), *flags) == expected


@pytest.mark.parametrize("made", [("float32",), ("int8", 0.25, -3)])
def test_real_features_are_quantized_for_the_model(made: tuple[Any, ...]) -> None:
    flags = ("--frontend", front([2], *made))
    assert received(identity([4], "int8", 0.5, 1), write("x.csv", "0.5,1\n-2,3"), *flags) == [2, 3, -3, 7]


def test_a_front_end_keeps_its_state_within_a_file() -> None:
    case = CASES / "svdf_float32_rank2_relu"
    expected = np.fromfile(case / "out0.bin", "float32")
    got = received(identity([expected.size]), case / "in0.bin", "--frontend", case / "model.tflite")
    assert got == pytest.approx(expected, abs=1e-4)


def test_a_front_end_feeds_a_hop() -> None:
    flags = ("--frontend", front([2], "int16"), "--hop", 1)
    assert received(identity([2, 2], "int16"), save([1, 2, 3, 4]), *flags) == [0, 0, 1, 2, 1, 2, 3, 4]


def test_a_front_end_that_does_not_fit() -> None:
    words = ("run", "model.tflite", "--frontend", front([2]), "--input", write("x.csv", "1,2"))
    identity([5])
    assert "front.tflite: no whole number of the front end's outputs" in refusal(*words)
    identity([4])
    assert "x.csv: expected 2 frames of the front end for each of the model's, but got 1" in refusal(*words)
    sum_of_two().rename("front.tflite")
    identity([4])
    assert "one input and one output, but it has 2 and 1" in refusal(*words)


def test_eval_drops_a_short_end_and_warns_of_mixed_rates() -> None:
    save([9, 0, 0, 0, 0], 16000, "data/0/a.wav")
    save([0, 9, 0, 0], 8000, "data/1/b.wav")
    result = report("eval", identity([4], "int16"), "data", "--combine", "each")
    assert (result["examples"], result["correct"]) == (2, 2)
    assert "from 8000 to 16000 Hz" in result["warnings"][0]
    assert " Hz; give" not in snug("eval", "model.tflite", "data", "--rate", 16000)
