"""The kinds of file that snug run reads, seen through a model that passes its input on."""

import json
import struct
import wave
import zlib
from pathlib import Path

import models
import numpy as np
import pytest
from driver import received, refusal, snug, write
from models import Operator, Tensor
from PIL import Image, ImageOps


def refused(model: Path, file: object, *flags: object) -> str:
    return refusal("run", model, "--input", file, *flags)


@pytest.mark.parametrize(
    "text",
    [
        "1,2.5,-3\n4,5e0,+6\n",
        "\ufeffx;y;z\r\n1; 2.5 ;-3;\r\n\r\n;;\r\n4;5;6",
        '"1","2.5","-3"\r4,5,6\r',
        "1\t2.5\t-3\n4\t5\t6\n",
        "# made by; savetxt\n1 2.5  -3\n4 5 6\n# end",
        "[[1, 2.5, -3],\n [4, 5, 6]]\n",
        "[\n 1,\n 2.5,\n -3,\n 4,\n 5,\n 6\n]\n",
        "1,2.5,-3,4,5,6",
        "1, 2.5, -3, 4,\n5, 6,\n",
        "[1. 2.5\n -3. 4. 5. 6.]",
    ],
)
def test_text_in_its_usual_forms(text: str) -> None:
    assert received(models.identity([1, 3]), write("x.csv", text)) == [1, 2.5, -3, 4, 5, 6]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "found none"),
        (b"1,2\n", "expected 3 values for each frame of 'in' float32 [1, 3], but got 2"),
        (b"1,2,3\n4,x,6\n", "line 2: expected a number such as -1234.5, but got 'x'"),
        (b"1,,3\n", "line 1: expected a number, but a cell is empty"),
        (b"1,500;2;3\n", "but got '1,500'; write a point, not a decimal comma"),
        (b"1,5;2.5;3\n", "but got '1,5'"),
        (b"1 000,2,3\n", "but got '1 000'"),
        (b'1,2,3\n"4,5,6\n', "never closed"),
        (b"0,1,2,3\n1,1,2,3\n2,1,2,3\n", "expected at most 3 numbers on each line for 'in' float32 [1, 3], but got 4"),
        (b"1,2\n3,4\n5,6\n", "expected the shape of 'in' float32 [1, 3], but got [3, 2]"),
        (b"#DIV/0!,2,3\n4,5,6\n", "line 1: expected a number such as -1234.5, but got '#DIV/0!'"),
        (b"1,2,3\n1,2\n1,2,3,4\n", "line 2 has 2"),
        ("1,2,3".encode("utf-16"), "expected UTF-8"),
    ],
)
def test_text_that_is_wrong(text: bytes, cause: str) -> None:
    assert cause in refused(models.identity([1, 3]), write("x.csv", text))


@pytest.mark.parametrize(
    "text",
    [
        ",x\n0,0.5\n1,1.5\n2,2.5\n3,3.5\n",
        ",0,1,2,3\n0,0.5,1.5,2.5,3.5\n",
        '"","x"\n"1",0.5\n"2",1.5\n"3",2.5\n"4",3.5\n',
        "time,value\n0,0.5\n10,1.5\n21,2.5\n30,3.5\n",
        "value,Time (s)\n0.5,0.1\n1.5,0.2\n2.5,0.3\n3.5,0.4\n",
        "# t x\n0.0 0.5\n0.1 1.5\n0.2 2.5\n0.3 3.5\n",
        "Unnamed: 0,timestamp,a,b,c,d\n7,2024-01-31 12:00:00,0.5,1.5,2.5,3.5\n",
        "1,0.5\n2,1.5\n3,2.5\n4,3.5\n",
        "0,5;1,5;2,5;3,5\n",
        "0,5\t1,5\t2,5\t3,5\n",
        '"0,5"\n"1,5"\n"2,5"\n"3,5"\n',
        "time;wert\n0;0,5\n10;1,5\n20;2,5\n30;3,5\n",
        '{"input": [[0.5, 1.5, 2.5, 3.5]]}',
        "[\n\t[\n\t\t0.5,\n\t\t1.5,\n\t\t2.5,\n\t\t3.5\n\t]\n]",
    ],
)
def test_one_frame_among_indices_times_and_decimal_commas(text: str) -> None:
    assert received(models.identity([1, 4]), write("x.csv", text)) == [0.5, 1.5, 2.5, 3.5]


