"""What `learn` tells a terminal."""

from topicwalk.learning.report import Report
from topicwalk_services.cli.common import console, printable
from topicwalk_services.cli.tables import plain_table

_DOUBTS_SHOWN = 10
_SKEWED = 0.5


def show_report(report: Report) -> None:
    out = console()
    texts = _count(report.texts, report.texts_seen, "unlabelled texts")
    out.print(
        f"Learned from {texts} and {_count(report.examples, report.examples_seen, 'examples')}."
    )
    if report.accuracy is not None:
        out.print(f"Cross-validated accuracy on the examples: {report.accuracy:.3f}")
    if report.skew >= _SKEWED:
        out.print("The topics are very uneven in these texts, so mostly their shares were learned.")
    table = plain_table("Topic", "Examples", "Share")
    table.add_column("New words")
    for topic in report.topics:
        share = "" if topic.share is None else f"{topic.share:.1%}"
        words = printable(", ".join(topic.words))
        table.add_row(printable(topic.name), f"{topic.examples:,}", share, words)
    out.print("", table)
    if report.doubts:
        out.print("\nThese examples may be mislabelled:")
    for doubt in report.doubts[:_DOUBTS_SHOWN]:
        labels = ", ".join(doubt.labels)
        out.print(printable(f"{doubt.id}: {labels}, but it looks like {doubt.predicted}"))
        out.print("  " + printable(doubt.text), style="dim")


def _count(used: int, seen: int, what: str) -> str:
    return f"{used:,} {what}" + f" (of {seen:,})" * (seen > used)
