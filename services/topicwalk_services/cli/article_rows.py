"""What `categories` and `types` share: reading pages, and showing or writing rows."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import typer

from topicwalk.articles.answers import Suggested, Typed
from topicwalk.articles.pages import Page
from topicwalk.articles.reading import read_runs
from topicwalk.documents import Source
from topicwalk.files.drafts import write_whole
from topicwalk.output import Layout, check_target, convert, format_of
from topicwalk.output.resumable import ResumableFile
from topicwalk_services.cli.common import console, printable, progress, say
from topicwalk_services.cli.status_counts import StatusCounts

T = TypeVar("T")
Row = TypeVar("Row", Suggested, Typed)

OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write .jsonl, .csv, .parquet or .xlsx."),
]
ExplainOption = Annotated[bool, typer.Option(help="Name what is behind each answer.")]

_SHOWN = 200
_WRITTEN_AT_ONCE = 256


def counted(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    with progress() as bars:
        yield from bars.track(items, total, description=description)


def pages_of(sources: list[Source]) -> Iterator[Page]:
    sizes = [source.path.stat().st_size if source.path else 0 for source in sources]
    with progress() as bars:
        task = bars.add_task("Reading", total=sum(sizes) if all(sizes) else None)
        for run in read_runs(sources, note=say):
            yield from run.pages
            bars.update(task, completed=run.bytes_read)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Any]], title: str = "") -> None:
    from rich.table import Table

    rows = list(rows)
    table = Table(box=None, header_style="bold", pad_edge=False)
    for at, heading in enumerate(headings):
        is_number = any(isinstance(row[at], int | float) for row in rows)
        table.add_column(heading, justify="right" if is_number else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    if title:
        console().print(f"\n{printable(title)}", style="bold underline")
    console().print(table)


def _cell(value: Any) -> str:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
    return printable("; ".join(value) if isinstance(value, list) else value or "")


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def _lines(rows: Iterable[object]) -> Iterator[bytes]:
    encoder, rest = msgspec.json.Encoder(), iter(rows)
    while batch := list(islice(rest, _WRITTEN_AT_ONCE)):
        yield encoder.encode_lines(batch)


def show(
    rows: Iterable[T], headings: Sequence[str], cells: Callable[[T], list[Sequence[Any]]]
) -> None:
    """A terminal gets a table of the first rows, and a pipe gets all as JSON Lines."""
    if not sys.stdout.isatty():
        return write(rows, None, Layout(()))
    rest = iter(rows)
    first = list(islice(rest, _SHOWN + 1))
    if isinstance(rest, Generator):
        rest.close()
    if first:
        print_table(headings, [line for row in first[:_SHOWN] for line in cells(row)])
    if len(first) > _SHOWN:
        say(f"These are the first {_SHOWN}. A pipe or a file gets every row.")
    return None


def check_output(output: Path | None) -> None:
    if output:
        check_target(output, format_of(output.name))


def write(rows: Iterable[object], output: Path | None, layout: Layout, format: str = "") -> None:
    if output is None:
        sys.stdout.buffer.writelines(_lines(rows))
        return
    format = format or format_of(output.name)
    if output.exists() and not output.is_file():
        write_whole(output, convert(_lines(rows), format, layout))
        return
    with ResumableFile(output, format, layout, run=None, resume=False) as file:
        for lines in _lines(rows):
            file.write(lines, None)


def counting_statuses(rows: Iterable[Row], statuses: StatusCounts) -> Iterator[Row]:
    for row in rows:
        statuses.add_rows([row])
        yield row


def report_failures(statuses: StatusCounts) -> None:
    if failed := statuses.counts["error"]:
        say(f"{failed:,} of {statuses.counts.total():,} failed. The first: {statuses.first_error}")
    if statuses.all_failed:
        raise typer.Exit(1)
