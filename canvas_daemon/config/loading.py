"""config.yaml to a Config. Every refusal names the file, the key and the fix."""

import difflib
import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin
from zoneinfo import ZoneInfo, available_timezones

import msgspec
import yaml

from canvas_daemon.config.schema import Config
from canvas_daemon.config.types import Section
from canvas_daemon.errors import UsageError

S = TypeVar("S", bound=Section)

_YELLOW = "3"
# What a word processor, a web page or a Chinese keyboard puts in place of YAML's own characters.
_LOOKALIKES = "\u00a0\u3000：“”‘’"


class _BadKeyError(Exception):
    """Its arguments are what is wrong with a key, and the fix."""


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                line = key.start_mark.line + 1
                raise _BadKeyError(f"`{key.value}` is set twice (line {line})", "Keep one of them.")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def construct_yaml_int(self, node: yaml.ScalarNode) -> Any:
        # YAML 1.1 reads an unquoted 4:00 as 240, and 030 as 24.
        if ":" in node.value:
            return node.value
        return int(node.value) if node.value.isdigit() else super().construct_yaml_int(node)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_yaml_int)


def load_config(path: Path) -> Config:
    try:
        config = _section(Config, _document(path), "")
        _check_together(config)
    except _BadKeyError as error:
        what, fix = error.args
        raise UsageError(f"{path}: {what}.", fix) from None
    return config


def _document(path: Path) -> object:
    try:
        return yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise UsageError(
            f"{path} cannot be read ({error.strerror}).",
            "Check the path, or write a new config with `canvas-daemon init`.",
        ) from error
    except yaml.MarkedYAMLError as error:
        line = f" near line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UsageError(
            f"{path} is not valid YAML{line}: {error.problem}.",
            'Indent with plain spaces, write `key: value`, and quote patterns such as "**".',
        ) from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not YAML text.", "Save it as plain UTF-8.") from error


def _section(kind: type[S], raw: object, prefix: str) -> S:
    fields = {field.name: field for field in msgspec.structs.fields(kind)}
    if raw is None:
        return kind()
    if not isinstance(raw, dict):
        what = f"`{prefix[:-1]}` is {raw!r}" if prefix else "it holds no `key: value` lines"
        raise _BadKeyError(what, _lookalike(raw) or f"It takes these keys: {', '.join(fields)}.")
    values = {}
    for key, value in raw.items():
        name = f"{prefix}{key}"
        if key not in fields:
            raise _BadKeyError(f"`{name}` is not a setting", _instead_of(str(key), kind, prefix))
        field = fields[key]
        if isinstance(field.default, Section):
            values[key] = _section(field.type, value, f"{name}.")
        elif value is not None:
            values[key] = _value(name, value, field)
    return kind(**values)


def _value(name: str, value: object, field: msgspec.structs.FieldInfo) -> Any:
    if isinstance(field.default, tuple) and not isinstance(value, list):
        value = [value]
    try:
        if re.search(r"""(?:^|')[“‘]""", str(value)):
            raise msgspec.ValidationError
        return msgspec.convert(value, field.type, strict=False)
    except msgspec.ValidationError:
        fix = f"It must be {_description(field.type)}. {_lookalike(value)}".strip()
        raise _BadKeyError(f"`{name}` is {value!r}", fix) from None


def _description(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return "one of " + ", ".join(get_args(kind))
    for meta in getattr(kind, "__metadata__", ()):
        return str(meta.description)
    return _description(get_args(kind)[0])


def _lookalike(text: object) -> str:
    odd = next((each for each in str(text) if each in _LOOKALIKES), None)
    return f"Replace {odd!r} with a plain space, colon or quote." if odd else ""


def _all_keys(kind: type[Section], prefix: str = "") -> dict[str, str]:
    keys = {}
    for field in msgspec.structs.fields(kind):
        keys[prefix + field.name] = field.name
        if isinstance(field.default, Section):
            keys |= _all_keys(field.type, f"{prefix}{field.name}.")
    return keys


def _instead_of(key: str, kind: type[Section], prefix: str) -> str:
    here = kind.__struct_fields__
    elsewhere = [name for name, leaf in _all_keys(Config).items() if key in (name, leaf)]
    if odd := _lookalike(key):
        return odd
    if elsewhere:
        return f"Did you mean `{elsewhere[0]}`? Each key is indented under its section."
    if close := difflib.get_close_matches(key.lower(), here, n=1):
        return f"Did you mean `{prefix}{close[0]}`?"
    return f"Remove it, or use one of: {', '.join(here)}."


def _check_together(config: Config) -> None:
    if config.timezone is not None:
        try:
            ZoneInfo(config.timezone)
        except (KeyError, ValueError, OSError):
            close = difflib.get_close_matches(config.timezone.title(), available_timezones(), n=1)
            example = close[0] if close else "Europe/Paris"
            fix = f'It must be a zone name, like "{example}".'
            raise _BadKeyError(f"`timezone` is {config.timezone!r}", fix) from None
    bands = config.rating.bands
    if not bands.hard <= bands.good <= bands.easy:
        raise _BadKeyError("`rating.bands` is out of order", "Make hard <= good <= easy.")
    owners: dict[str, str] = {}
    for rating, colours in msgspec.structs.asdict(config.rating.colours).items():
        for colour in (str(each).lower() for each in colours):
            what = f"`rating.colours.{rating}` has {colour}"
            if colour == _YELLOW:
                raise _BadKeyError(what, "Yellow marks answers; choose another colour.")
            if owners.setdefault(colour, rating) != rating:
                raise _BadKeyError(f"{what}, as has `{owners[colour]}`", "Give it to one rating.")
