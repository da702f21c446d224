"""Models given as C and C++ source."""

from collections.abc import Callable
from pathlib import Path

import models
import numpy as np
import pytest
from driver import received, refusal, report, write

# Weights with every byte but those that would make a NaN, so that a wrong reading of any shows in the output.
WEIGHTS = np.frombuffer(b"".join(bytes([b, 255 - b, b, 0x3F]) for b in range(256)), "float32").tolist()


def model_bytes() -> bytes:
    tensors = [models.Tensor([256]), models.Tensor([256], values=WEIGHTS), models.Tensor([256])]
    data = models.write_model(tensors, [models.Operator(models.ADD, [0, 1], [2])], [0], [2]).read_bytes()
    return data + bytes(-len(data) % 16)


def check_reads_as_the_model(source: str) -> None:
    zeros = write("zeros.bin", bytes(1024))
    assert received(write("model.cc", source), zeros) == received(Path("model.tflite"), zeros)


@pytest.mark.parametrize(
    "element",
    [
        "(char)0x{0:x}",
        "(unsigned char) ({0})",
        "static_cast<std::uint8_t>({0}U)",
        "std::byte{{0X{0:02X}}}",
        "UINT8_C({0})",
        "0{0:o}ul",
        "0b0'{0:08b}",
        "{1}",
        "'\\x{0:02x}'",
        '/* it\'s {0}, */ {0} // or "}}"\n',
    ],
)
def test_an_element_in_any_notation(element: str) -> None:
    elements = ", ".join(element.format(b, b - 256 * (b > 127)) for b in model_bytes())
    check_reads_as_the_model(f"constexpr std::array<uint8_t, N> m{{{{{elements}}}}};")


def escaped(byte: int) -> str:
    named = {9: "\\t", 10: "\\n", 13: "\\r", 34: '\\"', 63: "\\?", 92: "\\\\"}
    return named.get(byte, chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}")


@pytest.mark.parametrize(
    "initializer",
    [
        lambda data: '"' + "".join(map(escaped, data)) + '"',
        lambda data: "{" + " /* more */\r\n".join(f'"\\x{b:x}"' for b in data) + "}",
        lambda data: '"' + "\\\n".join(f"\\x{b:02x}" for b in data) + '"',
        lambda data: "{" + ",".join(map(hex, np.frombuffer(data, "<u4"))) + "}",
        lambda data: str(np.frombuffer(data, "u1").reshape(-1, 16).tolist()).replace("[", "{").replace("]", "}"),
    ],
)
def test_strings_words_and_rows_among_other_text(initializer: Callable[[bytes], str]) -> None:
    before = """#error don't\nchar *a = "models/*.tflite", *b = "not TFL3", q = '"', *r = R"x(" /*)x";\n"""
    check_reads_as_the_model(f"{before}T m[] = {initializer(model_bytes())};")


@pytest.mark.parametrize(
    "form",
    [
        "unsigned char m[] = {{\n  {hex}\n}};\nunsigned int m_len = 12;\n",
        "\ufeff// {{0x1}}\r\n#define N 16\r\nconst int dims[] = {{1, 2}};\r\n"
        "alignas(8) const char m[N] /* 1, 2 */ = {{{hex},}};",
        "const uint8_t m[] = {{ {decimal} }};",
        "  {hex}\n",
    ],
)
def test_a_model_can_be_a_c_array(form: str) -> None:
    data = models.chain().read_bytes()
    source = form.format(hex=",\n".join(f"0x{b:02x}" for b in data), decimal=",".join(map(str, data)))
    assert report("inspect", write("model.cc", source)) == report("inspect", "model.tflite")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("int x[] = {1, 2, 3};", "no array has 'TFL3'"),
        ("char m[] = {START,\n 0x100};", "line 2: expected a byte such as 0x1c, but got '0x100'"),
        ("char m[] = {START, -129};", "but got '-'"),
        ('char m[] = "\\10\\0\\0\\0TFL3\\x1cab";', "an escape that is not one byte"),
        ('char m[] = "\\10\\0\\0\\0TFL3\\0', "is not closed"),
        ('char m[] = {\n#embed "m.tflite"\n};', "from another file"),
        ("extern const char m[];", "the one that defines it"),
        ("char m[] = {START 1};", "expected a comma"),
        ("char m[] = {START, 1,", "ends inside the model's array, after 9 bytes"),
        ("char m[] = {START}, n[] = {START};", "a second"),
    ],
)
def test_a_damaged_c_array_is_refused(source: str, cause: str) -> None:
    assert cause in refusal("plan", write("model.h", source.replace("START", "8, 0, 0, 0, 0x54, 0x46, 0x4c, 0x33")))
