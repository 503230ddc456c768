"""Just enough of Obsidian's Markdown to tell prose from code, maths and front matter."""

import re
from collections.abc import Iterator

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?:.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_VERBATIM = re.compile(
    r"""
      (?P<fenced>^[ \t>]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?
        (?:(?P<closed>\n[ \t>]*+(?P=fence)[`~]*+[ \t]*+$)|\Z))
    | \\[$`]
    | (?P<code>(?<!`)(?P<ticks>`{1,8}+)(?!`)(?:[^\n]|\n(?!\n)){1,2000}?(?<!`)(?P=ticks)(?!`))
    | (?P<display>\$\$.*?\$\$)
    | (?P<inline>\$(?![\s$])(?:\\.|[^$\n\\]){1,2000}+(?<!\s)\$(?!\d))
    | (?P<comment>%%.*?%%)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_MAY_BE_VERBATIM = re.compile(r"[`~$%]")
_HEADING = re.compile(r"^(#{1,6})[ \t]+(\S.*)$", re.MULTILINE)
_EMBED = re.compile(r"!\[\[[^\[\]]*+\]\]|!\[[^\[\]]*+\]\([^()]*+\)")
_MASK = "\ufffc"


def without_front_matter(text: str) -> str:
    return _FRONT_MATTER.sub("", text)


def verbatim_spans(text: str) -> Iterator[re.Match[str]]:
    """Code, maths and comments. `lastgroup` is fenced, code, display, inline or comment."""
    return (found for found in _VERBATIM.finditer(text) if found.lastgroup)


def prose(text: str) -> str:
    """The text with code, maths and comments masked, so that positions still match."""
    if not _MAY_BE_VERBATIM.search(text):
        return text
    return _VERBATIM.sub(lambda found: _MASK * len(found[0]), text)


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
    return re.sub(r"(?<=\[\[)[^\[\]\n]++|(?<=\]\()[^()\n]++", "", text)


def has_words(text: str) -> bool:
    """False for a text that is only pictures or other embeds, which cannot be graded against."""
    return bool(_EMBED.sub("", text).strip())


def section(note: str, subpath: str) -> str | None:
    """The whole note, the text under `#Heading` (or `#Heading#Below`), or a `#^block`."""
    text: str | None = without_front_matter(note)
    for step in filter(None, subpath.split("#")):
        if text is not None:
            text = _block(text, step) if step.startswith("^") else _under_heading(text, step)
    return text and text.strip()


def _under_heading(text: str, wanted: str) -> str | None:
    start, level = None, 0
    for heading in _HEADING.finditer(prose(text)):
        if start is not None:
            if len(heading[1]) <= level:
                return text[start : heading.start()]
        elif _link_form(text[heading.start(2) : heading.end(2)]) == _link_form(wanted):
            start, level = heading.end(), len(heading[1])
    return None if start is None else text[start:]


def _link_form(heading: str) -> list[str]:
    """Obsidian drops most punctuation from a heading when it links to it."""
    return re.findall(r"\w+", heading.casefold()) or heading.split()


def _block(text: str, block_id: str) -> str | None:
    before = ""
    for paragraph in re.split(r"\n\s*\n|\n(?=[ \t]*[-*+] )|^#{1,6} .*", text, flags=re.MULTILINE):
        if paragraph.split()[-1:] == [block_id]:
            return paragraph.rstrip().removesuffix(block_id).strip() or before
        before = paragraph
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
