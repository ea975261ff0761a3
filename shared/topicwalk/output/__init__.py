"""Results as files. Every writer takes JSON Lines, the form in which results are stored."""

from topicwalk.output.layout import Layout
from topicwalk.output.reading import read_results
from topicwalk.output.target import check_target
from topicwalk.output.writers import FORMATS, MEDIA_TYPES, Writer, convert, format_of, open_writer

__all__ = [
    "FORMATS",
    "MEDIA_TYPES",
    "Layout",
    "Writer",
    "check_target",
    "convert",
    "format_of",
    "open_writer",
    "read_results",
]
