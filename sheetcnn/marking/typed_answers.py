"""What a pupil meant by what stands in a cell, whatever the application made of their typing."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from functools import lru_cache
from math import isclose
from typing import Any, NamedTuple

from sheetcnn.language.current import Language, current, speaking
from sheetcnn.language.decimals import with_decimal_commas
from sheetcnn.packs.questions import Box, KeyNumber
from sheetcnn.spreadsheet.arithmetic import work_out
from sheetcnn.spreadsheet.read.cells import DAY_ZERO, ReadCell
from sheetcnn.words import english, entry

_ALIKE = str.maketrans("−–—‐‑⁄÷’‘´“”×✕٫", "-----//'''\"\"xx.")
_FRACTION = re.compile(r"(?:(\d+) )?\(?([\d.,]+)\)? ?/ ?([\d.,]+)")
_LETTER = re.compile(r"^\(?[a-h](?:[).:] ?| )")
# A number and then a condition, as in 0.25 at z = 0. Either number may be the answer.
_WITH_CONDITION = re.compile(r"\d\b.*[ ,][^\W\d_]_?\d? ?=[^=]*$")
_AUTOCORRECTED = {"©": "(c)", "€": "(e)"}
_DATES = range(10_000, 80_000)  # the days of years that a typed fraction can become
_LONGEST = 200  # characters that are read
_pupils_language = ContextVar[Language | None]("pupils_language", default=None)


class Readings(NamedTuple):
    """The numbers that a cell may stand for. With none of either sort, it holds no number."""

    likely: list[float]
    unlikely: list[float]  # the teacher must decide if one of these is right


@lru_cache(4096)  # a class has the same options
def tidy(text: str) -> str:
    """In lower case, with one form of each sign and single spaces, and without a full stop."""
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text[:_LONGEST])
    text = re.sub("(?<=[0-9)])([²³])", r"^\1", text)
    text = unicodedata.normalize("NFKC", text).translate(_ALIKE).casefold()
    text = "".join(c for c in text if unicodedata.category(c) != "Cf")
    return " ".join(text.split()).strip("'\" ").rstrip(".! ")


def _unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def _any_of(*listed: str) -> str:
    """A pattern for the words in these texts of the catalogue, which have a | between them."""
    return "|".join(re.escape(tidy(word)) for text in listed for word in text.split("|") if word)


@contextmanager
def answered_in(language: Language) -> Iterator[None]:
    """Read pupils' words in this language, so that no mark depends on that of the reports."""
    token = _pupils_language.set(language)
    try:
        yield
    finally:
        _pupils_language.reset(token)


def _in_both_languages(key: str) -> tuple[Any, Any]:
    """An entry of answers.toml in the pupils' language, and in English."""
    with speaking(_pupils_language.get() or current()):
        return entry(f"answers.{key}"), english(f"answers.{key}")


def _either_language(key: str) -> str:
    return _any_of(*_in_both_languages(key))


def _plain_numbers(text: str) -> list[float]:
    """Either reading of a comma: 150,528 or a point: 150,528 is 150528 or 150.528."""
    found = []
    for group, point in (",", "[.]"), ("[.]", ","), ("[ ']", "[.,]"):
        whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d+"
        match = re.fullmatch(rf"({whole})?(?:{point}(\d+))?(e[-+]?\d{{1,2}})?", text)
        if match and (match[1] or match[2]):
            digits = re.sub(r"\D", "", match[1] or "0")
            found.append(float(f"{digits}.{match[2] or 0}{match[3] or ''}"))
    return list(dict.fromkeys(found))


