"""`topicwalk pack`: building packs, and looking after them."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

from topicwalk.errors import OptionsError, PackError
from topicwalk.options import STARTER
from topicwalk.sources.mirror import CONTACT, WIKIMEDIA, Mirror
from topicwalk.sources.report import Report, size_text
from topicwalk_services.cli.common import JsonOption, console, printable, progress, say
from topicwalk_services.cli.pack_analyze import analyze
from topicwalk_services.cli.pack_export import export

if TYPE_CHECKING:
    from rich.progress import Progress

    from topicwalk.pack.pack import Pack
    from topicwalk.sources.catalogue import Dump

app = typer.Typer(help="Build, list, analyse and export packs.", no_args_is_help=True)

_DOWNLOAD = "With --wiki"
_LOW_REACH = 0.5
_COUNTS = ("articles", "categories", "edges", "memberships", "phrases", "words", "links")


class _Shown(Report):
    """A line for each step, and on a terminal a bar for the current one."""

    def __init__(self, bars: "Progress") -> None:
        self._bars = bars
        self._task = bars.add_task("", total=None, visible=False)

    def step(self, description: str, total_bytes: int | None = None) -> None:
        say(description)
        self._bars.remove_task(self._task)
        self._task = self._bars.add_task("", total=total_bytes)

    def advance(self, size: int) -> None:
        self._bars.advance(self._task, size)

    def note(self, text: str) -> None:
        say(text)


def _flag(name: str, summary: str, panel: str | None = None) -> Any:
    return typer.Option(name, help=summary, rich_help_panel=panel)


def _setting(summary: str, metavar: str, variable: str) -> Any:
    return typer.Option(help=summary, metavar=metavar, envvar=variable, rich_help_panel=_DOWNLOAD)


@app.command()
def build(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call the pack.")],
    more_paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", hidden=True)
    ] = None,
    wiki: Annotated[
        str | None, typer.Option(metavar="DBNAME", help="Download a wiki, such as simplewiki.")
    ] = None,
    paths: Annotated[
        list[Path] | None,
        typer.Option("--from", metavar="PATH...", help="Dumps, SKOS files, tables, or folders."),
    ] = None,
    root: Annotated[
        str | None, typer.Option(metavar="CATEGORY", help="The category above all topics.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="If the files do not say, or to pick labels.")
    ] = None,
    no_text: Annotated[bool, _flag("--no-text", "Skip the articles' text.")] = False,
    no_inherit: Annotated[bool, _flag("--no-inherit", "Leave out the starter's words.")] = False,
    min_reach: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Fail if less reaches the root. For dumps: 0.1."),
    ] = None,
    keep: Annotated[bool, _flag("--keep", "Keep the downloads and tables afterwards.")] = False,
    as_json: JsonOption = False,
    links: Annotated[bool, _flag("--links", "Also download pagelinks.", _DOWNLOAD)] = False,
    dry_run: Annotated[bool, _flag("--dry-run", "Only list the downloads.", _DOWNLOAD)] = False,
    mirror: Annotated[str, _setting("Another server.", "URL", "TOPICWALK_MIRROR")] = WIKIMEDIA,
    contact: Annotated[
        str, _setting("Your e-mail address, for the User-Agent.", "TEXT", "TOPICWALK_CONTACT")
    ] = CONTACT,
) -> None:
    """Build a pack from a wiki's newest dump, or from files. Run it again to resume."""
    from topicwalk.sources.build import BuildOptions, build_from_dump, build_from_files
    from topicwalk.sources.catalogue import newest_dump

    if (wiki is None) == (not paths) or (more_paths and not paths):
        raise OptionsError("Give either --wiki DBNAME or --from PATH...")
    if dry_run and wiki is None:
        raise OptionsError("--dry-run lists what --wiki would download. It cannot go with --from.")
    options = BuildOptions(root, language, not no_text, not no_inherit, min_reach, keep)
    with progress() as bars:
        if wiki is None:
            given = [*(paths or ()), *(more_paths or ())]
            pack = build_from_files(name, given, options, _Shown(bars))
        else:
            server = Mirror(mirror, contact)
            dump = newest_dump(server, wiki, text=not no_text, links=links)
            _announce(dump, server)
            if dry_run:
                return
            pack = build_from_dump(name, server, dump, options, _Shown(bars))
    _show(pack, as_json)


