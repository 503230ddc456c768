"""How the cost of reading grows with the input: python -m benchmarks.growth [SHAPE ...].

Prints CPU seconds for the last save of each shape. Linear growth is 4 times a step.
"""

import json
import logging
import sys
import tempfile
import time
from pathlib import Path

from canvas_daemon.passes import take_in
from canvas_daemon.study.days import HOUR
from canvas_daemon.study.ids import digest
from canvas_daemon.workspace.setup import Flags, find_setup
from canvas_daemon.workspace.workspace import Workspace

SIZES = (400, 1600, 6400)
ONE, OTHER = "Study/One.canvas", "Study/Other.canvas"


def nodes(count, text, seed="", **fields):
    box = {"x": 0, "width": 200, "height": 60}
    return [
        {"id": digest(seed, n), "type": "text", "text": text.format(n=n), "y": n * 100}
        | box
        | fields
        for n in range(count)
    ]


def plain(count, **fields):
    return nodes(count, "word {n} :: meaning {n}", **fields)


def templated(count, seed=""):
    return nodes(count, "word {n} :: meaning {n}\nGender :: feminine\nLevel :: A1", seed)


def identical(count, seed=""):
    return nodes(count, "Question :: Answer", seed)


def headings(count):
    note = "".join(f"## Part {n}\nText `{n}`. ^b{n}\n\n" for n in range(count))
    shown = nodes(count, "", type="file", file="Note.md", color="4")
    steps = (f"#Part {n}" if n % 2 else f"#^b{n}" for n in range(count))
    return [{"Note.md": note, ONE: [a | {"subpath": b} for a, b in zip(shown, steps, strict=True)]}]


def a_canvas_each(count, each):
    return {f"Study/{n}.canvas": [node] for n, node in enumerate(each(count))}


def short_ids(count):
    return [node | {"id": "n1"} for node in plain(count)]


def lists(count, term):
    lines = [f"{term} {n} ::: meaning {n}" for n in range(count // 2)]
    return [nodes(1, "\n".join(lines[at : at + 500]), at)[0] for at in range(0, len(lines), 500)]


SHAPES = {
    "plain": lambda n: [{ONE: plain(n)}],
    "template lines": lambda n: [{ONE: templated(n)}],
    "template lines, added to": lambda n: [{ONE: templated(n // 2)}, {ONE: templated(n)}],
    "template lines, a canvas each": lambda n: [a_canvas_each(n, templated)],
    "one node id, a canvas each": lambda n: [a_canvas_each(n, short_ids)],
    "headings and blocks of a note": headings,
    "groups": lambda n: [{ONE: plain(n) + nodes(n, "", "group", type="group", label="Group")}],
    "identical, deleted": lambda n: [{ONE: identical(n)}, {ONE: []}],
    "identical, half deleted": lambda n: [{ONE: identical(n)}, {ONE: identical(n // 2)}],
    "identical, moved": lambda n: [{ONE: identical(n)}, {ONE: [], OTHER: identical(n, "new")}],
    "identical, pasted and then cut": lambda n: [
        {ONE: identical(n)},
        {OTHER: identical(n, "new")},
        {ONE: []},
    ],
    "reworded and then deleted": lambda n: [
        {ONE: plain(n)},
        {ONE: nodes(n, "word {n} :: sense {n}")},
        {ONE: []},
    ],
    "renamed": lambda n: [{ONE: plain(n)}, {ONE: None, OTHER: plain(n)}],
    "lists, every term changed": lambda n: [{ONE: lists(n, "word")}, {ONE: lists(n, "term")}],
    "lists, copied": lambda n: [{ONE: lists(n, "word")}, {OTHER: lists(n, "word")}],
}


def seconds_for(saves):
    with tempfile.TemporaryDirectory() as folder:
        vault, now = Path(folder, "vault"), time.time_ns() // 1_000_000
        (vault / "Study").mkdir(parents=True)
        with Workspace(find_setup(Flags(vault, Path(folder, "state"), None))) as workspace:
            for files in saves:
                for path, content in files.items():
                    if content is None:
                        (vault / path).unlink()
                    else:
                        text = content if path.endswith(".md") else json.dumps({"nodes": content})
                        (vault / path).write_text(text)
                now += HOUR
                with workspace.writing(now) as journal:
                    start = time.process_time()
                    take_in(journal, workspace.setup, now)
                    seconds = time.process_time() - start
    return seconds


def main():
    logging.disable()
    print("| Shape |", *(f"{size:,} |" for size in SIZES))
    for name in sys.argv[1:] or SHAPES:
        print(f"| {name} |", *(f"{seconds_for(SHAPES[name](n)):.2f} |" for n in SIZES), flush=True)


if __name__ == "__main__":
    main()
