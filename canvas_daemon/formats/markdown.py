"""Reading and writing Obsidian's Markdown: prose, tags, links and sections."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from canvas_daemon.formats.markdown_parser import LINKS, Span, blocks, spans

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?:.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_MAY_BE_VERBATIM = re.compile(r"[`$]|~~~|%%")
_MASK = "\ufffc"


def without_front_matter(text: str) -> str:
    return _FRONT_MATTER.sub("", text)


def verbatim_spans(text: str) -> Sequence[Span]:
    """Code, maths and comments."""
    return [span for span in _spans(text) if span.kind != "escape"]


def links(text: str) -> list[Span]:
    """Wikilinks, links and embeds, outside code, maths and comments."""
    if "[[" not in text and "](" not in text:
        return []
    return [span for span in spans(text, links=True) if span.kind in LINKS]


def prose(text: str) -> str:
    """The text with code, maths and comments masked, so that positions still match."""
    if not _MAY_BE_VERBATIM.search(text):
        return text
    masked = [span for span in _spans(text) if span.kind != "escape" or text[span.end - 1] in "$`"]
    return replaced(text, masked, lambda span: _MASK * (span.end - span.start))


@lru_cache(maxsize=4)
def _spans(text: str) -> Sequence[Span]:
    return list(spans(text, links=False)) if _MAY_BE_VERBATIM.search(text) else ()


def replaced(text: str, found: Iterable[Span], by: Callable[[Span], str]) -> str:
    pieces, position = [], 0
    for span in found:
        pieces += [text[position : span.start], by(span)]
        position = span.end
    return "".join(pieces) + text[position:]


def has_tag(text: str, tag: str) -> bool:
    if f"#{tag}" not in text.lower():
        return False
    return bool(re.search(rf"(?<!\S)#{tag}(?![\w-])", prose(text), re.IGNORECASE))


def without_tags(text: str, *tags: str) -> str:
    if "#" not in text:
        return text
    found = re.finditer(
        rf"[ \t]?(?<!\S)#(?:{'|'.join(tags)})(?![\w/-])", prose(text), re.IGNORECASE
    )
    for tag in reversed(list(found)):
        text = text[: tag.start()] + text[tag.end() :]
    return text


def without_links(text: str) -> str:
    """Without what Obsidian rewrites when a note is renamed."""
    return replaced(text, links(text), lambda link: "" if link.kind == "wikilink" else link.label)


def has_words(text: str) -> bool:
    """False for a text that is only pictures or other embeds, which cannot be graded against."""
    embeds = [link for link in links(text) if text[link.start] == "!"]
    return bool(replaced(text, embeds, lambda _: "").strip())


def section(note: str, subpath: str) -> str | None:
    """The whole note, the text under `#Heading` (or `#Heading#Below`), or a `#^block`."""
    text: str | None = without_front_matter(note)
    for step in filter(None, subpath.split("#")):
        if text is not None:
            text = _block(text, step) if step.startswith("^") else _under_heading(text, step)
    return text and text.strip()


def _under_heading(text: str, wanted: str) -> str | None:
    start, level = None, 0
    for token, first, last in blocks(prose(text)):
        if token.type != "heading_open" or text[first] != "#" or len(text[first:last].split()) < 2:
            continue
        if start is not None:
            if len(token.markup) <= level:
                return text[start:first]
        elif _link_form(text[first:last].lstrip("#")) == _link_form(wanted):
            start, level = last, len(token.markup)
    return None if start is None else text[start:]


def _link_form(heading: str) -> list[str]:
    """Obsidian drops most punctuation from a heading when it links to it."""
    return re.findall(r"\w+", heading.casefold()) or heading.split()


def _block(text: str, block_id: str) -> str | None:
    """An id on a line of its own names the block before it."""
    masked, before, outermost = prose(text), "", ""
    for token, start, end in blocks(masked):
        if not token.level:
            before, outermost = outermost, "" if token.type == "heading_open" else text[start:end]
        if token.tag in ("p", "blockquote") and masked[start:end].split()[-1:] == [block_id]:
            return text[start:end].rstrip().removesuffix(block_id).strip() or before
    return None


def link_to(target: str, label: str = "", *, embed: bool = False) -> str:
    """A link to `path` or `path#heading` that works whatever characters the name holds."""
    mark = "!" if embed else ""
    if not re.search(r"[\[\]|\n%]", target + label):
        return f"{mark}[[{target}{'|' + label if label else ''}]]"
    encoded = re.sub(r"[\s%()\[\]|<>\\]", lambda found: _percent(found[0]), target)
    return f"{mark}[{escaped(label)}]({encoded})"


def _percent(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode())


def escaped(text: str) -> str:
    """One line that shows as it was typed, with no Markdown, HTML or maths in effect."""
    return re.sub(r"([\\`*_\[\]<>#$%=~|^&!])", r"\\\1", " ".join(text.split()))


def with_plain_brackets(text: str) -> str:
    """For showing a front as plain text: a cloze's blank has its brackets escaped."""
    return text.replace("\\[", "[").replace("\\]", "]")
