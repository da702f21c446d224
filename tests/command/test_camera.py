"""--camera against Pillow, and --stream-output."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import models
import numpy as np
import pytest
from driver import ROOT, build_and_run, compile_words, received, refusal, report, snug, write
from models import QUANTIZE, Operator, Tensor
from numpy.typing import NDArray
from PIL import Image, ImageOps

DIGITS = ROOT / "examples/digits"
TRANSPOSE = 39
PIXEL_BYTES = {"gray8": 1, "rgb888": 3, "rgb565": 2, "rgb565be": 2, "yuyv": 2, "uyvy": 2}


def noise(*shape: int) -> NDArray[Any]:
    return np.random.default_rng(shape).integers(0, 256, shape, np.uint8)


def decoded(frame: NDArray[Any], name: str) -> Image.Image:
    """Pillow's reading of a frame. YUV stays YCbCr, to be converted after it is scaled."""
    size = frame.shape[1], frame.shape[0]
    if name in ("yuyv", "uyvy"):
        luma, chroma = (frame[..., int(name == first)] for first in ("uyvy", "yuyv"))
        planes = np.stack([luma, chroma[:, ::2].repeat(2, 1), chroma[:, 1::2].repeat(2, 1)], -1)
        return Image.frombytes("YCbCr", size, planes.tobytes())
    if name in ("rgb565", "rgb565be"):
        return Image.frombytes("RGB", size, frame[..., :: 1 if name == "rgb565" else -1].tobytes(), "raw", "BGR;16")
    return Image.frombytes("L" if name == "gray8" else "RGB", size, frame.tobytes())


