import pickle
import random
import shutil
import zipfile
from datetime import UTC, time

import pytest
import zstandard

from canvas_daemon.tuning.readers.detection import read_log
from canvas_daemon.tuning.refusals import RefusedLogError
from canvas_daemon.tuning.review_log import DayStart
from tests.public_data import public_data
from tests.tuning.logs import FIRST_CARD, NOON, anki_collection

ROWS = [(NOON + 61_001 * index, FIRST_CARD, 3, 4000, 0, 2500) for index in range(30)]


def refusal_of(path, **options):
    with pytest.raises(RefusedLogError) as raised:
        read_log(path, UTC, **options)
    return raised.value


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """One small collection in each form that Anki writes, under names that say nothing."""
    folder = tmp_path_factory.mktemp("exports")
    collection = anki_collection(folder / "collection.anki2", ROWS, rollover=6)
    collection.export_dataset_for_research(str(folder / "revlog"))
    for name, legacy in (("new", False), ("legacy", True)):
        collection.export_collection_package(str(folder / name), False, legacy)
        collection.reopen()
    collection.close()
    shutil.copy(folder / "collection.anki2", folder / "bare")
    return folder


@pytest.mark.parametrize("name", ["new", "legacy", "bare"])
def test_an_export_is_known_by_its_content_and_left_untouched(name, exports, tmp_path):
    content = (exports / name).read_bytes()
    path = tmp_path / "我的 #1 100%.csv"
    path.write_bytes(content)
    log, reading = read_log(path, UTC)
    assert log.at.tolist() == [row[0] for row in ROWS]
    assert reading.day_start == DayStart(time(6))
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == content


@pytest.mark.parametrize("name", ["new", "legacy", "bare", "revlog"])
def test_a_copy_that_stopped_part_way_is_refused(name, exports, tmp_path):
    content = (exports / name).read_bytes()
    for size in range(20, len(content), len(content) // 23):
        (tmp_path / name).write_bytes(content[:size])
        assert refusal_of(tmp_path / name).cause == "damaged"


@pytest.mark.parametrize("name", ["new", "legacy", "bare", "revlog"])
def test_damaged_bytes_end_in_a_log_or_a_refusal_never_a_crash(name, exports, tmp_path):
    rng, refused = random.Random(1), 0
    for _ in range(40):
        content = bytearray((exports / name).read_bytes())
        for _ in range(1 + len(content) // 2000):
            content[rng.randrange(len(content))] = rng.randrange(256)
        (tmp_path / name).write_bytes(content)
        try:
            assert len(read_log(tmp_path / name, UTC)[0])
        except RefusedLogError:
            refused += 1
    assert refused


def test_an_export_without_scheduling_says_how_to_export_again():
    error = refusal_of(public_data("revlogs", "josh_nosched.apkg"))
    assert "josh_nosched.apkg" in error.what
    assert "Include scheduling information" in error.remedy
    assert vars(pickle.loads(pickle.dumps(error))) == vars(error)


def test_a_small_package_that_unpacks_past_the_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.colpkg", "w") as package:
        package.writestr("collection.anki21b", zstandard.compress(bytes(3 * 2**20)))
    assert "limit of 2 MB" in refusal_of(tmp_path / "big.colpkg", limit=2 * 2**20).what


def test_media_is_not_unpacked_and_does_not_count_towards_the_limit(exports, tmp_path):
    path = shutil.copy(exports / "new", tmp_path / "media.colpkg")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as package:
        package.writestr("0", bytes(3 * 2**20))
    assert len(read_log(path, UTC, limit=2**20)[0]) == len(ROWS)


def test_other_archives_and_missing_files_are_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "essay.docx", "w") as package:
        package.writestr("word/document.xml", "<w/>")
    assert refusal_of(tmp_path / "essay.docx").cause == "not_a_log"
    assert refusal_of(tmp_path / "gone.apkg").cause == "unopenable"
