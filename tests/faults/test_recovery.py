"""Losing the journal, moving the vault, and a second machine."""

import gzip
import shutil

import pytest

from canvas_daemon.errors import ProblemError
from canvas_daemon.journal.migrations import FORMAT_VERSION
from canvas_daemon.workspace import ownership, state_dir
from canvas_daemon.workspace.setup import Flags
from tests.desk import AGAIN, BIOLOGY, GOOD, GREEN, RED, YELLOW, Desk, edge, node


def study(desk, days=3):
    desk.draw(
        node("cell", "Unit of life :: The cell", GREEN),
        node("attempt", "The cell", YELLOW),
        node("gene", colour=RED, y=1),
        edge("cell", "attempt"),
        edge("cell", "gene"),
    )
    for _ in range(days):
        desk.wait(days=1)
        for offer in desk.todays_offers():
            desk.answer(offer, GREEN)
    return desk.cards(), desk.history()


def test_a_missing_journal_is_restored_before_the_scan(desk):
    study(desk)
    desk.json("undo")
    before = desk.cards(), desk.history()
    desk.lose_journal()
    assert desk.wait(minutes=5) == []
    assert (desk.cards(), desk.history()) == before


def test_what_was_studied_after_the_last_backup_is_read_from_the_vault(desk):
    _, history = study(desk)
    desk.lose_journal()
    desk.colour("cell", RED)
    assert desk.history()[:-1] == history
    assert desk.ratings()[-1] == AGAIN


@pytest.mark.parametrize("damage", ["garbage", "emptied", "middle"])
def test_a_corrupt_journal_is_set_aside_and_rebuilt(desk, damage):
    before = study(desk)
    journal = desk.state / "journal.sqlite"
    data = journal.read_bytes()
    broken = {
        "garbage": b"x" * 9000,
        "emptied": b"",
        "middle": data[:4096] + b"\xff" * (len(data) - 4096),
    }[damage]
    journal.write_bytes(broken)
    if broken:
        assert "is damaged" in desk.command("cards").stderr
    desk.wait(minutes=5)
    assert (desk.cards(), desk.history()) == before
    assert [file.read_bytes() for file in desk.state.glob("journal.set-aside-*.sqlite")] == [broken]


def test_restore_by_command_keeps_the_old_journal(desk):
    before = study(desk)
    assert desk.json("restore", "--from", "backup")["reviews"] == len(before[1])
    assert desk.run() == []
    assert (desk.cards(), desk.history()) == before
    assert len(list(desk.state.glob("journal.set-aside-*.sqlite"))) == 1


def test_an_empty_backup_restores_nothing(desk):
    before = study(desk, days=1)
    shutil.rmtree(desk.vault / "Reviews/Backup")
    assert "nothing to restore" in desk.command("restore", "--from", "backup").stderr
    assert (desk.cards(), desk.history()) == before


@pytest.mark.parametrize("mishap", ["deleted", "cut off", "conflict copy"])
def test_the_backup_heals_and_is_never_shortened(desk, mishap):
    before = study(desk)
    file = min((desk.vault / "Reviews/Backup").iterdir())
    left = file.read_bytes()[:-100] if mishap == "cut off" else file.read_bytes()
    file.write_bytes(left)
    if mishap == "deleted":
        file.unlink()
    if mishap == "conflict copy":
        shutil.copy(file, file.with_name("2026-03.jsonl (conflicted copy).gz"))
    desk.run()
    assert mishap == "deleted" or file.read_bytes() == left
    desk.lose_journal()
    desk.run()
    assert (desk.cards(), desk.history()) == before


def test_formats_from_the_future_are_refused_untouched(desk):
    study(desk, days=1)
    (desk.vault / "Reviews/Backup/2040-01.jsonl.gz").write_bytes(
        gzip.compress(b'{"canvas_daemon_backup":2}\n')
    )
    assert "newer canvas-daemon" in desk.command("restore", "--from", "backup").stderr
    with desk.open() as workspace:
        workspace.journal._db.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    assert "newer canvas-daemon" in desk.command("once").stderr
    assert list(desk.state.glob("journal.set-aside*")) == []


class DefaultState(Desk):
    @property
    def flags(self):
        return Flags(self.vault, None, self.config_file)


def test_a_moved_vault_keeps_its_journal(tmp_path):
    desk = DefaultState(tmp_path)
    before, state = study(desk), desk.status().state_dir
    desk.vault = desk.vault.rename(tmp_path / "moved")
    assert desk.run() == []
    assert ((desk.cards(), desk.history()), desk.status().state_dir) == (before, state)


def test_a_copied_vault_starts_with_the_history_and_then_goes_its_own_way(tmp_path):
    desk = DefaultState(tmp_path)
    before = study(desk)
    copy = DefaultState(tmp_path, vault=shutil.copytree(desk.vault, tmp_path / "copy"))
    copy.now = desk.now
    assert copy.run() == []
    copy.colour("cell", RED)
    desk.run()
    assert (desk.cards(), desk.history()) == before
    assert copy.history()[:-1] == before[1]
    with desk.open() as one, copy.open() as other:
        assert one.setup.graph_target().group_id != other.setup.graph_target().group_id


@pytest.fixture
def move_to(monkeypatch):
    """Be another machine from now on. Nothing else about it is pretended."""

    def move(name):
        for module in (ownership, state_dir):
            monkeypatch.setattr(module, "machine_id", lambda: name)

    return move


def test_a_second_machine_stands_by_until_told_to_take_over(desk, tmp_path, move_to):
    move_to("desktop")
    before = study(desk)
    laptop = Desk(tmp_path / "laptop", vault=desk.vault)
    laptop.now = desk.now
    files = {file: file.read_bytes() for file in desk.vault.rglob("*.*")}
    move_to("laptop")
    with pytest.raises(ProblemError, match="take-over"):
        laptop.wait(days=30)
    assert (laptop.cards(), laptop.history()) == before
    assert {file: file.read_bytes() for file in desk.vault.rglob("*.*")} == files

    move_to("desktop")
    desk.colour("gene", GREEN)
    move_to("laptop")
    laptop.json("take-over")
    assert laptop.run() != []
    assert laptop.history() == desk.history()
    laptop.answer(laptop.offers()[0], GREEN)

    move_to("desktop")
    desk.now = laptop.now
    with pytest.raises(ProblemError, match="take-over"):
        desk.run()
    desk.json("take-over")
    assert desk.run() == []
    assert desk.history() == laptop.history()
    assert desk.ratings()[-1] == GOOD
    assert desk.cards()[0].canvas == BIOLOGY