def _in_text(text: str) -> list[float]:
    """A number or a fraction, perhaps after its working and before a unit: 9+3 = 12 weights."""
    if _WITH_CONDITION.search(text):
        return []
    text = re.split("[=≈~]", text)[-1].strip()
    for number, names in enumerate(zip(*_in_both_languages("numbers"), strict=True)):
        if re.fullmatch(_any_of(*names), text):
            return [float(number)]
    if re.search(rf"(?<![^\W\d])(?:{_either_language('not_units')})\b", text):
        return []
    text = re.sub(r"(?<=[\d%]) ?[^\W\d_]{2,}(?: [^\W\d_]+)*(?:\^?[23])?$", "", text)
    text = re.sub(rf"^(?:{_either_language('about')})\.? ", "", text)
    if found := re.fullmatch(r"\((.*)\)", text):
        text = found[1].strip()
    sign, scale = -1 if text.startswith("-") else 1, 100 if text.endswith("%") else 1
    text = re.sub(r"^[-+] ?| ?%$", "", text)
    values = _plain_numbers(text)
    if fraction := _FRACTION.fullmatch(text):
        tops, bottoms = _plain_numbers(fraction[2]), _plain_numbers(fraction[3])
        values = [int(fraction[1] or 0) + a / b for a in tops for b in bottoms if b]
    return [sign * value / scale for value in values]


def without_label(cell: ReadCell, question: str) -> ReadCell:
    """Run 3 as 3, if run is a word of the question."""
    found = isinstance(cell.value, str) and re.fullmatch(
        r"([^\W\d_]{3,}):? ([-\d].*)", tidy(cell.value)
    )
    if not found or re.fullmatch(_either_language("not_units"), found[1]):
        return cell
    return ReadCell(found[2]) if found[1] in re.findall(r"\w+", question.casefold()) else cell


def day_and_month(cell: ReadCell) -> list[int]:
    """The smaller first, if a typed fraction may have become this cell's date."""
    if not (cell.date and isinstance(cell.value, float) and cell.value in _DATES):
        return []
    date = DAY_ZERO + timedelta(cell.value)
    return sorted((date.day, date.month))


def _in_date(days: float, low: int, high: int, key: KeyNumber) -> Readings:
    """1/2 becomes 2 January or 1 February, and Excel takes 1/32 for January 1932.

    So does 2/1, which is as likely where the answer is more than 1.
    """
    date = DAY_ZERO + timedelta(days)
    if abs(key.value) > 1 and not key.is_percent:
        return Readings([], [low / high, high / low])
    unlikely = [float(f"{date.day}.{date.month}"), float(f"{date.day}.{date.month:02}")]
    if date.day == 1:
        unlikely.append(date.month / (date.year % 100 or 100))
    return Readings([low / high], unlikely + ([high / low] if low > 1 else []))


def _in_number(value: float, key: KeyNumber) -> Readings:
    """An application drops a comma that it takes for grouping, or takes it for a decimal point."""
    likely, unlikely = [value], list[float]()
    if value.is_integer() and 0 < abs(value) < 1e6 and key.decimals:
        has_three_places = abs(value) > 1000 and value % 10
        is_likely = has_three_places or (key.decimals >= 3 and abs(value) > 100)
        (likely if is_likely else unlikely).append(value / 1000)
    if 1 <= abs(value) < 1000 and round(value, 3) == value:
        (unlikely if value.is_integer() else likely).append(round(value * 1000))
    return Readings(likely, unlikely)


def readings(cell: ReadCell, key: KeyNumber) -> Readings:
    """In the key's units: for a key of 75%, both 75 and 0.75 stand for 75."""
    value = cell.value
    if value is None or (isinstance(value, str) and value.lstrip().startswith("=")):
        typed = tidy(cell.text).lstrip("= ").replace("x", "*").replace("ma*", "max")
        found = Readings([x for x in work_out([typed.replace("e*p", "exp")]) if x is not None], [])
    elif isinstance(value, str):
        found = Readings(_in_text(tidy(value)), [])
    elif isinstance(value, bool) or not isinstance(value, float | int):
        found = Readings([], [])
    elif (parts := day_and_month(cell)) and value != key.value:
        found = _in_date(value, parts[0], parts[1], key)
    else:
        found = Readings([value], []) if cell.formula else _in_number(float(value), key)
    has_percent_sign = (cell.percent and not cell.formula) or "%" in cell.text
    hundredfold = [100 * x for x in found.likely[: 1 if cell.percent else None]]
    if not key.is_percent:
        return Readings(found.likely, hundredfold) if has_percent_sign else found
    if has_percent_sign:
        return Readings(hundredfold, [])
    is_share = any(abs(x) <= 1 for x in found.likely[:1])
    return found._replace(
        likely=hundredfold + found.likely if is_share else found.likely + hundredfold
    )


