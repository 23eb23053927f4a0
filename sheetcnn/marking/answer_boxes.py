"""Whether what a pupil entered in one box of Answers is right, and if not, what it does."""

from itertools import chain
from typing import Literal, NamedTuple

from sheetcnn.language.current import current
from sheetcnn.marking.typed_answers import (
    day_and_month,
    is_near,
    option_in,
    options_by_number,
    readings,
    size_in,
    tidy,
    without_label,
)
from sheetcnn.packs.questions import Box, KeyNumber, Question, key_number, key_size
from sheetcnn.paper.elements import number
from sheetcnn.spreadsheet.read.cells import ErrorValue, ReadCell
from sheetcnn.words import cut_short, words

_LONGEST_QUOTE = 80
ANY_NUMBER = KeyNumber(0, 2, False)


class Judged(NamedTuple):
    state: Literal["right", "followed", "wrong", "empty", "doubt"]
    typed: str = ""
    does: str = ""  # what a wrong answer does
    # The numbers that it may stand for, the likeliest first. For an option, its place from 1.
    values: tuple[float, ...] = ()
    is_known: bool = False  # as a common mistake


def quoted(cell: ReadCell | None) -> str:
    if cell is None:
        return ""
    spelling = current().application.spelling
    text = " ".join((f"={spelling.formula(cell.formula)}" if cell.formula else cell.text).split())
    if cell.date and (meant := readings(cell, ANY_NUMBER).likely):
        text = number(meant[0], 4)
    elif cell.percent and not cell.formula and isinstance(cell.value, float):
        text = f"{100 * cell.value:.10g}%"
    return cut_short(text, _LONGEST_QUOTE)


def _how_wrong(typed: float, key: KeyNumber) -> str:
    if key.value and is_near(-typed, key.value, key):
        return "sign"
    if typed and any(abs(typed * 10.0**n - key.value) < 1e-9 for n in (-3, -2, -1, 1, 2, 3)):
        return "place"
    if key.decimals and typed in (round(key.value), round(key.value, 1)):
        return "rough"
    return "large" if typed > key.value else "small"


def _number(cell: ReadCell, box: Box, key: KeyNumber, is_read_off: bool) -> Judged:
    found, typed = readings(cell, key), quoted(cell)
    targets = [key.value] if box.exact is None else [key.value, box.exact]

    def is_right(value: float) -> bool:
        return any(is_near(value, target, key, box.within) for target in targets)

    for value in filter(is_right, found.likely):
        return Judged("right", typed, values=(value,))
    if isinstance(cell.value, str) and size_in(cell) == [key.value] * 2:  # a square, for its side
        return Judged("right", typed, values=(key.value,))
    if not found.likely and (parts := day_and_month(cell)):
        return Judged("doubt", "{0}/{1} ↔ {1}/{0}".format(*parts))
    if isinstance(cell.value, ErrorValue):
        return Judged("wrong", typed, words("answers.said.error"))
    if any(map(is_right, found.unlikely)) or (not found.likely and any(map(str.isdigit, typed))):
        return Judged("doubt", typed, values=tuple(found.likely))
    if not found.likely:
        return Judged("wrong", typed, words("answers.said.no_number"))
    value, values = found.likely[0], tuple(found.likely)
    for wrong, does in box.mistakes.items():
        if (mistaken := key_number(wrong)) and is_near(value, mistaken.value, mistaken):
            return Judged("wrong", typed, does, values, True)
    how = _how_wrong(value, key)
    if is_read_off and how in ("large", "small"):  # it may be a digit's name, or a run's
        how = "no_option"
    return Judged("wrong", typed, words(f"answers.said.{how}"), values)


def _option(cell: ReadCell, box: Box) -> Judged:
    chosen = option_in(cell, box)
    if chosen is None:
        # Among options that are all words, a number may be a count or a 1 for yes.
        has_numbers = any(map(str.isdigit, "".join(chain(*box.options))))
        is_another_number = has_numbers and isinstance(cell.value, float) and not cell.date
        return Judged(
            "wrong" if is_another_number and not options_by_number(cell, box) else "doubt",
            quoted(cell),
            words("answers.said.no_option"),
        )
    spellings = box.options[chosen]
    # A letter differs between workbooks, so the report quotes the words after it.
    is_lettered = (
        len(spellings) > 1
        and len(spellings[-1]) == 1
        and spellings[0].startswith(f"{spellings[-1]})")
    )
    typed = box.shown(spellings[1] if is_lettered else spellings[0])
    if spellings[0] == box.right:
        return Judged("right", typed)
    does = next((box.mistakes[each] for each in spellings if each in box.mistakes), "")
    place = (chosen + 1,) if box.follows and not key_number(box.right) else ()
    return Judged("wrong", typed, does or words("answers.said.no_option"), place, bool(does))


def judge_box(question: Question, cell: ReadCell | None, box: Box) -> Judged:
    if cell is None:
        return Judged("empty")
    key = key_number(box.right)
    if key:
        cell = without_label(cell, f"{question.prompt} {box.label}")
    if box.options:
        return _option(cell, box)
    if key:
        return _number(cell, box, key, question.is_read_off)
    typed, sides, right = quoted(cell), size_in(cell), key_size(box.right) or []
    if sides == right or (right[:1] == [1] and sides == right[1:]):
        return Judged("right", typed)
    if not sides and any(map(str.isdigit, typed)) and not tidy(typed).isdecimal():
        return Judged("doubt", typed)
    how = "swapped" if sorted(sides) == sorted(right) else "no_size"
    return Judged("wrong", typed, words(f"answers.said.{how}"))