def _announce(dump: "Dump", server: Mirror) -> None:
    total = f"{len(dump.files)} files, {size_text(dump.size)}"
    say(f"{dump.wiki} of {dump.date} from {server.url}: {total}")
    for file in dump.files:
        say(f"{size_text(file.size):>12}  {file.name}")


@app.command("list")
def list_(as_json: JsonOption = False) -> None:
    """List the packs."""
    from rich.table import Table

    from topicwalk.pack.home import list_packs, open_pack
    from topicwalk.sources.workspace import unfinished_builds

    rows = []
    for name in list_packs():
        try:
            rows.append(_facts(open_pack(name)))
        except PackError as error:
            say(f"{name}: {error}")
    if as_json:
        _print_json(rows)
    else:
        table = Table("Name", "Language", "Date", box=None, pad_edge=False)
        for heading in ("Articles", "Categories", "Size"):
            table.add_column(heading, justify="right")
        for row in rows:
            counts = f"{row['articles']:,}", f"{row['categories']:,}", size_text(row["size"])
            table.add_row(row["name"], printable(row["language"]), printable(row["date"]), *counts)
        console().print(table)
    for folder, size in unfinished_builds().items():
        say(f"A build of {folder.name} keeps {size_text(size)} in {folder}")


@app.command()
def info(
    name: Annotated[str, typer.Argument(metavar="[NAME]", envvar="TOPICWALK_PACK")] = STARTER,
    as_json: JsonOption = False,
) -> None:
    """Show what a pack holds, and where it came from."""
    from topicwalk.pack.home import open_pack

    _show(open_pack(name), as_json)


@app.command()
def remove(
    name: Annotated[str, typer.Argument(metavar="NAME")], as_json: JsonOption = False
) -> None:
    """Delete a pack, and what an unfinished build of it has kept."""
    from topicwalk.pack.home import list_packs, remove_pack
    from topicwalk.sources.workspace import discard_build

    had_build = name != STARTER and discard_build(name)
    if name in list_packs() or not had_build:
        remove_pack(name)
    if as_json:
        _print_json({"removed": name})
    else:
        say(f"Removed {name}")


def _facts(pack: "Pack") -> dict[str, Any]:
    return {"name": pack.name, **msgspec.to_builtins(pack.manifest), "path": str(pack.path)}


def _print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def _show(pack: "Pack", as_json: bool) -> None:
    facts, manifest = _facts(pack), pack.manifest
    if as_json:
        _print_json(facts)
    else:
        lines = {key: facts[key] for key in ("name", "source", "date", "language", "root")}
        lines["reach"] = f"{manifest.reach:.1%} of categories"
        if manifest.memberships:
            lines["reach"] += f", {manifest.article_reach:.1%} of categorized articles"
        lines |= {key: f"{facts[key]:,}" for key in _COUNTS}
        lines |= {
            "size": size_text(manifest.size),
            "id": manifest.content_id,
            "path": facts["path"],
        }
        for key, value in [*lines.items(), *(("note", note) for note in manifest.notes)]:
            print(f"{key:<12} {printable(value)}")
    if not manifest.memberships:
        say("This pack has no categorized articles: its graph can be analysed, but no text linked.")
    elif min(manifest.reach, manifest.article_reach) < _LOW_REACH:
        say(
            f"Low reach: {manifest.article_reach:.0%} of the articles and {manifest.reach:.0%} of "
            f"the categories have a way up to {manifest.root!r}. The rest count only towards "
            "topics that you name yourself."
        )


app.command()(analyze)
app.command()(export)
