import json

import pytest
from typer.testing import CliRunner

from support.packs import make_pack
from topicwalk_services.cli.evaluate import app

ARTICLES = {
    "Law": "Supreme Court",
    "Music": "Miles Davis",
    "Sports": "Roger Federer",
    "Food and drink": "Pad Thai",
    "Physics": "Higgs Boson",
    "=Art": "Mona Lisa",
    "History": "Roman Empire",
}


@pytest.fixture(scope="session")
def articles():
    """Each topic of the pack, with the one article under it."""
    return ARTICLES


@pytest.fixture(scope="session")
def pack(tmp_path_factory):
    categories = [edge for name in ARTICLES for edge in ((name, "Root"), (f"In {name}", name))]
    members = [(article, f"In {name}") for name, article in ARTICLES.items()]
    return make_pack(tmp_path_factory.mktemp("pack"), categories=categories, articles=members).name


@pytest.fixture
def run(pack, tmp_path, monkeypatch):
    """The command, in an empty folder. `rows` become in.jsonl."""
    monkeypatch.chdir(tmp_path)

    def command(*given, rows=None):
        if rows is not None:
            rows = [dict(zip(("text", "label"), row, strict=False)) for row in rows]
            (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
            given = ("in.jsonl", *given)
        done = CliRunner().invoke(app, [*map(str, given), "--pack", pack], catch_exceptions=False)
        command.messages = done.stderr
        return json.loads(done.stdout)

    return command
