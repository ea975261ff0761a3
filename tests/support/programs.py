"""The outside programs that tests start. `scripts/test` installs them."""

import os
import shutil
import sys
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[2] / ".tools"


def missing(what):
    pytest.skip(f"{what} is not installed")


def need(program):
    folders = [Path(sys.executable).parent, TOOLS / "conda" / "bin", os.environ["PATH"]]
    return shutil.which(program, path=os.pathsep.join(map(str, folders))) or missing(program)
