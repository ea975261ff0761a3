"""What `classify` shows on a terminal. Users' text goes through `printable`, and is no markup."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from topicwalk.options import Options
from topicwalk.results import PATH_SEPARATOR, Result, Topic
from topicwalk_services.cli.common import console, printable, progress

if TYPE_CHECKING:
    from topicwalk.documents import Source
    from topicwalk_services.cli.classify_state import ClassifiedBatch, RunState

_TABLE_ROWS = 40
_DETAILED_ROWS = 10
_CHART_TOPICS = 25
_EXCERPT = 400
_WORTH_A_MENTION = 0.05
_EIGHTHS = " ▏▎▍▌▋▊▉"
_REASONS = {
    "subject": "shares the subject {}",
    "vectors": "like '{}'",
    "words": "a word of the topic",
    "learned": "learned",
}
_NONE_FITS = "none of these fits well"
_POOR_FIT = 0.1  # A relevance. The page has the same bar.
_NO_EVIDENCE = "no evidence for any topic"


@contextmanager
def to_terminal(options: Options) -> Iterator[Callable[[ClassifiedBatch], None]]:
    """Shows the first documents, and a chart of them all."""
    detailed = options.with_entities or options.categories > 0 or not 0 < options.top <= 3
    room = _DETAILED_ROWS if detailed else _TABLE_ROWS
    shown: list[tuple[Result, str]] = []
    leaders: Counter[str | None] = Counter()

    def add(done: ClassifiedBatch) -> None:
        for index, result in enumerate(done.results[: room - len(shown)]):
            shown.append((result, done.documents.texts[index][: _EXCERPT + 1]))
        leaders.update(_path(row.topics[0])[0] if row.topics else None for row in done.results)

    try:
        yield add
    finally:
        if detailed or len(shown) == 1:
            for result, text in shown:
                console().print(_details(result, text, titled=len(shown) > 1))
        elif shown:
            console().print(_table(shown))
        if more := leaders.total() - len(shown):
            console().print(f"and {more:,} more: -o FILE or a pipe gets every row", style="dim")
        if leaders.total() >= _DETAILED_ROWS and set(leaders) != {None}:
            console().print(_chart(leaders))


@contextmanager
def progress_bar(sources: Sequence[Source]) -> Iterator[Callable[[RunState], None]]:
    sizes = [each.path.stat().st_size if each.path else 0 for each in sources]
    with progress() as bars:
        task = bars.add_task("Reading", total=sum(sizes) if all(sizes) else None)

        def show(state: RunState) -> None:
            description = f"{state.counts.total():,} documents"
            bars.update(task, description=description, completed=state.checkpoint.bytes_read)

        yield show


def _path(topic: Topic) -> tuple[str, ...]:
    return *(topic.parents or ()), topic.name


def _plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def share_bar(share: float, width: int) -> Text:
    full, part = divmod(round(share * width * 8), 8)
    if console().options.ascii_only:
        return Text(("#" * full).ljust(width), "cyan")
    return Text(("█" * full + _EIGHTHS[part].strip()).ljust(width), "cyan")


def _fits_none(result: Result) -> bool:
    """A score is only a share, which some topic must get."""
    relevances = [topic.relevance for topic in result.topics if topic.relevance is not None]
    return max(relevances, default=1) < _POOR_FIT


def _outcome(result: Result) -> Text:
    return _plain(result.error, "red") if result.error else Text(_NO_EVIDENCE, "yellow")


def _table(shown: Sequence[tuple[Result, str]]) -> Table:
    table = Table(box=None, header_style="bold", pad_edge=False, expand=True)
    table.add_column("id", overflow="fold", max_width=max(console().width // 5, 8))
    table.add_column("text", no_wrap=True, ratio=1, style="dim")
    for name in shown[0][0].kept or {}:
        table.add_column(_plain(name), no_wrap=True, max_width=16)
    table.add_column("", no_wrap=True)
    table.add_column("topics", ratio=1)
    for result, text in shown:
        kept = [_plain("" if v is None else str(v)[:99]) for v in (result.kept or {}).values()]
        scores = [
            _plain(f"{topic.name} {topic.score:.2f}", "dim" if rank else "bold")
            for rank, topic in enumerate(result.topics)
            if rank == 0 or topic.score >= _WORTH_A_MENTION
        ]
        topics = Text("  ", no_wrap=True).join(scores) if scores else _outcome(result)
        if is_poor := _fits_none(result):
            topics = Text.assemble((_NONE_FITS, "yellow"), ": ", topics, style="dim", no_wrap=True)
        bar = share_bar(result.topics[0].score if scores and not is_poor else 0, 8)
        table.add_row(_plain(result.id), _plain(text), *kept, bar, topics)
    return table


def _details(result: Result, text: str, titled: bool) -> RenderableType:
    parts: list[RenderableType] = []
    if titled:
        parts.append(_plain(result.id, "bold reverse"))
    if text and (titled or result.entities):
        parts += [_marked(text, result), ""]
    parts += [_plain(f"{name}: {value}", "dim") for name, value in (result.kept or {}).items()]
    width = min(max((_plain(topic.name).cell_len for topic in result.topics), default=0), 40)
    parts += [Text(_NONE_FITS, "yellow")] * _fits_none(result)
    parts += [topic_tree(topic, width) for topic in result.topics] or [_outcome(result)]
    if result.categories:
        names = ", ".join(category.name for category in result.categories)
        parts.append(Text.assemble(("Categories: ", "dim"), _plain(names)))
    if result.entities:
        names = ", ".join(list(dict.fromkeys(entity.article for entity in result.entities))[:20])
        parts.append(Text.assemble(("Entities: ", "dim"), _plain(names)))
    return Group(*parts, *([""] if titled else []))


def _marked(text: str, result: Result) -> Text:
    """The start of the text, with its entities underlined."""
    marked, position = Text(), 0
    for entity in result.entities or []:
        if position <= entity.start and entity.end <= _EXCERPT:
            marked.append(printable(text[position : entity.start]))
            marked.append(printable(text[entity.start : entity.end]), "underline cyan")
            position = entity.end
    return marked.append(printable(text[position:_EXCERPT]) + "..." * (len(text) > _EXCERPT))


def topic_tree(topic: Topic, width: int) -> Tree:
    name = _plain(topic.name, "bold")
    name.align("left", max(width, name.cell_len))
    measure = (
        f"{topic.paths} paths" if topic.relevance is None else f"relevance {topic.relevance:.2f}"
    )
    line = Text.assemble(
        name, "  ", share_bar(topic.score, 20), f" {topic.score:.2f}  ", (measure, "dim")
    )
    if topic.parents:
        line.append_text(_plain(f"  in {PATH_SEPARATOR.join(topic.parents)}", "dim"))
    tree = Tree(line, guide_style="dim")
    arrow = " > " if console().options.ascii_only else " → "
    for evidence in topic.evidence or []:
        reason = _REASONS.get(evidence.source or "graph")
        steps = (
            [f" ({reason.format(evidence.via)})"] if reason else [arrow + s for s in evidence.path]
        )
        path = _plain("".join(steps), "dim")
        tree.add(Text.assemble(f"{evidence.share:4.0%} ", _plain(evidence.text, "cyan"), path))
    return tree


def _chart(leaders: Counter[str | None]) -> RenderableType:
    ranked = [(name, count) for name, count in leaders.most_common() if name][:_CHART_TOPICS]
    table = Table.grid(padding=(0, 2))
    for justify in ("left", "left", "right", "right"):
        table.add_column(justify=justify)
    for name, count in ranked:
        bar = share_bar(count / ranked[0][1], 30)
        table.add_row(_plain(name), bar, f"{count:,}", f"{count / leaders.total():.0%}")
    return Group("", Text("Documents by their first topic", "bold"), table)
