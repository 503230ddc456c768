"""The unit after a number, in a form that converts: 1 km is 1000 m."""

import re
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    size: float  # in the dimension's base unit


# Symbols, then names. Case is forgiven, so m is always milli, except in MB, MHz and MW.
_METRIC = {
    "length": ("m", "meter metre 米"),
    "mass": ("g", "gram 克"),
    "time": ("s", "second sec 秒"),
    "volume": ("l", "liter litre 升"),
    "voltage": ("v", "volt 伏 伏特"),
    "current": ("", "amp ampere 安 安培"),
    "power": ("w", "watt 瓦 瓦特"),
    "energy": ("j", "joule 焦 焦耳"),
    "force": ("n", "newton 牛 牛顿"),
    "pressure": ("pa", "pascal 帕"),
    "frequency": ("hz", "hertz 赫兹"),
    "amount": ("mol", "mole 摩尔"),
    "calories": ("cal", "calorie 卡"),
    "resistance": ("ω", "ohm 欧姆"),
    "data": ("b", "byte 字节"),
}
_PREFIXES = [
    ("", "", "", 1),
    ("k", "kilo", "千", 1e3),
    ("c", "centi", "厘", 1e-2),
    ("m", "milli", "毫", 1e-3),
    ("μ", "micro", "微", 1e-6),
    ("n", "nano", "纳", 1e-9),
    ("", "mega", "兆", 1e6),
    ("g", "giga", "吉", 1e9),
]
_OTHERS = [
    ("length", 1000, "公里"),
    ("length", 1609.344, "mi mile 英里"),
    ("length", 0.3048, "ft foot feet 英尺"),
    ("length", 0.0254, "inch inches 英寸"),
    ("mass", 1000, "kilo 公斤"),
    ("mass", 1e6, "ton tonne 吨"),
    ("mass", 453.59237, "lb pound 磅"),
    ("time", 60, "min minute 分钟"),
    ("time", 3600, "h hr hour 小时 个小时"),
    ("time", 86400, "day 天"),
    ("time", 604800, "week 周 星期"),
    ("time", 2629800, "month 个月"),
    ("time", 31557600, "yr year 年 岁"),
    ("length/time", 0.44704, "mph"),
    ("length/time", 1 / 3.6, "kph kmh"),
    ("data", 1e6, "mb"),
    ("data", 1 / 8, "bit 比特"),
    ("frequency", 1e6, "mhz"),
    ("power", 1e6, "mw"),
    ("current", 1e-3, "ma"),
    ("pressure", 101325, "atm atmosphere"),
    ("pressure", 133.322, "mmhg"),
    ("celsius", 1, "c °c celsius centigrade 摄氏度"),
    ("fahrenheit", 1, "f °f fahrenheit 华氏度"),
    ("kelvin", 1, "k kelvin 开尔文"),
    ("degrees", 1, "° degree 度"),
    ("radians", 1, "rad radian 弧度"),
    ("ratio", 0.01, "% percent"),
    ("before the era", 1, "bc bce"),
    ("in the era", 1, "ad ce"),
    ("afternoon", 1, "pm"),
    ("morning", 1, "am"),
    ("month of the year", 1, "月"),
]


def _spellings() -> dict[str, Unit]:
    units = {}
    for dimension, (symbol, names) in _METRIC.items():
        for short, long, han, size in _PREFIXES:
            if symbol and (short or size == 1):
                units[short + symbol] = Unit(dimension, size)
            for name in names.split():
                units[(long if name.isascii() else han) + name] = Unit(dimension, size)
    for dimension, size, names in _OTHERS:
        units |= dict.fromkeys(names.split(), Unit(dimension, size))
    return units


_UNITS = _spellings()
_HAN_NAMES = "|".join(sorted((name for name in _UNITS if name > "一"), key=len, reverse=True))
_UNIT = re.compile(
    r"[ -]?(?:(?:°|degrees?) ?(?=(?:[cfk]|celsius|centigrade|fahrenheit|kelvin)\b))?"
    rf"(?P<before>square |cubic |平方|立方)?(?P<name>{_HAN_NAMES}|[%°]|[a-zμω]+)"
    r"(?P<after>\^?[23](?![0-9])| squared| cubed)?",
    re.IGNORECASE,
)
_INVERSE = re.compile(r"(?:[ *·](?P<name>[a-zA-Z]+))?\^-(?P<power>[123])(?![0-9])")  # m s^-2
_PER = re.compile(r" ?(?:/|per\b|每)")


def unit_at(text: str, start: int) -> tuple[Unit | None, int]:
    """The unit written at `start`, if any, and where it ends."""
    unit, end = _simple_unit_at(text, start)
    if unit and (inverse := _INVERSE.match(text, end)):
        if not inverse["name"]:
            return _per(Unit("", 1), unit, inverse["power"]), inverse.end()
        if under := _UNITS.get(inverse["name"].lower()):
            return _per(unit, under, inverse["power"]), inverse.end()
    if unit and (per := _PER.match(text, end)):
        under, further = _simple_unit_at(text, per.end())
        if under:
            return _per(unit, under), further
    return unit, end


def _per(unit: Unit, under: Unit, power: str = "1") -> Unit:
    raised = "" if power == "1" else f"^{power}"
    return Unit(f"{unit.dimension}/{under.dimension}{raised}", unit.size / under.size ** int(power))


def _simple_unit_at(text: str, start: int) -> tuple[Unit | None, int]:
    if not (match := _UNIT.match(text, start)):
        return None, start
    name = match["name"].lower()
    unit = _UNITS.get(name) or (_UNITS.get(name.removesuffix("s")) if len(name) > 2 else None)
    if not unit or (
        name == "s" and text[start - 1 : start + 1] == "0s" and _is_decade(text, start)
    ):
        return None, start
    if raised := f"{match['before'] or ''}{match['after'] or ''}".lower():
        power = 3 if re.search("3|cub|立", raised) else 2
        unit = Unit(f"{unit.dimension}^{power}", unit.size**power)
    return unit, match.end()


def _is_decade(text: str, end: int) -> bool:
    return re.fullmatch("[12][0-9]{3}", text[max(0, end - 4) : end]) is not None
