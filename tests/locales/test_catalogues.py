import pickle
import subprocess
import sys
from datetime import date

import msgspec
import pytest

from canvas_daemon.locales import words
from canvas_daemon.locales.message import Message, joined, msg
from canvas_daemon.locales.words import LANGUAGES, words_in
from canvas_daemon.surfaces.canvas.feedback import heading
from scripts import catalogues

CARDS = "{count:,} card"


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_catalogue_translates_every_sentence_and_no_other(language):
    left = list(catalogues.faults(catalogues.read(language)))
    assert left == [], f"Run `make catalogue CODE={language}`, then translate these."


@pytest.mark.parametrize(
    ("fault", "spoil"),
    [
        ("missing", lambda zh: zh.delete("Open")),
        ("missing", lambda zh: setattr(zh[CARDS], "string", ("",))),
        ("fuzzy", lambda zh: zh["Open"].flags.add("fuzzy")),
        ("obsolete", lambda zh: zh.add("No longer said", "不再使用")),
        ("other blanks", lambda zh: setattr(zh[CARDS], "string", ("{cards} 张",))),
        ("other blanks", lambda zh: setattr(zh[CARDS], "string", ("{count:, 张",))),
        ("other items", lambda zh: setattr(zh["Again|Hard|Good|Easy"], "string", "重来|困难")),
    ],
)
def test_the_check_finds_a_spoilt_entry(fault, spoil):
    catalogue = catalogues.read("zh")
    spoil(catalogue)
    assert [found.partition(":")[0] for found in catalogues.faults(catalogue)] == [fault]


@pytest.fixture
def russian(tmp_path, monkeypatch):
    """A new catalogue, of which a few entries are filled in."""
    catalogues.template()  # Read while the folder is still beside the source.
    for module in (catalogues, words):
        monkeypatch.setattr(module, "FOLDER", tmp_path)
    monkeypatch.setattr(words, "LANGUAGES", ("en", "ru"))
    catalogues.update("ru")
    catalogue = catalogues.read("ru")
    catalogue[CARDS].string = ("{count:,} карточка", "{count:,} карточки", "{count:,} карточек")
    catalogue["Mon|Tue|Wed|Thu|Fri|Sat|Sun"].string = "пн|вт|ср|чт|пт|сб|вс"
    catalogue["From {canvas}"].string = "Из {холст}"
    with (tmp_path / "ru.po").open("wb") as file:
        catalogues.write_po(file, catalogue)
    catalogues.update("ru")
    return words_in.__wrapped__("ru")


def test_a_new_language_brings_its_own_plurals_and_dates(russian):
    assert [russian.cards(n) for n in (21, 3, 11)] == ["21 карточка", "3 карточки", "11 карточек"]
    assert russian.date(date(2026, 3, 2).toordinal()) == "пн 2 Mar 2026"


def test_english_stands_in_for_a_missing_or_broken_translation(russian):
    assert russian.days(2) == "2 days"
    assert russian.gettext("From {canvas}", canvas="Cells") == "From Cells"


def test_feedback_headings_never_change_because_published_canvases_name_them():
    headings = {language: heading(1200, words_in(language)) for language in ("en", "zh", "gone")}
    assert headings == {"en": "Card 1200", "zh": "卡片 1200", "gone": "Card 1200"}


def test_a_message_is_translated_after_it_was_pickled_and_stored():
    message = joined(msg("From {canvas}", canvas="{a}"), msg("{days}d", days=3))
    stored = msgspec.json.encode(pickle.loads(pickle.dumps(message)))
    again = msgspec.json.decode(stored, type=Message)
    assert (str(again), words_in("zh").render(again)) == ("From {a} 3d", "来自 {a}3天")


def test_english_does_without_babel():
    script = (
        "import sys, canvas_daemon.cli, canvas_daemon.locales as locales;"
        "locales.words_in('en').cards(2); sys.exit('babel' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
