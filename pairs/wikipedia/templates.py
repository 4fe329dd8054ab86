"""The words that an inline template stands for. Any other template is a box, a note or a citation."""

import calendar
import re
from collections.abc import Callable

Arguments = dict[str, str]  # by name, or by position from "1"

_SYMBOLS = {
    **dict.fromkeys(["nbsp", "spaces", "space", "thinsp", "sp", "break", "br"], " "),
    **dict.fromkeys(["snd", "spnd", "snds", "spaced ndash", "spaced en dash", "sndash", "dash"], " – "),
    **dict.fromkeys(["ndash", "en dash", "--"], "–"),
    **dict.fromkeys(["mdash", "em dash", "mdashb"], "—"),
    **dict.fromkeys(["·", "dot", "•"], " · "),
    **{"'": "'", "'s": "'s", "' \"": "'\"", "\" '": "\"'", "!": "|", "=": "=", "pi": "π", "co2": "CO2"},
}
_FIRST = {
    *(
        "nowrap",
        "nobr",
        "small",
        "smaller",
        "big",
        "larger",
        "sic",
        "em",
        "strong",
        "abbr",
        "tooltip",
        "math",
    ),
    *(
        "mvar",
        "var",
        "sub",
        "sup",
        "smallcaps",
        "sc",
        "vanchor",
        "visible anchor",
        "flag",
        "flagcountry",
        "flagu",
    ),
    *(
        "keypress",
        "code",
        "nts",
        "formatnum",
        "formatprice",
        "format price",
        "sigfig",
        "not a typo",
        "linktext",
    ),
    *("quote", "blockquote", "cquote", "bquote", "quotation", "nihongo", "noitalic", "nobold", "angbr", "vr"),
    *(
        "ill",
        "interlanguage link",
        "interlanguage link multi",
        "w",
        "gloss",
        "nq",
        "ipa link",
        "number to word",
    ),
}
_LAST = {"lang", "transl", "transliteration", "script", "native name", "wikt-lang", "rtl-lang", "resize"}
_PREFIXES = {
    **dict.fromkeys(["circa", "c.", "ca"], "c. "),
    **dict.fromkeys(["us$", "usd"], "US$"),
    **dict.fromkeys(["gbp", "£"], "£"),
    **dict.fromkeys(["euro", "eur", "€"], "€"),
    **dict.fromkeys(["inr", "inrconvert"], "₹"),
    **{
        "a$": "A$",
        "aud": "A$",
        "cad": "C$",
        "nz$": "NZ$",
        "jpy": "¥",
        "cny": "CN¥",
        "fl.": "fl. ",
        "e": "×10^",
    },
    **{"floruit": "fl. "},
}
_SHIPS = {"uss", "hms", "rms", "ss", "mv", "hmas", "hmcs", "sms", "ins"}
_UNITS = {
    **{"km2": "km²", "sqkm": "km²", "m2": "m²", "m3": "m³", "km3": "km³", "cm2": "cm²", "m3/s": "m³/s"},
    **{"sqmi": "sq mi", "mi2": "sq mi", "sqft": "sq ft", "ft2": "sq ft", "cuft": "cu ft", "cumi": "cu mi"},
    **{"C": "°C", "F": "°F", "C-change": "°C", "F-change": "°F", "acre": "acres", "kn": "knots"},
    **{
        "PD/km2": "per km²",
        "PD/sqkm": "per km²",
        "/km2": "per km²",
        "PD/sqmi": "per sq mi",
        "/sqmi": "per sq mi",
    },
    **{"LT": "long tons", "ST": "short tons", "MT": "tonnes", "t": "tonnes", "oilbbl": "barrels"},
    **{"USgal": "US gallons", "impgal": "imperial gallons", "oilbbl/d": "barrels a day", "cuft/s": "cu ft/s"},
}
_SCALES = {"e3": "thousand", "e6": "million", "e9": "billion", "e12": "trillion"}
_RANGES = {"-": "–", "–": "–", "x": " × ", "×": " × ", "+/-": " ± ", "±": " ± "} | {
    word + tail: f" {word} " for word in ("to", "and", "or", "by") for tail in ("", "(-)")
}
_NUMBER = re.compile(r"[-−+]?[\d.,/+]*\d")


