"""The manual's pages, and the blocks of code in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks_in(page):
    """Each as its language, any word after that, and its text."""
    return re.findall(r"^```(\w*) ?(.*)\n((?:.*\n)*?)```$", PAGES[page].read_text(), re.MULTILINE)


def pages_with(*languages):
    return [page for page in PAGES if any(block[0] in languages for block in blocks_in(page))]
