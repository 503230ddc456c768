"""Line and bar charts as SVG.

Obsidian shows an SVG file as an image, out of reach of the theme. So there is no background, and
every colour is a mid-tone that can be read on white and on near-black.
"""

import math
import unicodedata
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

_INK = "#7d7d7d"
_COLOURS = ("#3b82d6", "#1a9a72", "#b8860b", "#9a66e0", "#dd5a4c", "#2596ab", "#cf5b9f")
_WIDTH, _FONT, _MARGIN = 680, 14, 8
_PLOT_TOP, _PLOT_BOTTOM = 48, 288
_ROW = 30


class Line(NamedTuple):
    label: str
    points: Sequence[tuple[float, float]]
    bold: bool = False


class Bar(NamedTuple):
    label: str
    value: float
    text: str = ""
    """Printed beside the bar in place of its value."""
    interval: tuple[float, float] | None = None
    bold: bool = False


class _Axis(NamedTuple):
    low: float
    high: float
    start: float
    end: float

    def place(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low or 1)
        return round(self.start + share * (self.end - self.start), 1)


def line_chart(title: str, x_label: str, lines: Sequence[Line]) -> str:
    """Each line is named at its end, so that colour is not the only way to tell them apart."""
    xs, ys = zip(*(point for line in lines for point in line.points), strict=True)
    y_ticks = _ticks(min(0, *ys), max(ys))
    left = 2 * _MARGIN + max(_text_width(_figure(tick)) for tick in y_ticks)
    right = _WIDTH - 3 * _MARGIN - max(_text_width(line.label) for line in lines)
    x = _Axis(min(xs), max(xs), left, right)
    y = _Axis(y_ticks[0], y_ticks[-1], _PLOT_BOTTOM, _PLOT_TOP)
    parts = [_text((left + right) / 2, _PLOT_BOTTOM + 40, x_label, "middle")]
    for tick in y_ticks:
        parts.append(_rule(left, y.place(tick), right, y.place(tick)))
        parts.append(_text(left - _MARGIN, y.place(tick), _figure(tick), "end"))
    for tick in _ticks(x.low, x.high):
        if x.low <= tick <= x.high:
            parts.append(_text(x.place(tick), _PLOT_BOTTOM + 18, _figure(tick), "middle"))
    heights = _spread([y.place(line.points[-1][1]) for line in lines])
    for index, (line, height) in enumerate(zip(lines, heights, strict=True)):
        colour = _COLOURS[index % len(_COLOURS)]
        points = " ".join(f"{x.place(px):g},{y.place(py):g}" for px, py in line.points)
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" '
            f'stroke-width="{3.5 if line.bold else 1.75}" stroke-linejoin="round"/>'
        )
        parts.append(_text(right + _MARGIN, height, line.label, colour=colour, bold=line.bold))
    return _document(title, _PLOT_BOTTOM + 56, parts)


def bar_chart(title: str, bars: Sequence[Bar]) -> str:
    """Horizontal bars from zero, which may be negative and may carry a confidence interval."""
    texts = [bar.text or _figure(bar.value) for bar in bars]
    reach = [0, *(end for bar in bars for end in (bar.value, *(bar.interval or ())))]
    left = 3 * _MARGIN + max(_text_width(bar.label) for bar in bars)
    x = _Axis(min(reach), max(reach), left, _WIDTH - 3 * _MARGIN - max(map(_text_width, texts)))
    zero, bottom = x.place(0), _PLOT_TOP + _ROW * len(bars)
    parts = [_rule(zero, _PLOT_TOP - 4, zero, bottom - 4)]
    for index, (bar, text) in enumerate(zip(bars, texts, strict=True)):
        middle = _PLOT_TOP + _ROW * index + 11
        start, end = sorted((zero, x.place(bar.value)))
        parts.append(
            f'<rect x="{start:g}" y="{middle - 10}" width="{end - start:g}" height="20" rx="2" '
            f'fill="{_COLOURS[0]}" fill-opacity="{0.9 if bar.bold else 0.45}"/>'
        )
        if bar.interval:
            low, high = map(x.place, bar.interval)
            whisker = f"M{low:g} {middle - 5}v10m0 -5H{high:g}m0 -5v10"
            parts.append(
                f'<path d="{whisker}" fill="none" stroke="{_COLOURS[4]}" stroke-width="2"/>'
            )
            end = max(end, high)
        parts.append(_text(left - _MARGIN, middle, bar.label, "end", bold=bar.bold))
        parts.append(_text(end + _MARGIN, middle, text, bold=bar.bold))
    return _document(title, bottom + _MARGIN, parts)


def _ticks(low: float, high: float) -> list[float]:
    """About five round numbers that span `low` to `high`."""
    high = high if high > low else low + 1
    rough = (high - low) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough * 0.8)
    return [index * step for index in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _spread(heights: list[float]) -> list[float]:
    """Moves labels apart until none overlap, keeping their order and the plot's bottom edge."""
    gap, spread = _FONT + 2, list(heights)
    order = sorted(range(len(heights)), key=heights.__getitem__)
    floor = -math.inf
    for below, index in enumerate(order, 1 - len(order)):
        floor = spread[index] = min(max(heights[index], floor + gap), _PLOT_BOTTOM + below * gap)
    return spread


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _text_width(text: str) -> float:
    """A generous guess: the reader's font is not known."""
    return _FONT * sum(1 if unicodedata.east_asian_width(each) in "WF" else 0.68 for each in text)


def _text(
    x: float, y: float, text: str, anchor: str = "start", colour: str = _INK, bold: bool = False
) -> str:
    weight = ' font-weight="bold"' if bold else ""
    return (
        f'<text x="{x:g}" y="{y:g}" dy="0.35em" text-anchor="{anchor}" fill="{colour}"{weight}>'
        f"{escape(text)}</text>"
    )


def _rule(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path d="M{x1:g} {y1:g}L{x2:g} {y2:g}" stroke="{_INK}" stroke-opacity="0.3"/>'


def _document(title: str, height: float, parts: list[str]) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{_WIDTH}" height="{height:g}" '
        f'viewBox="0 0 {_WIDTH} {height:g}" font-family="system-ui, sans-serif" '
        f'font-size="{_FONT}">'
    )
    heading = [f"<title>{escape(title)}</title>", _text(_MARGIN, 18, title, bold=True)]
    return "\n".join([opening, *heading, *parts, "</svg>\n"])