def averaged(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Pillow's box takes a pixel whole or not at all, so it averages by area only at a whole ratio. Scaling one axis
    at a time, in floats, keeps the enlarged image small and rounds once."""
    bands = []
    for band in image.split():
        plane = band.convert("F")
        plane = plane.resize((math.lcm(plane.width, size[0]), plane.height), Image.Resampling.NEAREST)
        plane = plane.resize((size[0], plane.height), Image.Resampling.BOX)
        plane = plane.resize((size[0], math.lcm(plane.height, size[1])), Image.Resampling.NEAREST).resize(
            size, Image.Resampling.BOX
        )
        bands.append(Image.fromarray(np.round(np.asarray(plane)).astype(np.uint8)))
    return Image.merge(image.mode, bands)


def fitted(image: Image.Image, size: tuple[int, int], fit: str, mode: str) -> NDArray[Any]:
    if fit == "crop":
        width, height = ImageOps.contain(Image.new("1", size), image.size).size
        left, top = (image.width - width) // 2, (image.height - height) // 2
        image = image.crop((left, top, left + width, top + height))
    picture = averaged(image, ImageOps.contain(image, size).size if fit == "pad" else size)
    whole = Image.new(mode, size)
    whole.paste(picture.convert(mode), ((size[0] - picture.width) // 2, (size[1] - picture.height) // 2))
    return np.asarray(whole).astype(int)


def through_camera(model: Path, frame: NDArray[Any], name: str, *flags: str) -> Any:
    camera = f"{frame.shape[1]}x{frame.shape[0]}:{name}"
    snug("run", model, "--camera", camera, "--input", write("in.bin", frame.tobytes()), "--output", "out.npy", *flags)
    return np.load("out.npy")


@pytest.mark.parametrize("name", PIXEL_BYTES)
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_frames_are_converted_and_scaled_as_pillow_does(name: str, mode: str) -> None:
    """Pillow rounds once more for each conversion, which is worth a second step in these cases."""
    steps = 2 if (name[:6], mode) in (("yuyv", "RGB"), ("uyvy", "RGB"), ("rgb565", "L")) else 1
    sizes = [((320, 240), (96, 96)), ((30, 71), (25, 13)), ((10, 7), (37, 29)), ((50, 6), (7, 20)), ((2, 1), (6, 5))]
    sizes += [((64, 64), (6, 6)), ((66, 66), (4, 4))]  # either side of the ratios at which RGB565 is summed in one word
    for turn, ((width, height), size) in enumerate(sizes, list(PIXEL_BYTES).index(name) + len(mode)):
        model = models.identity([1, size[1], size[0], len(mode)], "uint8")
        frame, fit = noise(height, width, PIXEL_BYTES[name]), ("crop", "pad", "stretch")[turn % 3]
        ours = through_camera(model, frame, name, "--fit", fit, *["--stream-input"] * (turn % 2))
        expected = fitted(decoded(frame, name), size, fit, mode)
        assert np.abs(ours.reshape(expected.shape) - expected).max() <= steps, (width, height, fit)


def test_a_whole_ratio_is_pillows_own_reduction() -> None:
    frame = noise(240, 320, 3)
    ours = through_camera(models.identity([1, 60, 80, 3], "uint8"), frame, "rgb888")[0]
    assert np.abs(ours - np.asarray(Image.fromarray(frame).reduce(4), int)).max() <= 1


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("gray8", (8192, 2, 1)),
        ("rgb565", (2, 64, 2)),
        ("rgb565", (2, 66, 2)),
        ("rgb565", (2, 8192, 2)),
        ("yuyv", (2, 8192, 2)),
    ],
)
def test_the_largest_frames_keep_black_and_white(name: str, shape: Sequence[int]) -> None:
    model = models.identity([1, 2, 2, 1], "uint8")
    for level in (0, 255):
        assert (through_camera(model, np.full(shape, level, np.uint8), name, "--fit", "stretch") == level).all()


@pytest.mark.parametrize("shape", [[1, 6, 5, 3], [1, 3, 6, 5], [6, 5, 3], [1, 90]])
@pytest.mark.parametrize(
    "element", [("float32",), ("int8", 1 / 127.5, -1), ("uint8", 0.02, 100), ("int16", 1e-4, 0), ("int16",)]
)
def test_a_frame_of_the_models_size_gives_what_its_image_gives(shape: Sequence[int], element: tuple[Any, ...]) -> None:
    model, frame = models.identity(shape, *element), noise(6, 5, 3)
    Image.fromarray(frame).save("image.png")
    for flags in ([], ["--pixels", "-1,1" if len(element) > 1 else "510,0"]):
        expected = received(model, "image.png", *flags)
        assert received(model, "image.png", "--camera", "5x6:rgb888", *flags) == expected


@pytest.mark.parametrize("shape", [[1, 8, 9], [8, 9], [1, 1, 8, 9]])
def test_grey_inputs_need_no_axis_of_channels(shape: Sequence[int]) -> None:
    frame = noise(16, 18, 1)
    expected = through_camera(models.identity([1, 8, 9, 1], "uint8"), frame, "gray8").ravel()
    assert (through_camera(models.identity(shape, "uint8"), frame, "gray8").ravel() == expected).all()


def planar_model(quantize_first: bool) -> Path:
    planes, pixels = [1, 3, 40, 48], [1, 40, 48, 3]
    between = Tensor(planes, "int8", 1 / 127.5, 3) if quantize_first else Tensor(pixels)
    tensors = [Tensor(planes), between, Tensor(pixels, "int8", 1 / 127.5, 3), Tensor([4], "int32", values=[0, 2, 3, 1])]
    first = [Operator(QUANTIZE, [0], [1]), Operator(TRANSPOSE, [1, 3], [2])]
    second = [Operator(TRANSPOSE, [0, 3], [1]), Operator(QUANTIZE, [1], [2])]
    return models.write_model(tensors, first if quantize_first else second, [0], [2])


@pytest.mark.parametrize("quantize_first", [True, False])
def test_the_camera_does_the_first_quantize_and_transpose_itself(quantize_first: bool) -> None:
    model, frame, flags = planar_model(quantize_first), noise(70, 90, 2), ("--pixels", "-1,1")
    by_the_operators = through_camera(model, frame, "rgb565", "--keep-tensors", *flags)
    assert (through_camera(model, frame, "rgb565", "--stream-output", *flags) == by_the_operators).all()
    target = ("--target", "cortex-m4", "--mode", "compile")
    plan = report("plan", model, "--camera", "90x70:rgb565", "--stream-output", *target, "--check")
    assert plan["kernels"] == ["snug_camera_begin", "snug_camera_rgb565", "snug_hand_over_rows"]
    assert plan["arena_bytes"] < 1024


def test_a_camera_feeds_the_integers_inside_a_model() -> None:
    model, frame, flags = planar_model(True), noise(70, 90, 2), ("--pixels", "-1,1")
    expected = through_camera(model, frame, "uyvy", *flags)
    assert (through_camera(model, frame, "uyvy", "--integer-io", *flags) == expected).all()


@pytest.mark.parametrize("name", PIXEL_BYTES)
def test_an_image_is_encoded_as_the_camera_would(name: str) -> None:
    colours = noise(9, 6, 3).repeat(2, 1)  # YUV gives a pair of pixels one colour
    Image.fromarray(colours).save("image.png")
    ours = received(models.identity([1, 9, 12, 3], "uint8"), "image.png", "--camera", f"12x9:{name}")
    expected = np.asarray(Image.fromarray(colours).convert("L").convert("RGB")) if name == "gray8" else colours
    steps = {"rgb888": 0, "rgb565": 4, "rgb565be": 4}.get(name, 1)
    assert np.abs(np.array(ours) - expected.ravel()).max() <= steps


def test_a_dump_holds_what_the_model_saw() -> None:
    frame = noise(48, 64, 1)
    expected = through_camera(models.identity([1, 32, 32, 1], "int8"), frame, "gray8")
    through_camera(DIGITS / "digits.tflite", frame, "gray8", "--dump", "dump")
    assert (np.load(next(Path("dump").glob("0_*.npy"))) == expected).all()


def test_eval_sees_its_examples_through_the_camera() -> None:
    Path("examples/7").mkdir(parents=True)
    write("examples/7/seven.png", (DIGITS / "digit.png").read_bytes())
    assert report("eval", DIGITS / "digits.tflite", "examples", "--camera", "64x64:yuyv")["accuracy"] == 1


def test_a_compiled_model_runs_from_rows_to_rows() -> None:
    flags = ("--camera", "90x70:rgb565be", "--fit", "pad", "--pixels", "-1,1", "--stream-input", "--stream-output")
    model, frames = planar_model(True), noise(2, 70, 90, 2).tobytes()
    snug(*compile_words(model), *flags)
    assert np.frombuffer(build_and_run(frames), "int8").tolist() == received(model, write("in.bin", frames), *flags)


def test_other_compiled_models_ship_none_of_this() -> None:
    snug(*compile_words(DIGITS / "digits.tflite"), "--stream-input")
    assert not [path for path in Path("gen").rglob("*.c") if path.stem in ("camera", "pixels", "output_rows")]


@pytest.mark.parametrize("flags", [["--target", "cortex-m4", "--stream-input", "--stream-output"], []])
def test_bench_gives_the_camera_a_line(flags: list[str]) -> None:
    layer = report("bench", DIGITS / "digits.tflite", "--camera", "64x48:rgb565", *flags)["layers"][-1]
    assert layer["name"] == "camera and streams"
    assert "snug_camera_rgb565" in layer["kernels"]
    assert layer["instructions" if flags else "nanoseconds"] > 48 * 48


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--camera", "320x240"], "expected WxH:FORMAT"),
        (["--camera", "0x240:gray8"], "sides from 1 to 8192"),
        (["--camera", "320x9000:gray8"], "sides from 1 to 8192"),
        (["--camera", "320x240:nv12"], "rgb565be, yuyv or uyvy, but got 'nv12'"),
        (["--camera", "321x240:yuyv"], "its width is 321"),
        (["--camera", "8x8:gray8", "--fit", "zoom"], "expected crop, pad or stretch"),
        (["--camera", "8x8:gray8", "--pixels", "1,1"], "must differ"),
        (["--camera", "8x8:gray8", "--pixels", "0,1e99"], "must fit in float32"),
        (["--camera", "8x8:gray8", "--external", "in0"], "input 0 cannot be external"),
        (["--stream-output", "--external", "out0"], "output 0 cannot be external"),
        (["--camera", "8x8:gray8", "--hop", "2"], "a hop cannot be combined with a camera"),
        (["--stream-output", "--hop", "2"], "a hop cannot be combined with a streamed output"),
        (["--fit", "pad"], "--fit needs --camera"),
        (["--pixels", "0,1"], "only with --camera"),
    ],
)
def test_bad_cameras_are_refused(flags: list[str], message: str) -> None:
    assert message in refusal("plan", DIGITS / "digits.tflite", *flags)


@pytest.mark.parametrize(
    ("shape", "dtype", "message"),
    [
        ([1, 10], "float32", "input 0 is not one"),
        ([2, 8, 8, 3], "float32", "input 0 is not one"),
        ([1, 8, 8, 5], "float32", "input 0 is not one"),
        ([1, 0, 8, 3], "float32", "input 0 is 8x0"),
        ([1, 8, 8, 3], "int32", "input 0 is int32"),
    ],
)
def test_inputs_that_are_not_images_are_refused(shape: Sequence[int], dtype: str, message: str) -> None:
    assert message in refusal("plan", models.identity(shape, dtype), "--camera", "8x8:gray8")


def test_a_frame_of_the_wrong_size_is_refused() -> None:
    words = ("run", DIGITS / "digits.tflite", "--camera", "8x6:rgb565", "--input", write("in.bin", bytes(95)))
    assert "expected 96 bytes for each frame of 'frame' uint8 [6, 8, 2], but got 95" in refusal(*words)
