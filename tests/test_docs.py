"""Runs the `sh` and `python` examples of every page, in order, in a folder of their own.

Examples that need a server, a dump or the internet are fenced as `shell` or `py`.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from topicwalk.pack import open_pack

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]


def examples(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text().lower(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    shutil.copytree(open_pack().path, tmp_path / "home" / "packs" / "starter")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"TOPICWALK_HOME": str(tmp_path / "home"), "PATH": path}
    program = ""  # A page's Python examples build on one another.
    for language, code in examples(page):
        program += code * (language == "python")
        command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", program]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PROJECT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    for name, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not heading or heading in anchors(target), f"{name}#{heading}"