def render(name: str, arguments: Arguments) -> str:
    name = " ".join(name.replace("_", " ").lower().split())
    values = [value for key, value in arguments.items() if key.isdecimal() and value]
    first = values[0] if values else ""
    if name.startswith("formatnum:"):
        return _grouped(name.partition(":")[2].strip())
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    if name in _COMPUTED:
        return _COMPUTED[name](values, arguments)
    if name in _FIRST or name.startswith("lang-"):
        return arguments.get("text") or arguments.get("quote") or first
    if name in _LAST or name == "langx":
        return values[1 if name == "langx" else -1] if len(values) > 1 else first
    if name in _PREFIXES:
        return _PREFIXES[name] + first if first or name.startswith(("c", "fl")) else ""
    if name in _SHIPS:
        return f"{name.upper()} {first}"
    return ""


def _grouped(number: str) -> str:
    whole, point, rest = number.partition(".")
    return f"{int(whole):,}{point}{rest}" if whole.isdecimal() and len(whole) < 20 else number


def _date(values: list[str], arguments: Arguments) -> str:
    year, month, day = [*values, "", "", ""][:3]
    if month.isdecimal() and len(month) < 3 and 1 <= int(month) <= 12:
        month = calendar.month_name[int(month)]
    elif not month.isalpha():
        return year
    day = day.lstrip("0")
    if day and (arguments.get("mf") or arguments.get("df", "").lower() == "us"):
        return f"{month} {day}, {year}"
    return " ".join(filter(None, [day, month, year]))


def _as_of(values: list[str], arguments: Arguments) -> str:
    opening = "Since" if arguments.get("since") else "As of"
    opening = "" if arguments.get("bare") else opening.lower() if arguments.get("lc") else opening
    return arguments.get("alt") or f"{opening} {_date(values, arguments)}".strip()


def _unit(code: str) -> str:
    if scaled := re.fullmatch(r"(e\d+)(.+)", code):
        return f"{_SCALES.get(scaled[1], scaled[1])} {_UNITS.get(scaled[2], scaled[2])}"
    return _UNITS.get(code, code)


def _measurement(values: list[str], arguments: Arguments) -> str:
    """The figure as its author gave it, without the conversion: 5|to|7|km|mi, or 6|ft|2|in|m."""
    words, rest = "", list(values)
    while len(rest) > 1 and rest[1] in _RANGES:
        words += _grouped(rest[0]) + _RANGES[rest[1]]
        rest = rest[2:]
    if len(rest) < 2:
        return words + "".join(rest)
    words += f"{_grouped(rest[0])} {_unit(rest[1])}"
    if len(rest) > 3 and _NUMBER.fullmatch(rest[2]) and rest[3].isalpha():
        words += f" {rest[2]} {_unit(rest[3])}"
    return words


def _value(values: list[str], arguments: Arguments) -> str:
    power = f"×10^{arguments['e']}" if arguments.get("e") else ""
    return f"{''.join(values[:1])}{power} {arguments.get('u') or arguments.get('ul', '')}".strip()


def _fraction(values: list[str], arguments: Arguments) -> str:
    if len(values) > 2:
        return f"{values[0]} {values[1]}/{values[2]}"
    return "/".join(values if len(values) == 2 else ["1", *values])


def _height(values: list[str], arguments: Arguments) -> str:
    return " ".join(f"{arguments[unit]} {unit}" for unit in ("m", "cm", "ft", "in") if arguments.get(unit))


_DATES = [
    *(f"{event} date{tail}" for event in ("birth", "death", "start", "end") for tail in ("", " and age")),
    *("birth-date", "death-date", "birth-date and age", "death-date and age", "start-date", "end-date"),
    *("bda", "dob", "dda", "dts", "date", "film date", "birthdate"),
]
_COMPUTED: dict[str, Callable[[list[str], Arguments], str]] = {
    **dict.fromkeys(_DATES, _date),
    **dict.fromkeys(["convert", "cvt"], _measurement),
    **dict.fromkeys(["frac", "sfrac", "fraction"], _fraction),
    **dict.fromkeys(["birth year and age", "death year and age", "birth year"], lambda v, _: "".join(v[:1])),
    **dict.fromkeys(["chem", "chem2"], lambda values, _: "".join(values)),
    **dict.fromkeys(["ship", "sortname"], lambda values, _: " ".join(values[:2])),
    **dict.fromkeys(["oldstyledate", "old style date"], lambda values, _: " ".join(values[:2])),
    **dict.fromkeys(["reign", "r."], lambda values, _: "r. " + "–".join(values[:2])),
    "currency": lambda values, _: " ".join(values[:2]),
    "as of": _as_of,
    "val": _value,
    "height": _height,
}
