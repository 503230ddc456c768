"""What was last seen in the vault: each file's stamp, and each card's marks in each file."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from canvas_daemon.journal.table import ANY_OF, Table, as_list, encode
from canvas_daemon.study.appearances import Appearance, FileRecord, Marks
from canvas_daemon.study.facts import CardSeen


class Files(Table):
    """A canvas that has gone keeps its record and loses its stamp."""

    def stamps(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT path, stamp FROM files WHERE stamp IS NOT NULL"))

    def any_present(self) -> bool:
        return bool(self._column("SELECT 1 FROM files WHERE stamp NOT NULL LIMIT 1"))

    def is_present(self, path: str) -> bool:
        return bool(self._column("SELECT 1 FROM files WHERE path = ? AND stamp NOT NULL", path))

    def record(self, path: str) -> FileRecord:
        query = "SELECT body FROM files WHERE path = ?"
        return self._one(FileRecord, query, path) or FileRecord()

    def put(self, path: str, stamp: str | None, record: FileRecord) -> None:
        self._run("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", path, stamp, encode(record))

    def read_again(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.put(path, "", replace(self.record(path), digest=""))

    def note_stamps(self) -> list[tuple[str, str, str | None]]:
        """Each canvas, a note whose text it uses, and that note's stamp when it was read."""
        return self._db.execute("SELECT canvas, path, stamp FROM notes").fetchall()

    def using_notes(self, notes: Iterable[str]) -> set[str]:
        return set(self._column(f"SELECT canvas FROM notes WHERE path {ANY_OF}", as_list(notes)))

    def put_notes(self, canvas: str, stamps: Mapping[str, str | None]) -> None:
        self._run("DELETE FROM notes WHERE canvas = ?", canvas)
        rows = [(canvas, path, stamp) for path, stamp in stamps.items()]
        self._db.executemany("INSERT INTO notes VALUES (?, ?, ?)", rows)


class Places(Table):
    def in_file(self, path: str) -> list[Appearance]:
        return self._all(Appearance, "SELECT body FROM places WHERE path = ?", path)

    def of(self, subject: str) -> list[Appearance]:
        """Everywhere that a card (on study canvases) or an offer has been seen."""
        return self._all(Appearance, "SELECT body FROM places WHERE subject = ?", subject)

    def with_node_id(self, node_ids: Iterable[str]) -> list[Appearance]:
        query = f"SELECT body FROM places WHERE content IS NOT NULL AND node_id {ANY_OF}"
        return self._all(Appearance, query, as_list(node_ids))

    def with_content(self, contents: Iterable[str]) -> list[Appearance]:
        query = f"SELECT body FROM places WHERE content IS NOT NULL AND content {ANY_OF}"
        return self._all(Appearance, query, as_list(contents))

    def put(self, place: Appearance) -> None:
        self._run(
            "INSERT OR REPLACE INTO places VALUES (?, ?, ?, ?, ?, ?)",
            place.file,
            place.anchor,
            place.part,
            place.offer or place.card,
            place.content or None,
            encode(place),
        )

    def remove(self, place: Appearance) -> None:
        query = "DELETE FROM places WHERE path = ? AND node_id = ? AND part = ?"
        self._run(query, place.file, place.anchor, place.part)

    def rebuild_from(self, cards: Iterable[CardSeen]) -> None:
        for seen in sorted(cards, key=lambda seen: seen.at):
            self.put(
                Appearance(
                    file=seen.file,
                    anchor=seen.anchor,
                    part=seen.part,
                    card=seen.card,
                    marks=Marks(seen.mark, seen.score),
                    marked_at=seen.at,
                    face=seen.face,
                    content=seen.content,
                    restored=True,
                )
            )
            # Noting the file makes the next scan look for it, and miss it if it has gone.
            Files(self._db).put(seen.file, "", FileRecord(adopted=True, crammed=True))

    def states_seen(self, digests: Iterable[str]) -> set[str]:
        return set(
            self._column(f"SELECT digest FROM states WHERE digest {ANY_OF}", as_list(digests))
        )

    def remember_states(self, digests: Iterable[str]) -> None:
        rows = [(digest,) for digest in digests]
        self._db.executemany("INSERT OR IGNORE INTO states VALUES (?)", rows)
