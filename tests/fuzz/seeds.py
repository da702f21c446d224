"""Writes first cases for the fuzzers: seeds.py model|parser FOLDER."""

import io
import json
import sys
import wave
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

HERE = Path(__file__).parent
MOST_MODEL_BYTES = 16000


def model_cases() -> Iterator[bytes]:
    for path in sorted(HERE.glob("../fixtures/cases/*/model.tflite")):
        if path.stat().st_size <= MOST_MODEL_BYTES:
            yield path.read_bytes() + bytes(4)


def parser_files() -> Iterator[tuple[bytes, bytes]]:
    values = np.arange(48).reshape(4, 4, 3)
    for array in (values.astype("i1"), values.astype(">f4"), np.asfortranarray(values.astype("f2")), values > 9):
        np.save(file := io.BytesIO(), array)
        yield b"n", file.getvalue()
    for kind, mode in (("PNG", "RGB"), ("PNG", "P"), ("PNG", "LA"), ("JPEG", "RGB"), ("JPEG", "L")):
        Image.fromarray(values.astype("u1")).convert(mode).save(file := io.BytesIO(), kind)
        yield b"i", file.getvalue()
    exif = Image.Exif()
    exif[0x0112] = 6
    for kind in ("PNG", "JPEG"):
        Image.fromarray(values[:3].astype("u1")).save(file := io.BytesIO(), kind, exif=exif)
        yield b"i", file.getvalue()
    for width, channels in ((1, 1), (2, 1), (3, 2)):
        with wave.open(file := io.BytesIO(), "wb") as sound:
            sound.setparams((channels, width, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(range(48)))
        yield b"w", file.getvalue()
    for text in (b'a,b,c,d\n1,-2.5,3e2,"4"\r\n', b"[[1, 2], [3, 4], [nan, true]]", b"\xef\xbb\xbf1;2;0x3\t4 # x\n"):
        yield b"t", text
    for text in (b",time,x\n0,1:00,0.5\n1,1:01,2\n", b"# t;x\n0;0,5\n1;1,5\n2;2,5\n", b'{"x": [[1, 2], [3, 4]]}'):
        yield b"t", text
    yield b"c", b'char m[] = "\\x1c\\0\\000" "\\0TFL3\\n", *r = R"x()x"; int w[] = {(int)28, f<T>{0x334c4654}, -\'a\'};'
    yield b"b", bytes(48)
    yield b"a", b"model\n--target\ncortex-m4\n--budget=4k\n--mode\ncompile\n--custom\nNAME=symbol,1,2,3\n--json"
    yield b"a", b"model\n--input\nx\n--pixels=-1,1\n--numbers\nreal\n--top\n3\n--tolerance\n0.5\n--\n-h"
    yield b"c", b'#if 1\nchar s[] = "{"; /* { */ // x\nchar m[8] = {0x1c, 0, 00, 0u, 84, 0x46, 76, 51,};'
    yield b"p", b'id,lower,upper,size,offset\n"a,b",0,3,16,0\nc,2,9,100,0\n'
    tensor = {"name": "x", "file": "0.npy", "index": 0, "scale": 0.5, "zero_point": 1, "output": 0, "operator": "ADD"}
    yield b"d", json.dumps({"outputs": 1, "tensors": [tensor]}).encode()
    yield b"x", "a\u202e\u00e9\U0001f600\n".encode()


def parser_cases() -> Iterator[bytes]:
    for parser, contents in parser_files():
        for tensor in (0, 1, 5, 6, 8, 33, 40):
            yield parser + bytes([tensor]) + contents


def main() -> None:
    target, folder = sys.argv[1:]
    for index, case in enumerate(model_cases() if target == "model" else parser_cases()):
        Path(folder, f"seed{index}").write_bytes(case)


if __name__ == "__main__":
    main()
