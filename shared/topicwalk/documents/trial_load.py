"""Whether a workbook fits in memory, found by loading it in a process that can be stopped.

Calamine holds a sheet as a rectangle, with a copy of a shared string in each cell that uses it.
So a few kilobytes of any of its formats can ask for gigabytes.
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from topicwalk.errors import LimitError
from topicwalk.extras import require
from topicwalk.files import limits

# Other faults are left to the real reading, which has messages for them.
_PROGRAM = """
import sys
sys.path.append(sys.argv[1])
from python_calamine import CalamineWorkbook

def tried(load, source, **options):
    try:
        return load(source, **options)
    except Exception as error:
        if "limit exceeded" in str(error):
            raise

if book := tried(CalamineWorkbook.from_filelike, sys.stdin.buffer):
    [tried(book.get_sheet_by_name, name, load_merged_cells=False) for name in book.sheet_names]
"""
_LOOK_SECONDS = 0.01


def check_fits(file: IO[bytes], name: str, calamine: Any) -> None:
    psutil = require("psutil", "documents")
    command = [sys.executable, "-I", "-S", "-c", _PROGRAM, Path(calamine.__file__).parents[1]]
    with tempfile.TemporaryFile() as copy:
        file.seek(0)
        shutil.copyfileobj(file, copy)
        most = limits.FREE_WORKBOOK_BYTES + limits.MAX_EXPANSION_RATIO * copy.tell()
        most = min(most, limits.MAX_WORKBOOK_BYTES)
        copy.seek(0)
        with psutil.Popen(command, stdin=copy, stderr=subprocess.DEVNULL) as trial:
            while trial.poll() is None:
                with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                    if trial.memory_info().rss > most:
                        trial.kill()
                    trial.wait(_LOOK_SECONDS)
    if trial.returncode:
        raise LimitError(
            f"{name}: its sheets do not fit in memory, where the limit for this workbook is "
            f"{most >> 20:,} MiB; clear stray cells far from the table, or save it as CSV"
        )