def is_near(typed: float, right: float, key: KeyNumber, within: float = 0) -> bool:
    """Whether it is `right`, sensibly rounded: to the key's places, or to two figures or more."""
    places = key.decimals if key.is_percent else max(key.decimals, 2)
    if abs(typed - right) <= max(within, 0.5 * 10.0**-places) * (1 + 1e-9):
        return True
    decimals = next((n for n in range(places) if abs(round(typed, n) - typed) < 1e-12), places)
    if decimals < key.decimals:
        figures = len(str(round(abs(typed) * 10**decimals)).lstrip("0"))
        if not figures:
            return False
        if figures < (2 if decimals or key.is_percent else 3):
            # An application drops last zeros, so 0.7 may have been typed as 0.70, and 2 as 2.00.
            decimals = max(decimals + 1, 1 if key.is_percent else 2)
    elif not key.decimals:
        return False
    return abs(typed - right) <= 0.5 * 10.0**-decimals * (1 + 1e-9)


def size_in(cell: ReadCell) -> list[int]:
    """The sides in 5×5, 5x5, 5*5 or 5 by 5, and none in anything else."""
    text = tidy(cell.formula or cell.text).lstrip("= ")
    sides = re.split(
        rf" ?(?:[x*,]|{_either_language('by')}) ?", re.sub(r"(?<=\d) [^\W\d_]{3,}$", "", text)
    )
    return list(map(int, sides)) if len(sides) > 1 and all(map(str.isdecimal, sides)) else []


def options_by_number(cell: ReadCell, box: Box) -> list[int]:
    """The options whose number the cell holds. An application turns 50% into 0.5."""

    def is_held(option: str) -> bool:
        scale = 100 if option.endswith("%") else 1
        typed = readings(cell, KeyNumber(0, 0, scale > 1)).likely
        return any(isclose(x, scale * value) for x in typed for value in _in_text(option))

    return [n for n, each in enumerate(box.options) if any(map(is_held, map(tidy, each)))]


def _with_scripts_marked(text: str) -> str:
    """2⁴ as 2^4 and x₂ as x_2, where `tidy` would make 24 and x2. Capitals are kept."""

    def marked(letter: str) -> str:
        sign = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(letter).split(" ")[0])
        return sign + unicodedata.normalize("NFKC", letter) if sign else letter

    return " ".join("".join(map(marked, text[:_LONGEST])).translate(_ALIKE).split())


def _option_as_shown(cell: ReadCell, box: Box) -> int | None:
    """The option that was picked from the drop-down, or whose maths is typed as it shows there."""
    for number, (listed, *_) in enumerate(box.options):
        if cell.text in (box.shown(listed), with_decimal_commas(box.shown(listed))):
            return number
    if not box.written:
        return None
    text = _with_scripts_marked(cell.text)
    for typed in text, re.sub(r"^\(?[a-hA-H]\) ?|[.!]$", "", text):
        for number, spellings in enumerate(box.options):
            shown = [box.written[each] for each in spellings if each in box.written]
            if typed in map(_with_scripts_marked, [*shown, *map(with_decimal_commas, shown)]):
                return number
    return None


def option_in(cell: ReadCell, box: Box) -> int | None:
    """Which option it names: by its words, letter or number, or the start of just one option."""
    if (shown := _option_as_shown(cell, box)) is not None:
        return shown
    text = tidy(cell.text)
    options = [set(map(tidy, [*each, *map(with_decimal_commas, each)])) for each in box.options]
    text = _AUTOCORRECTED.get(text, text)
    if isinstance(cell.value, bool):  # the application took a word, such as Verdadero, for its own
        own = {tidy(spellings[0]) for spellings in _in_both_languages(text)}
        return next((n for n, spellings in enumerate(options) if own & spellings), None)
    # Words after a letter decide, since another workbook letters its options otherwise.
    for wanted in text, text.strip("()"), _LETTER.sub("", text):
        for number, spellings in enumerate(options):
            if wanted in spellings:
                return number
    if len(numbers := options_by_number(cell, box)) == 1:
        return numbers[0]
    start = _unaccented(text)
    starts = [
        n for n, each in enumerate(options) if any(_unaccented(x).startswith(start) for x in each)
    ]
    return starts[0] if len(starts) == 1 and text[:1].isalpha() else None
