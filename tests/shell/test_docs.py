"""The manual and the benchmarks keep up with the code."""

import argparse
import re
from pathlib import Path

import pytest
from django.core.management.base import BaseCommand
from markdown_it import MarkdownIt

from benchmarks.everything import coverage

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
REFERENCE = (ROOT / "docs" / "reference.md").read_text()


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def anchors(page):
    """As GitHub makes them."""
    parsed = tokens(page)
    headings = [parsed[n + 1].content for n, token in enumerate(parsed) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    targets = filter(None, (child.attrs.get("href") or child.attrs.get("src") for child in inline))
    return [target for target in targets if ":" not in target]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for link in relative_links(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


def test_the_reference_has_exactly_each_command_s_options():
    djangos = BaseCommand().create_parser("", "")._option_string_actions
    for name, parser in coverage.commands():
        row = re.search(rf"^\| `{name}[ `][^|]*\|[^|]*", REFERENCE, re.MULTILINE)
        assert row, name
        options = {
            a.option_strings[0] for a in parser._actions if a.option_strings and a.help != argparse.SUPPRESS
        }
        assert set(re.findall(r"--[\w-]+", row[0])) == options - set(djangos), name


def test_the_reference_names_every_setting():
    settings = (ROOT / "listenlab" / "settings.py").read_text()
    variables = set(re.findall(r'environ\.get\("(\w+)"', settings))
    assert "LISTENLAB_HOME" in variables
    assert not [name for name in variables if f"`{name}`" not in REFERENCE]


def test_every_command_and_route_has_a_timing_case(monkeypatch):
    assert coverage.gaps() == []
    monkeypatch.setattr(coverage, "CASES", [case for case in coverage.CASES if case.name != "study open"])
    assert coverage.gaps() == ["The command “study open” has no case in commands.py."]
