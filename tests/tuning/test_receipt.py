import re
from datetime import UTC
from itertools import pairwise
from typing import get_args
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from canvas_daemon.config.schema import Config
from canvas_daemon.tuning import forecast_note, receipt
from canvas_daemon.tuning.charts import Bar, Line, bar_chart, line_chart
from canvas_daemon.tuning.extraction import extract_config
from canvas_daemon.tuning.forecast import Reason, make_forecast
from canvas_daemon.tuning.memory_model import DEFAULT_WEIGHTS
from canvas_daemon.tuning.optimisation import Decision, Optimisation, explain_optimisation
from canvas_daemon.tuning.optimiser import optimise
from canvas_daemon.tuning.readers.detection import read_log
from canvas_daemon.tuning.readers.rows import Format, Skip
from canvas_daemon.tuning.receipt import Account, import_receipt, refusal_receipt
from canvas_daemon.tuning.refusals import Cause, RefusedLogError
from canvas_daemon.tuning.simulation import Deck
from canvas_daemon.tuning.simulator_config import SimulatorConfig
from tests.public_data import public_data
from tests.tuning.logs import CALENDAR


def shapes(svg, tag):
    return ElementTree.fromstring(svg).findall(f"{{*}}{tag}")


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        ("en", ["12,580 reviews", "30% of new cards", "Before: 76%", "were adopted", "11:00"]),
        ("zh", ["12,580 次复习", "30% 的新卡片", "此前为 76%", "已采用新的 FSRS 参数", "11:00"]),
    ],
)
def test_a_real_export_gets_a_receipt_with_its_charts(language, phrases):
    log, reading = read_log(public_data("revlogs", "josh_new.colpkg"), UTC)
    calendar = log.calendar(CALENDAR)
    config = extract_config(log, calendar)
    optimisation = optimise(log, calendar, DEFAULT_WEIGHTS)
    forecast = make_forecast(Deck(1), optimisation.weights, config, Config(), days=30)
    note = import_receipt(
        Account(reading, len(log), config, SimulatorConfig(), log.day_start),
        *(CALENDAR, language, "josh (1)", optimisation, forecast),
    )
    html = MarkdownIt().enable("table").render(note.markdown)
    assert [phrase for phrase in phrases if phrase not in html] == []
    assert "*" not in html
    assert list(map(unquote, re.findall(r'<img src="(.*?)"', html))) == list(note.charts)
    assert [len(shapes(svg, "polyline")) for svg in note.charts.values()] == [5, 5]


def test_a_receipt_says_what_was_skipped_and_what_was_already_known():
    log, reading = read_log(public_data("revlogs", "edge_synthetic.csv"), UTC)
    note = import_receipt(Account(reading, 0, extract_config(log, CALENDAR)), CALENDAR, "en", "")
    assert "Rows read: 24. Rows skipped: 2." in note.markdown
    assert "20 minutes or more: 2" in note.markdown
    assert "nothing was added" in note.markdown
    assert "04:00 was used" in note.markdown


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("cause", get_args(Cause))
def test_a_files_name_and_content_stay_text_in_a_refusal(cause, language):
    name = "![[a]] <b>_c_</b> `=d` **e** [f](g) &amp; #h $i$ %%j%% {k}\n# l\\"
    note = refusal_receipt(RefusedLogError(cause, name, 3, name, name), language)
    spans = [span for block in MarkdownIt().parse(note) for span in block.children or ()]
    assert {span.type for span in spans} == {"text"}
    assert [span.content.count(name.replace("\n", " ")) > 0 for span in spans[:2]] == [True, True]
    assert not re.search(r"(?<!\\)(#h|\$|%%|\[\[)", note)


@pytest.mark.parametrize("verdict", get_args(Decision))
def test_every_verdict_says_whether_the_weights_changed(verdict):
    said = explain_optimisation(Optimisation(verdict, (), 80, 100, 16, 0.5, 0.4), "en")
    assert ("were adopted" if verdict == "adopted" else "were kept") in said


def test_every_format_skip_and_reason_has_its_sentence():
    tables = {Format: receipt._FORMATS, Skip: receipt._SKIPS, Reason: forecast_note._ADVICE}
    for kind, sentences in tables.items():
        assert set(get_args(kind)) == set(sentences)


def test_lines_that_coincide_keep_their_labels_apart():
    svg = line_chart("<Flat>", "Days", [Line(f"line & {n}", [(0, 0), (9, 0)]) for n in range(5)])
    labels = [text for text in shapes(svg, "text") if text.text.startswith("line &")]
    heights = sorted(float(label.get("y")) for label in labels)
    assert len(heights) == 5
    assert min(below - above for above, below in pairwise(heights)) >= 14


def test_bars_grow_from_zero_in_proportion():
    gain, loss = shapes(bar_chart("Gain", [Bar("a", 2, interval=(1, 3)), Bar("b", -1)]), "rect")
    assert float(gain.get("width")) == pytest.approx(2 * float(loss.get("width")), abs=0.3)
    assert float(loss.get("x")) + float(loss.get("width")) == pytest.approx(float(gain.get("x")))
