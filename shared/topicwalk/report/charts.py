"""What a report's charts hold, whatever they are drawn in."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace

from topicwalk.errors import OptionsError
from topicwalk.report.corpus import Corpus, Group
from topicwalk.report.grouping import NO_VALUE
from topicwalk.report.periods import Every
from topicwalk.report.totals import Example, Subject, TopicTotal, Totals, ranked, rolled_up
from topicwalk.results import PATH_SEPARATOR

Measure = Literal["documents", "score", "paths"]

DEFAULT_TOP = 30
DEFAULT_TOP_IN_GROUPS = 12
_CAPTIONS = {
    "documents": "Documents by their first topic",
    "score": "{} by the sum of their scores",
    "paths": "{} by their number of shortest paths",
}


@dataclass(frozen=True)
class Bar:
    """`share` is of the chart's total, or of its documents where each may count for several bars.

    A bar that `is_rest` adds up the topics without a bar.
    """

    name: str
    amount: float
    share: float
    examples: list[Example] = field(default_factory=list)
    is_rest: bool = False
    below: list["Bar"] = field(default_factory=list)


@dataclass(frozen=True)
class Chart:
    title: str
    group: Group
    bars: list[Bar]

    def leads(self, bar: Bar) -> bool:
        most = max((other.amount for other in self.bars if not other.is_rest), default=0)
        return not bar.is_rest and 0 < bar.amount == most

    @property
    def documents(self) -> str:
        return counted(self.group.statuses.total(), "document")


@dataclass(frozen=True)
class Report:
    """The charts of the groups share their topics and the order of them, to be compared."""

    title: str
    measure: Measure
    by: str | None
    whole: Chart
    groups: list[Chart]
    of: Subject = "topics"
    every: Every | None = None
    left_out: int = 0

    @property
    def caption(self) -> str:
        listed = self.of != "topics" and self.measure == "documents"
        caption = "{} by the documents that have them" if listed else _CAPTIONS[self.measure]
        return caption.format(self.of.capitalize())

    @property
    def grouping(self) -> str:
        rest = f", without its {self.left_out:,} rarer tags" if self.left_out else ""
        return f"{self.every} of {self.by}" if self.every else f"{self.by}{rest}"

    @property
    def periods(self) -> list[Chart]:
        return [chart for chart in self.groups if self.every and chart.title != NO_VALUE]

    def amount(self, bar: Bar) -> str:
        return f"{bar.amount:,.1f}" if self.measure == "score" else f"{bar.amount:,.0f}"


def make_report(
    corpus: Corpus,
    title: str,
    measure: Measure = "documents",
    top: int | None = None,
    depth: int = 1,
) -> Report:
    """Give the `top` largest topics a bar (0: all of them), and also each group's largest.

    Of a tree, those are the branches on the level `depth`.
    """
    if top is None:
        top = DEFAULT_TOP_IN_GROUPS if corpus.groups else DEFAULT_TOP
    names = _largest(corpus.whole, measure, depth)
    if measure == "paths" and corpus.whole.topics and not names:
        raise OptionsError("these results count no paths; classify with --method paths")
    # Nearly every period or tag would bring a category or entity of its own.
    led = corpus.groups.values() if corpus.of == "topics" and not corpus.every else ()
    leaders = {name for group in led for name in _largest(group, measure, depth)[:1]}
    shown = [name for rank, name in enumerate(names) if not top or rank < top or name in leaders]
    rest = set(names) - set(shown) if corpus.of == "topics" else set()

    def chart(title: str, group: Group) -> Chart:
        return Chart(title, group, _bars(group, measure, depth, shown, rest, corpus.of))

    groups = [chart(value, group) for value, group in corpus.groups.items()]
    whole = chart("Whole corpus", corpus.whole)
    return Report(
        title, measure, corpus.by, whole, groups, corpus.of, corpus.every, corpus.left_out
    )


def longest(charts: list[Chart]) -> float:
    """The share that fills a bar, on the one scale of these charts."""
    return max((bar.share for chart in charts for bar in chart.bars), default=0) or 1


def timeline_scale(report: Report) -> float:
    """The share that fills a column. A period of very few documents does not set it."""
    enough = max(chart.group.statuses.total() for chart in report.periods) / 10
    charts = (chart for chart in report.periods if chart.group.statuses.total() >= enough)
    return max((b.share for c in charts for b in c.bars if not b.is_rest), default=0) or 1


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{int(100 * share + 0.5)}%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _branches(group: Group, depth: int) -> dict[tuple[str, ...], Totals]:
    """With the first `depth` names of each path as one."""
    totals = {
        key: replace(t, path=(PATH_SEPARATOR.join(t.path[:depth]), *t.path[depth:]))
        if t.path
        else t
        for key, t in group.topics.items()
    }
    return rolled_up(totals)


def _largest(group: Group, measure: Measure, depth: int) -> list[str]:
    return _by_amount(_branches(group, depth)[()], measure)


def _by_amount(totals: Totals, measure: Measure) -> list[str]:
    amounts = {name: getattr(total, measure) for name, total in ranked(totals)}
    return sorted(filter(amounts.get, amounts), key=lambda name: -amounts[name])


def _bars(
    group: Group, measure: Measure, depth: int, shown: list[str], rest: set[str], of: Subject
) -> list[Bar]:
    branches = _branches(group, depth)
    amounts = {name: getattr(total, measure) for name, total in branches[()].items()}
    whole = sum(amounts.values()) or 1
    if of != "topics" and measure == "documents":
        whole = group.statuses.total() - group.statuses["error"] or 1

    def bar(name: str, total: TopicTotal) -> Bar:
        amount, children = getattr(total, measure), branches[total.path] if total.path else {}
        below = [bar(child, children[child]) for child in _by_amount(children, measure)]
        return Bar(name, amount, amount / whole, total.examples, below=below)

    bars = [bar(name, branches[()].get(name, TopicTotal())) for name in shown]
    if rest:
        amount = sum(amounts[name] for name in sorted(rest & amounts.keys()))
        bars.append(Bar(counted(len(rest), "other topic"), amount, amount / whole, is_rest=True))
    return bars