@pytest.mark.parametrize(
    ("shape", "text", "cause"),
    [
        ([1, 4], "0,5\n1,5\n2,5\n3,5\n", "if it has decimal commas"),
        ([1, 4], "0,5\n1,5\n", "if it has decimal commas"),
        ([1, 2], "x\n0,5\n1,5\n", "if those are decimal commas"),
        ([1, 1], "0,5\n", "if it has decimal commas"),
        ([1, 4], "0,7\n10,3\n20,4\n30,1\n", "say --skip-columns 1"),
        ([1, 6], "0,7,1\n10,3,1\n20,4,1\n30,1,1\n", "say --frames 2"),
        ([1, 2], "time,value\n0,7\n10,3\n", "column 1 'time' looks like an index or a time"),
        ([1, 2], "my log\ntime,value,empty\ns,V,V\n0,7,\n10,3,\n", "column 1 'time' looks like"),
        ([1, 2], '["1", "2"]', "they hold strings"),
        ([4, 2], "0,0.5\n1,1.5\n2,2.5\n3,3.5\n", "column 1 looks like an index or a time"),
        ([1, 4], ",a,b,c\n0,1,2,3\n", "without column 1: expected 4 values"),
        ([1, 4], "0,1,2,3\n0.5,1.5,2.5,3.5\n", "line 1 looks like an index or a heading"),
        ([1, 4], "a,b\n9,2\n3,4\n5,6\n7,8\n", "if it is transposed"),
        ([4, 2], "9,2,3,4\n5,6,7,8\n", "if it is transposed"),
        ([1, 2], "a,b,c\n1,2,3\n4\n", "line 3 has 1"),
        ([2, 2], "[[1, 2, 3], [4]]", "expected 3 items in a list, as in the first, but got 1"),
        ([2, 2], "[[1, 2], 3, 4]", "equally many brackets"),
        ([2, 2], "[[1, 2], [3, 4]", "never closed"),
        ([1, 2], '{"x": [1, 2], "label": 3}', "object with 2 members"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(shape: list[int], text: str, cause: str) -> None:
    assert cause in refused(models.identity(shape), write("x.csv", text))


def test_flags_settle_what_a_table_leaves_open() -> None:
    model, file = models.identity([1, 2]), write("x.csv", "time,value\n0,7\n10,3\n")
    assert received(model, file, "--skip-columns", 1) == [7, 3]
    assert received(model, file, "--skip-columns", 0) == [0, 7, 10, 3]
    assert "no data is left" in refused(model, file, "--skip-columns", 2)
    assert received(model, write("x.csv", "t,h\n21,7\n19,3\n")) == [21, 7, 19, 3]
    assert received(models.identity([1]), write("x.csv", "0 5")) == [0, 5]
    file = write("x.csv", "9,7,1\n8,3,1\n7,4,1\n6,1,1\n")
    flat = [9, 7, 1, 8, 3, 1, 7, 4, 1, 6, 1, 1]
    assert received(models.identity([1, 6]), file, "--frames", 2) == flat
    assert received(models.identity([1, 12]), file) == received(models.identity([1, 2, 3]), file) == flat


def save_array(form: str, shape: tuple[int, ...]) -> str:
    values = np.arange(np.prod(shape), dtype="float32").reshape(shape)
    if form in "CF":
        np.save("x.npy", np.asfortranarray(values) if form == "F" else values)
        return "x.npy"
    forms = {"json": json.dumps(values.tolist()), "indented": json.dumps(values.tolist(), indent=1)}
    return write("x.json", forms.get(form, str(values))).name


@pytest.mark.parametrize("form", ["C", "F", "json", "indented", "printed"])
def test_an_array_has_the_tensors_shape_in_every_format(form: str) -> None:
    for tensor, fitting, others in (
        ([1, 4, 2, 3], [(4, 2, 3), (2, 1, 4, 2, 3), (2, 24), (24,)], [(1, 3, 4, 2), (2, 4, 3), (4, 6), (8, 2, 3)]),
        ([1, 4, 4, 1], [(4, 4), (3, 4, 4)], [(1, 3, 4, 4), (4, 4, 3)]),
        ([1, 4], [(4, 1), (2, 4)], [(2, 2), (4, 2), (1, 8)]),
    ):
        model = models.identity(tensor)
        for shape in fitting:
            assert received(model, save_array(form, shape)) == list(range(np.prod(shape)))
        for shape in others:
            assert f"float32 {tensor}, but got {list(shape)}" in refused(model, save_array(form, shape))


def test_frames_without_an_axis_of_their_own_must_be_counted() -> None:
    assert received(models.identity([1, 2, 3]), save_array("C", (4, 3)), "--frames", 2) == list(range(12))
    assert received(models.identity([1, 12]), "x.npy", "--frames", 1) == list(range(12))
    assert "but got [4, 3]" in refused(models.identity([1, 4]), "x.npy", "--frames", 3)


def test_other_formats_are_not_taken_for_raw_frames() -> None:
    model = models.identity([1])
    assert "it is a .npy file" in refused(model, Path(save_array("C", (1,))).rename("x.bin"))
    assert "cannot read this format" in refused(model, write("x.bmp", "BM00"))


def test_real_values_are_quantized_and_clipping_is_reported() -> None:
    model, file = models.identity([4], "int8", 0.5, 10), write("x.txt", "0 1.25 -1.25 99.5")
    assert received(model, file) == [10, 13, 7, 127]
    assert "1 of 4 were clipped" in snug("run", model, "--input", file)
    assert "value 2 is NaN" in refused(model, write("x.txt", "0 nan 0 0"))


def test_whole_numbers_beyond_the_real_range_need_a_stated_meaning() -> None:
    model, file = models.identity([2], "int8", 0.5), write("x.txt", "100 -3")
    assert "--numbers stored" in refused(model, file)
    assert received(model, file, "--numbers", "stored") == [100, -3]
    assert received(model, file, "--numbers", "real") == [127, -6]


@pytest.mark.parametrize(
    ("dtype", "text", "cause"),
    [
        ("int32", "1.5", "expected a whole number from -2147483648 to 2147483647 for int32, but got 1.5"),
        ("uint8", "256", "from 0 to 255"),
        ("bool", "2", "from 0 to 1"),
        ("int64", "9007199254740993", "too large to read exactly"),
    ],
)
def test_integers_are_never_rounded(dtype: str, text: str, cause: str) -> None:
    assert cause in refused(models.identity([1], dtype), write("x.txt", text))


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("dtype", ["<f2", "<f4", ">f4", "<f8", "i1", "u1", ">i2", "<u2", "<i4", "<u4", "<i8", "<u8"])
def test_npy_of_any_type_and_order(dtype: str, order: str) -> None:
    values = np.arange(24).reshape(4, 2, 3).astype(dtype)
    np.save("x.npy", np.asfortranarray(values) if order == "F" else values)
    assert received(models.identity([1, 2, 3]), "x.npy") == list(range(24))


def test_npy_is_stored_in_the_tensors_type_and_real_in_another() -> None:
    model = models.identity([2], "int8", 0.25)
    for dtype, expected in (("int8", [1, -2]), ("float32", [4, -8])):
        np.save("x.npy", np.array([1, -2], dtype))
        assert received(model, "x.npy") == expected


def test_npy_keeps_every_bit_of_an_int64() -> None:
    np.save("x.npy", np.array([2**63 - 1], "uint64"))
    assert received(models.identity([1], "int64"), "x.npy") == [2**63 - 1]


def test_npy_that_is_wrong() -> None:
    model = models.identity([1, 4, 5, 3])
    np.save("x.npy", np.zeros((3, 4, 5), "float32"))
    assert "expected the shape of 'in' float32 [1, 4, 5, 3], but got [3, 4, 5]" in refused(model, "x.npy")
    whole = Path("x.npy").read_bytes()
    assert "promises 240 bytes of data, but it has 239" in refused(model, write("x.npy", whole[:-1]))
    assert "cut short" in refused(model, write("x.npy", whole[:40]))
    assert "shape is damaged" in refused(model, write("x.npy", whole.replace(b"(3, 4", b"(3,-4")))
    assert "not a .npy file" in refused(model, write("x.npy", "1, 2, 3, 4, 5, 6"))
    np.save("x.npy", np.zeros(60, "complex64"))
    assert "its dtype is '<c8'" in refused(model, "x.npy")


def save_image() -> str:
    """Two rows of three pixels, whose bytes count up in tens."""
    Image.fromarray(np.arange(0, 180, 10, dtype="uint8").reshape(2, 3, 3)).save("x.png")
    return "x.png"


def test_an_image_spans_an_8_bit_inputs_stored_range() -> None:
    assert received(models.identity([1, 2, 3, 3], "uint8", 0.1, 7), save_image()) == list(range(0, 180, 10))
    model = models.identity([1, 2, 3, 3], "int8", 0.1, 7)
    assert received(model, "x.png") == list(range(-128, 52, 10))
    assert "black to white is stored as -128 to 127" in snug("run", model, "--input", "x.png")
    assert received(model, "x.png", "--pixels", "0,2.55") == list(range(7, 25))


def test_an_image_is_0_to_1_for_floats_unless_told() -> None:
    model = models.identity([18])
    assert received(model, save_image()) == pytest.approx(np.arange(0, 180, 10) / 255)
    assert received(model, "x.png", "--pixels", "-1,1") == pytest.approx(np.arange(0, 180, 10) / 127.5 - 1)


def test_an_image_can_be_planar() -> None:
    Image.new("RGB", (5, 2), (1, 2, 3)).save("x.png")
    assert received(models.identity([1, 3, 2, 5], "uint8"), "x.png") == [1] * 10 + [2] * 10 + [3] * 10


def test_a_jpeg_is_made_grey_and_resized() -> None:
    Image.new("RGB", (40, 30), (200, 100, 50)).save("x.JPG")
    model = models.identity([1, 4, 4, 1], "uint8")
    assert received(model, "x.JPG") == pytest.approx([124] * 16, abs=2)
    assert "40x30 image as grey; resized to 4x4" in snug("run", model, "--input", "x.JPG")


def save_16_bit_grey_and_alpha(levels: list[int]) -> None:
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", len(levels) // 2, 1, 16, 4, 0, 0, 0),
        b"IDAT" + zlib.compress(b"\0" + (np.array(levels) * 257).astype(">u2").tobytes()),
        b"IEND",
    ]
    body = b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    write("x.png", b"\x89PNG\r\n\x1a\n" + body)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P", "16"])
@pytest.mark.parametrize(("ink", "expected"), [(0, [255, 204, 0]), (255, [0, 51, 255])])
def test_a_drawing_stands_out_from_a_transparent_background(mode: str, ink: int, expected: list[int]) -> None:
    levels = [ink, 0, ink, 51, ink, 255]
    if mode == "16":
        save_16_bit_grey_and_alpha(levels)
    elif mode == "P":
        indexed = Image.frombytes("P", (3, 1), bytes([0, 1, 2]))
        indexed.putpalette([ink] * 9)
        indexed.save("x.png", transparency=bytes(levels[1::2]))
    else:
        Image.frombytes("LA", (3, 1), bytes(levels)).convert(mode).save("x.png")
    assert received(models.identity([9], "uint8"), "x.png") == np.repeat(expected, 3).tolist()
    model = models.identity([3], "uint8")
    assert received(model, "x.png") == expected
    assert f"transparent pixels laid on {'black' if ink else 'white'}" in snug("run", model, "--input", "x.png")
    assert received(model, "x.png", "--background", "white" if ink else "black") == [ink] * 3


def test_a_transparent_colour_is_background_and_four_channels_keep_alpha() -> None:
    Image.frombytes("L", (2, 2), bytes([0, 9, 9, 0])).save("x.png", transparency=9)
    assert received(models.identity([2, 2], "uint8"), "x.png") == [0, 255, 255, 0]
    assert received(models.identity([2, 2, 4], "uint8"), "x.png")[:8] == [0, 0, 0, 255, 9, 9, 9, 0]


@pytest.mark.parametrize("name", ["x.jpg", "x.png"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_an_image_is_turned_as_a_viewer_shows_it(name: str, orientation: int) -> None:
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(np.arange(0, 240, 40, dtype="uint8").reshape(2, 3)).save(name, exif=exif, quality=100)
    if name == "x.jpg":
        write(name, Path(name).read_bytes().replace(b"\xff\xd8", b"\xff\xd8\xff\xfe\x00\x09comment", 1))
    shown = np.array(ImageOps.exif_transpose(Image.open(name)))
    assert received(models.identity(shown.shape, "uint8"), name) == pytest.approx(shown.ravel().tolist(), abs=2)


def test_an_image_that_is_wrong() -> None:
    assert "not the shape of an image" in refused(models.identity([2, 2, 7]), save_image())
    assert "expected 7 values for 'in' float32 [7], but the image is 3x2" in refused(models.identity([7]), "x.png")
    assert "damaged" in refused(models.identity([6]), write("x.png", Path("x.png").read_bytes()[:45]))
    assert "not a PNG or JPEG" in refused(models.identity([6]), write("x.png", "GIF89a"))


def test_a_png_chunk_cannot_claim_more_than_the_file_holds() -> None:
    found_by_fuzzing = Path(__file__).parent / "../fuzz/findings/long_chunk.png"
    assert "the chunk at byte 33 claims 1819213844 bytes" in refused(models.identity([16]), found_by_fuzzing)


def save_sound(channels: int) -> str:
    with wave.open("x.wav", "wb") as file:
        file.setparams((channels, 2, 16000, 0, "NONE", ""))
        file.writeframes(np.array([-32768, 16384, 32767, -1, 8192, 0], "<i2").tobytes())
    return "x.wav"


def test_sound_is_cut_into_frames() -> None:
    model = models.identity([1, 4], "int16")
    assert received(model, save_sound(1)) == [-32768, 16384, 32767, -1, 8192, 0, 0, 0]
    assert "6 samples at 16000 Hz, as 16-bit PCM; 2 zeros added" in snug("run", model, "--input", "x.wav")
    assert received(models.identity([6]), "x.wav")[:2] == [-1, 0.5]
    assert received(models.identity([3, 2], "int8", 1 / 64), save_sound(2)) == [-64, 32, 64, 0, 16, 0]


def test_sound_is_not_given_to_a_model_that_takes_features() -> None:
    file = save_sound(1)
    assert "quantized for values from 0 to 25.5" in refused(models.identity([1, 6], "int8", 0.1, -128), file)
    assert received(Path("model.tflite"), file, "--numbers", "real")[:3] == [-128, -123, -118]
    assert "the length of a spectrum" in refused(models.identity([1, 257]), file)
    tensors = [Tensor([1, 6], name=b"mfcc"), Tensor([1, 6])]
    assert "its name says so" in refused(models.write_model(tensors, [Operator(models.NEG, [0], [1])], [0], [1]), file)
    tensors = [Tensor([1, 6]), Tensor([2], "int32", values=[2, 3]), Tensor([2, 3]), Tensor([1, 3], values=[1, 2, 3])]
    layers = [Operator(models.RESHAPE, [0, 1], [2]), Operator(models.FULLY_CONNECTED, [2, 3, -1], [4])]
    model = models.write_model([*tensors, Tensor([2, 1])], layers, [0], [4])
    assert "its first layer takes it as [2, 3]" in refused(model, file)
    tensors = [Tensor([1, 80]), Tensor([1, 80], values=[1] * 80), Tensor([1, 1])]
    model = models.write_model(tensors, [Operator(models.FULLY_CONNECTED, [0, 1, -1], [2])], [0], [2])
    assert "its first layer is dense" in refused(model, file)


def test_sound_that_is_wrong() -> None:
    assert "raw sound in 1 channel" in refused(models.identity([1, 49, 10, 1]), save_sound(1))
    assert "raw sound in 2 channels" in refused(models.identity([6]), save_sound(2))
    assert "damaged" in refused(models.identity([6]), write("x.wav", Path("x.wav").read_bytes()[:20]))
    assert "not a WAV file" in refused(models.identity([6]), write("x.wav", "RIFF"))
