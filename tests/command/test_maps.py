"""The memory map and the plan checker."""

import re
from html.parser import HTMLParser
from pathlib import Path

import models
from driver import CASES, refusal, report, snug
from test_names import each_name

RESNET = CASES / "resnet_int8/model.tflite"


class Page(HTMLParser):
    def __init__(self, path: str) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.text = ""
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.add(tag)
        assert not {"src", "href"} & dict(attrs).keys()

    def handle_data(self, data: str) -> None:
        self.text += data + "\n"


def test_the_page_shows_the_peak_and_each_pass() -> None:
    text = snug("plan", RESNET, "--mode", "compile", "--html", "map.html")
    plan = report("plan", RESNET, "--mode", "compile")
    page = Page("map.html")
    assert plan["peak"]["at"] in text
    assert plan["peak"]["at"] in page.text
    assert plan["peak"]["live_bytes"] == plan["bound_bytes"] <= plan["head_bytes"]
    shown = re.findall(r"^(?:no pass|pack|order|alias|overlap|fuse)\n([\d,]+)", page.text, re.MULTILINE)
    sizes = [int(size.replace(",", "")) for size in shown]
    assert len(sizes) == 6
    assert sizes[0] > sizes[1] > sizes[5] == plan["arena_bytes"]


@each_name
def test_names_stay_text_in_the_page(name: bytes) -> None:
    snug("plan", models.chain(name=name), "--html", "map.html")
    assert not {"script", "b"} & Page("map.html").tags


def test_a_page_that_cannot_be_written_is_named() -> None:
    assert "missing/map.html" in refusal("plan", RESNET, "--html", "missing/map.html")


def test_a_plan_can_be_checked() -> None:
    assert "no byte is overwritten" in snug("plan", RESNET, "--target", "cortex-m55", "--check")
