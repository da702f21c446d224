"""snug pack."""

import csv
import itertools
import random

import pytest
from driver import refusal, snug, write

HEADING = "id,lower,upper,size\n"


def packed(text: str, *flags: object) -> list[dict[str, str]]:
    """The rows that come back, checked for overlaps."""
    rows = list(csv.DictReader(snug("pack", write("p.csv", text), *flags).splitlines()))
    boxes = [[int(row[key].removesuffix(".0")) for key in ("lower", "upper", "offset", "size")] for row in rows]
    for (lower, upper, offset, size), (start, end, place, length) in itertools.combinations(boxes, 2):
        assert max(lower, start) >= min(upper, end) or max(offset, place) >= min(offset + size, place + length)
    return rows


def height(rows: list[dict[str, str]]) -> int:
    return max(int(row["offset"]) + int(row["size"]) for row in rows)


def tiling(seed: int) -> list[str]:
    """Rows that fill 1,024 bytes exactly, over times too large for 32 bits."""
    rng = random.Random(seed)
    boxes = [(-(2**40), 2**40, 1024)]
    while len(boxes) < 30:
        lower, upper, size = boxes.pop(rng.randrange(len(boxes)))
        time, part = rng.randint(lower, upper), rng.randint(0, size)
        boxes += rng.choice(
            [[(lower, time, size), (time, upper, size)], [(lower, upper, part), (lower, upper, size - part)]]
        )
    return [f"{i},{lower},{upper},{size}\n" for i, (lower, upper, size) in enumerate(boxes)]


@pytest.mark.parametrize("seed", range(8))
def test_a_perfect_tiling_is_found_in_any_row_order(seed: int) -> None:
    for lines in (tiling(seed), tiling(seed)[::-1]):
        rows = packed(HEADING + "".join(lines), "--capacity", "1k")
        assert [row["id"] for row in rows] == [line.split(",")[0] for line in lines]
        assert height(rows) == 1024
    assert height(packed(HEADING + "".join(tiling(seed)))) == 1024


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffid,lower,upper,size\r\n"a,b", 0 ,2,5\r\n\r\nc,2,3,5\r\n,,,\r\n',
        "Buffers\n\nsize;offset;upper;id;lower\n5;99;2;a,b;0\n5;;3;c;2",
        "id\tlower\tupper\tsize\na,b\t0.0\t2.0\t5.0\nc\t2\t3\t5\n",
    ],
)
def test_the_file_may_come_from_a_spreadsheet(text: str) -> None:
    assert [(row["id"], row["offset"]) for row in packed(text, "--capacity", 5)] == [("a,b", "0"), ("c", "0")]


def test_no_buffers_is_no_problem() -> None:
    assert snug("pack", write("p.csv", HEADING), "--capacity", 0) == "id,lower,upper,size,offset\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected a heading"),
        ("id,lower,size\n", "line 1: expected a column named upper"),
        ("lower,upper,size,size\n", "two columns are named size"),
        ("lower,upper,size,alignment\n", "alignment is not supported"),
        (HEADING + "a,0,1,2\nb,0,1,-2\n", "line 3: expected a whole number from 0 to 268435456 for size, but got '-2'"),
        (HEADING + "a,0,1.5,2\n", "for upper, but got '1.5'"),
        (HEADING + "a,0,1\n", "for size, but got ''"),
        (HEADING + "a,0,1,2,000\n", "expected 4 cells, but got 5"),
        (HEADING + "a,3,1,2\n", "lower is 3, which is after upper, 1"),
        (HEADING + "a,0,2,6\nb,1,3,5\n", "cannot fit in 10 bytes: 11 are live at once"),
        (HEADING + "a,0,1,1\n" * 65535, "at most 65534 buffers"),
    ],
    ids=lambda value: value[:40],
)
def test_a_wrong_problem_names_its_cause(text: str, cause: str) -> None:
    assert cause in refusal("pack", write("p.csv", text), "--capacity", 10)
