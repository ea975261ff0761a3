"""`topicwalk discover`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from topicwalk.errors import OptionsError
from topicwalk.options import STARTER, Options
from topicwalk_services.cli import classify as flags
from topicwalk_services.cli.common import (
    JsonOption,
    LanguageOption,
    PackOption,
    console,
    printable,
    progress,
    say,
)
from topicwalk_services.cli.corpus_input import readable, with_reading

if TYPE_CHECKING:
    from topicwalk.discovery.findings import Discovery
    from topicwalk.documents import ReadOptions

app = typer.Typer()

_WORDS_SHOWN = 8


@app.command()
@with_reading
def discover(
    reading: "ReadOptions",
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="FILE...", help="The corpus. - is a pipe.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.yaml", help="For --topics to use."),
    ] = None,
    count: flags.CountOption = None,
    pack: PackOption = STARTER,
    language: LanguageOption = None,
    seed: flags.SeedOption = 0,
    as_json: JsonOption = False,
) -> None:
    """Find the topics of a corpus, and write them as a topics file.

    A terminal gets a table of them, and a pipe gets JSON.
    """
    from topicwalk.discovery.discoverer import Discoverer
    from topicwalk.discovery.findings import check_replaceable
    from topicwalk_services.cli.classify_inputs import sources_of

    if not inputs and sys.stdin.isatty():
        raise OptionsError("there is nothing to find topics in: give a file")
    if output:
        check_replaceable(output)
    sources = sources_of(inputs or [], output)
    discoverer = Discoverer(Options(pack, language=language), count=count, seed=seed)
    with progress() as bars:
        bars.add_task("Finding topics", total=None)
        discoverer.add_documents(readable(sources, reading))
        found = discoverer.discover()
    if output:
        found.save(output)
    if as_json or not sys.stdout.isatty():
        typer.echo(msgspec.json.encode(found))
    else:
        _show(found)
    if count and len(found.topics) < count:
        say(f"the texts are too alike for {count} topics")
    say(f"the topics are in {output}" if output else "-o FILE.yaml saves the topics")


def _show(found: "Discovery") -> None:
    from topicwalk_services.cli.tables import plain_table

    sampled = f", from a sample of {found.sampled:,}" * (found.sampled < found.texts)
    table = plain_table("Topic", "Texts", "Share")
    table.add_column("Telling words")
    for topic in found.topics:
        words = printable(", ".join(topic.words[:_WORDS_SHOWN]))
        table.add_row(printable(topic.name), f"{topic.documents:,}", f"{topic.share:.0%}", words)
    console().print(f"The topics of {found.texts:,} texts{sampled}:\n", table)
