import pytest

from support.wikis import save
from topicwalk.sources.build import BuildOptions, build_from_files
from topicwalk.sources.report import Report


class Recorder(Report):
    def __init__(self):
        self.steps, self.notes, self.totals, self.done = [], [], {}, {}
        self.stop_at = None

    def step(self, description, total_bytes=None):
        if description == self.stop_at:
            raise KeyboardInterrupt
        self.steps.append(description)
        self.totals[description] = total_bytes

    def advance(self, size):
        self.done.setdefault(self.steps[-1], []).append(size)

    def note(self, text):
        self.notes.append(text)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty one. The builds here do without the starter, which would be compiled anew."""
    monkeypatch.setenv("TOPICWALK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def report():
    return Recorder()


@pytest.fixture
def build(tmp_path, home, report):
    """`build({file name: content})`. Without files, it builds from the same ones again."""
    folders = []

    def build(files=None, name="wiki", **options):
        if files is not None:
            folders.append(save(tmp_path / f"input{len(folders)}", files))
        report.steps.clear()
        return build_from_files(name, folders[-1:], BuildOptions(inherit=False, **options), report)

    return build


@pytest.fixture
def tables(build, home):
    """Build, and give the folder of plain tables that the dumps became."""

    def tables(files, **options):
        build(files, keep=True, **options)
        return next(home.glob("builds/wiki/steps/tables-*"))

    return tables
