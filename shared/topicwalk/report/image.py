"""A report as a picture, for papers and slides."""

import io
import math
from typing import Any

from topicwalk.errors import LimitError
from topicwalk.extras import require
from topicwalk.report.charts import Chart, Report, longest, percent, timeline_scale
from topicwalk.results import PATH_SEPARATOR

FORMATS = ("png", "svg", "pdf")
MAX_BARS = 1_500

_INK, _SOFT, _LEAD, _BAR, _REST = "#1b2030", "#5d6678", "#3358d4", "#9db0ee", "#c3c9d4"
# Lengths are in inches.
_ROW, _CHART_HEAD, _HEAD, _MARGIN = 0.21, 0.62, 0.85, 0.3
_NAMES, _NUMBERS = 1.55, 1.15
_LONGEST_NAME, _LONGEST_TITLE = 22, 36
# Users' text is never a formula, and stays text in SVG and PDF.
_SETTINGS = {"text.parse_math": False, "svg.fonttype": "none", "pdf.fonttype": 42, "font.size": 8.5}


def require_plots() -> None:
    require("matplotlib", "plots")


def render_image(report: Report, format: str) -> bytes:
    """A timeline, one chart for each group, or without groups the chart of the whole."""
    require_plots()
    from matplotlib import style
    from matplotlib.figure import Figure

    charts = [report.whole] if report.every else report.groups or [report.whole]
    rows = max(len(report.whole.bars), 1)
    if rows * len(charts) > MAX_BARS:
        raise LimitError(
            f"an image holds {MAX_BARS:,} bars, and this one would have {rows * len(charts):,}; "
            "lower --top, or write HTML"
        )
    across = len(charts) if len(charts) <= 3 else min(math.ceil(math.sqrt(len(charts))), 5)
    width, height = 7.5 if across == 1 else 4.4, _CHART_HEAD + rows * _ROW
    height += (rows + 2) * _ROW * bool(report.every)
    size = (across * width + _MARGIN, _HEAD + math.ceil(len(charts) / across) * height + _MARGIN)
    with style.context(["default", _SETTINGS]):
        figure = Figure(size)
        # One set of axes in inches, counted from the top left, serves all charts.
        sheet = figure.add_axes((0, 0, 1, 1), xlim=(0, size[0]), ylim=(size[1], 0))
        sheet.set_axis_off()
        caption = report.caption + (f", for each {report.grouping}" if report.by else "")
        sheet.text(_MARGIN, 0.48, _cut(report.title, 60), color=_INK, size=14, weight="bold")
        sheet.text(_MARGIN, 0.72, _cut(caption, 90), color=_SOFT, size=9.5)
        for place, chart in enumerate(charts):
            down, right = divmod(place, across)
            corner = (_MARGIN + right * width, _HEAD + down * height)
            if report.every:
                _draw_timeline(sheet, report, corner, width - _NAMES - _MARGIN)
            else:
                _draw(sheet, report, chart, corner, (width - _NAMES - _NUMBERS) / longest(charts))
        file = io.BytesIO()
        figure.savefig(file, format=format, dpi=150)
    return file.getvalue()


def _draw(
    sheet: Any, report: Report, chart: Chart, corner: tuple[float, float], scale: float
) -> None:
    left, top = corner
    title = f"{_cut(chart.title, _LONGEST_TITLE)}  ·  {chart.documents}"
    sheet.text(left, top + _CHART_HEAD - 0.2, title, color=_INK, size=9.5, weight="bold")
    if not chart.group.topics:
        sheet.text(left, top + _CHART_HEAD + 0.1, "No document here got a topic.", color=_SOFT)
        return
    start = left + _NAMES
    for row, bar in enumerate(chart.bars):
        middle, length = top + _CHART_HEAD + (row + 0.5) * _ROW, bar.share * scale
        ink = _INK if bar.amount and not bar.is_rest else _SOFT
        name = _cut(bar.name.rpartition(PATH_SEPARATOR)[2], _LONGEST_NAME)
        sheet.text(start - 0.08, middle, name, color=ink, ha="right", va="center_baseline")
        if bar.amount:
            colour = _REST if bar.is_rest else _LEAD if chart.leads(bar) else _BAR
            sheet.barh(middle, max(length, 0.01), 0.7 * _ROW, start, color=colour)
            label = f"{percent(bar.share)}  ({report.amount(bar)})"
            sheet.text(start + length + 0.06, middle, label, color=_SOFT, va="center_baseline")


def _draw_timeline(sheet: Any, report: Report, corner: tuple[float, float], width: float) -> None:
    periods, scale, start = report.periods, timeline_scale(report), corner[0] + _NAMES
    sizes = [chart.group.statuses.total() for chart in periods]
    lines = [("Documents", [size / max(sizes) for size in sizes], _REST)] + [
        (bar.name, [min(chart.bars[at].share / scale, 1) for chart in periods], _LEAD)
        for at, bar in enumerate(report.whole.bars)
        if not bar.is_rest
    ]
    edges = [start + width * at / len(periods) for at in range(len(periods) + 1)]
    for row, (name, heights, colour) in enumerate(lines, 1):
        base = corner[1] + 2 * _ROW * row
        tops = [base - 1.7 * _ROW * height for height in heights]
        sheet.stairs(tops, edges, baseline=base, fill=True, color=colour)
        sheet.plot([start, start + width], [base, base], color=_REST, linewidth=0.5)
        label = _cut(name.rpartition(PATH_SEPARATOR)[2], _LONGEST_NAME)
        sheet.text(start - 0.08, base - 0.5 * _ROW, label, color=_INK, ha="right")
    for at in range(0, len(periods), len(periods) // 7 + 1):
        sheet.text(edges[at], base + _ROW, periods[at].title, color=_SOFT)
    sheet.text(start, base + 2 * _ROW, f"A full column is {percent(scale)}.", color=_SOFT)


def _cut(text: str, length: int) -> str:
    """On one line, and without the control characters that would break an SVG file."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return line if len(line) <= length else line[: length - 1] + "…"
