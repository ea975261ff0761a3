"""How `learn` and `discover` read their texts."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from topicwalk_services.cli import classify as flags
from topicwalk_services.cli.common import Command, expanded, say

if TYPE_CHECKING:
    from topicwalk.batch import Documents
    from topicwalk.documents import ReadOptions, Source


def _reading(
    text_field: flags.TextFieldOption = None,
    id_field: flags.IdFieldOption = None,
    lines: flags.LinesOption = False,
    input_format: flags.InputFormatOption = None,
    encoding: flags.EncodingOption = None,
    sheet: flags.SheetOption = None,
    no_header: flags.NoHeaderOption = False,
) -> "ReadOptions":
    from topicwalk.documents import ReadOptions

    format: Any = input_format
    fields = tuple(text_field or ())
    return ReadOptions(fields, id_field, (), lines, format, encoding, sheet, no_header)


def with_reading(command: Command) -> Command:
    """Replace the command's parameter `reading` by the options that say how to read files."""
    return expanded(command, "reading", _reading, _reading)


def readable(sources: list["Source"], reading: "ReadOptions") -> Iterator["Documents"]:
    """At the end it says how many documents could not be read."""
    from topicwalk.documents import read_batches

    unreadable, first = 0, ""
    for documents, _ in read_batches(sources, reading, note=say):
        yield documents
        unreadable += len(documents.errors)
        first = first or next(iter(documents.errors.values()), "")
    if unreadable:
        say(f"Left out: {unreadable:,} unreadable. The first: {first}")
