"""A report as one HTML file, which runs no script and loads nothing."""

from html import escape
from importlib.resources import files

from topicwalk.report.charts import Bar, Chart, Report, longest, percent, timeline_scale
from topicwalk.report.grouping import MAX_GROUPS
from topicwalk.report.totals import SNIPPET_CHARACTERS, Example

_STATUSES = {"ok": "With a topic", "no_evidence": "No evidence", "error": "Errors"}
_PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title} · topicwalk</title>
<style>
{style}</style>
</head>
<body>
<header>
<h1 dir="auto">{title}</h1>
<p class="hint">{caption}. Click a name to open it.</p>
</header>
<dl class="counts">{counts}</dl>
{charts}
<footer class="hint">Made with topicwalk</footer>
</body>
</html>
"""


def render_page(report: Report) -> bytes:
    statuses = report.whole.group.statuses
    counts = {"Documents": statuses.total()} | {n: statuses[s] for s, n in _STATUSES.items()}
    charts = _chart(report, report.whole, longest([report.whole]))
    if report.by is not None:
        scale = longest(report.groups)
        filled = [chart for chart in report.groups if chart.group.statuses]
        shown = filled if len(filled) <= MAX_GROUPS else []
        groups = "\n".join(_chart(report, chart, scale) for chart in shown)
        charts = (
            f'<h2>By {escape(report.grouping)} <span class="hint">on one scale</span></h2>\n'
            f"{_timeline(report) if report.every else ''}"
            f'<div class="groups">\n{groups}\n</div>\n<h2>Together</h2>\n{charts}'
        )
    return _PAGE.format(
        title=escape(report.title),
        caption=report.caption,
        style=files(__package__).joinpath("page.css").read_text(encoding="utf-8"),
        counts="".join(f"<div><dt>{n}</dt><dd>{count:,}</dd></div>" for n, count in counts.items()),
        charts=charts,
    ).encode(errors="replace")


def _chart(report: Report, chart: Chart, scale: float) -> str:
    rows = "\n".join(_row(report, chart, bar, scale) for bar in chart.bars)
    classified = chart.group.statuses["ok"]
    part = "" if classified == chart.group.statuses.total() else f", {classified:,} with a topic"
    empty = '<p class="hint">No document here got a topic.</p>'
    return (
        f'<section class="chart"><header><h3 dir="auto">{escape(chart.title)}</h3>'
        f'<span class="hint">{chart.documents}{part}</span></header>\n'
        f"{rows if chart.group.topics else empty}\n</section>"
    )


def _timeline(report: Report) -> str:
    """A line of columns for each bar, with a column for each period."""
    periods, scale = report.periods, timeline_scale(report)
    sizes = [chart.group.statuses.total() for chart in periods]
    lines = [("Documents", [(size / max(sizes), f"{size:,}") for size in sizes])]
    for at, bar in enumerate(report.whole.bars):
        own = (chart.bars[at] for chart in periods)
        cells = [(min(b.share / scale, 1), f"{percent(b.share)} ({report.amount(b)})") for b in own]
        lines += [] if bar.is_rest else [(bar.name, cells)]
    rows = "\n".join(
        f'<bdi class="name">{escape(name)}</bdi><div class="columns">'
        + "".join(
            f'<i style="--height:{height:.1%}" title="{chart.title}: {escape(label)}"></i>'
            for chart, (height, label) in zip(periods, cells, strict=True)
        )
        + "</div>"
        for name, cells in lines
    )
    ends = dict.fromkeys(periods[at].title for at in (0, len(periods) // 2, -1))
    axis = "".join(f"<span>{title}</span>" for title in ends)
    return (
        f'<section class="timeline">{rows}\n<span class="hint">A full column is '
        f'{escape(percent(scale))}</span><div class="axis hint">{axis}</div></section>\n'
    )


def _row(report: Report, chart: Chart, bar: Bar, scale: float) -> str:
    name = escape(bar.name)
    kind = "rest" if bar.is_rest else "lead" if chart.leads(bar) else "some" if bar.amount else "no"
    cells = (
        f'<bdi class="name" title="{name}">{name}</bdi>'
        f'<span class="bar" style="width:{bar.share / scale:.2%}"></span>'
        f'<span class="amount hint">{report.amount(bar)}</span>'
        f'<span class="share">{escape(percent(bar.share))}</span>'
    )
    if not (bar.examples or bar.below):
        return f'<div class="row {kind}">{cells}</div>'
    examples = "".join(map(_example, bar.examples))
    below = "".join(_row(report, chart, child, scale) for child in bar.below)
    inside = f'<div class="branch">{below}</div>' * bool(below) + f"<ul>{examples}</ul>" * bool(
        examples
    )
    return f'<details><summary class="row {kind}">{cells}</summary>{inside}</details>'


def _example(example: Example) -> str:
    text = example.text + "…" * (len(example.text) == SNIPPET_CHARACTERS)
    facts = f"id <bdi>{escape(example.id)}</bdi> · score {escape(percent(example.score))}"
    return f'<li><p dir="auto">{escape(text)}</p><span class="hint">{facts}</span></li>'
