"""Marks for the questions on Answers, against one pupil's own right answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, product
from typing import Literal, NamedTuple

from sheetcnn.language.current import current
from sheetcnn.marking.answers_sheet import Entered
from sheetcnn.marking.typed_answers import (
    is_near,
    option_in,
    options_by_number,
    readings,
    size_in,
    tidy,
)
from sheetcnn.packs.questions import ANSWERS_SHEET, Box, KeyNumber, Question, key_number, key_size
from sheetcnn.paper.elements import number
from sheetcnn.spreadsheet.arithmetic import literal, names_in, renamed, work_out
from sheetcnn.spreadsheet.read.cells import ErrorValue, ReadCell
from sheetcnn.words import cut_short, words

_LONGEST_QUOTE = 80
_MOST_READINGS = 64  # of the earlier boxes together, for follow-through
_LONGEST_START = 10  # characters of a completed text that the pupil may have typed
_ANY_NUMBER = KeyNumber(0, 2, False)


@dataclass(frozen=True)
class Result:
    """What one pupil got for one question."""

    question: Question
    marks: int = 0  # with a doubt, only those that are certain
    typed: str = ""  # all its boxes; empty if it was not answered
    is_right: bool | None = None  # None for a prediction in words, and if it was not answered
    said: str = ""  # to the pupil: what they typed, and what that does
    wrong: str = ""  # the first wrong answer, in words that pupils with other numbers may share
    doubt: str = ""  # why the teacher must look at it
    quotes: tuple[str, ...] = ()  # the texts and formulas that were typed, which are never respelt

    @property
    def out_of(self) -> int:
        return self.question.marks

    @property
    def topic(self) -> str:
        return self.question.topic


class _Judged(NamedTuple):
    state: Literal["right", "followed", "wrong", "empty", "doubt"]
    typed: str = ""
    does: str = ""  # what a wrong answer does
    values: tuple[
        float, ...
    ] = ()  # what it may stand for, the likeliest first, or its option's place
    is_known: bool = False  # as a common mistake


def _quoted(cell: ReadCell | None) -> str:
    if cell is None:
        return ""
    spelling = current().application.spelling
    text = " ".join((f"={spelling.formula(cell.formula)}" if cell.formula else cell.text).split())
    if cell.date and (meant := readings(cell, _ANY_NUMBER).likely):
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


def _number(cell: ReadCell, box: Box, key: KeyNumber) -> _Judged:
    found, typed = readings(cell, key), _quoted(cell)
    targets = [key.value] if box.exact is None else [key.value, box.exact]

    def is_right(value: float) -> bool:
        return any(is_near(value, target, key, box.within) for target in targets)

    for value in filter(is_right, found.likely):
        return _Judged("right", typed, values=(value,))
    if isinstance(cell.value, ErrorValue):
        return _Judged("wrong", typed, words("answers.said.error"))
    if any(map(is_right, found.unlikely)) or (not found.likely and any(map(str.isdigit, typed))):
        return _Judged("doubt", typed)
    if not found.likely:
        return _Judged("wrong", typed, words("answers.said.no_number"))
    value, values = found.likely[0], tuple(found.likely)
    for wrong, does in box.mistakes.items():
        if (mistaken := key_number(wrong)) and is_near(value, mistaken.value, mistaken):
            return _Judged("wrong", typed, does, values, True)
    return _Judged("wrong", typed, words(f"answers.said.{_how_wrong(value, key)}"), values)


def _option(cell: ReadCell, box: Box) -> _Judged:
    chosen = option_in(cell, box)
    if chosen is None:
        # Among options that are all words, a number may be a count or a 1 for yes.
        has_numbers = any(map(str.isdigit, "".join(chain(*box.options))))
        is_another_number = has_numbers and isinstance(cell.value, float) and not cell.date
        return _Judged(
            "wrong" if is_another_number and not options_by_number(cell, box) else "doubt",
            _quoted(cell),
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
        return _Judged("right", typed)
    does = next((box.mistakes[each] for each in spellings if each in box.mistakes), "")
    place = (chosen + 1,) if box.follows and not key_number(box.right) else ()
    return _Judged("wrong", typed, does or words("answers.said.no_option"), place, bool(does))


def _judge_box(cell: ReadCell | None, box: Box) -> _Judged:
    if cell is None:
        return _Judged("empty")
    if box.options:
        return _option(cell, box)
    if key := key_number(box.right):
        return _number(cell, box, key)
    typed, sides, right = _quoted(cell), size_in(cell), key_size(box.right) or []
    if sides == right or (right[:1] == [1] and sides == right[1:]):
        return _Judged("right", typed)
    if not sides and any(map(str.isdigit, typed)) and not tidy(typed).isdecimal():
        return _Judged("doubt", typed)
    how = "swapped" if sorted(sides) == sorted(right) else "no_size"
    return _Judged("wrong", typed, words(f"answers.said.{how}"))


def _follows(position: int, boxes: list[Box], judged: list[_Judged]) -> bool:
    """Whether a wrong number or option is right for the pupil's own earlier numbers."""
    box, key = boxes[position], key_number(boxes[position].right) or _ANY_NUMBER
    used = {name: judged[int(name)].values for name in names_in(box.follows)}
    if not used:
        return False
    sums = [
        renamed(box.follows, dict(zip(used, map(literal, values), strict=True)).__getitem__)
        for values in islice(product(*used.values()), _MOST_READINGS)
    ]
    finer = key._replace(decimals=max(key.decimals, 2))
    return any(
        is_near(own, wanted, key if wanted.is_integer() or key.is_percent else finer, box.within)
        for wanted in work_out(sums)
        if wanted is not None
        for own in judged[position].values
    )


def _with_follow_through(question: Question, entered: Entered) -> list[_Judged]:
    boxes = question.boxes
    judged = list(map(_judge_box, entered.cells, boxes))
    # The same number in every box is no working, though 0 follows from 0.
    is_filler = len({each.values[:1] for each in judged}) == 1
    for position, (box, shown) in enumerate(zip(boxes, entered.shown, strict=True)):
        own, key = judged[position], key_number(box.right) or _ANY_NUMBER
        if own.state != "wrong" or not own.values:
            continue
        scale = 100 if key.is_percent else 1
        is_own_reading = shown is not None and any(
            is_near(value, shown * scale, key) for value in own.values
        )
        if is_own_reading or (not is_filler and _follows(position, boxes, judged)):
            judged[position] = own._replace(state="followed")
    return judged


def _said(question: Question, judged: list[_Judged]) -> tuple[str, str]:
    """What the slip says, and the first wrong answer as the report counts it."""
    faults = [
        pair
        for pair in zip(judged, question.boxes, strict=True)
        if pair[0].state in ("wrong", "empty")
    ]
    parts, wrong = [], ""
    if faults:
        first, box = max(faults, key=lambda pair: (pair[0].is_known, pair[0].state == "wrong"))
        said = words("answers.said.empty")
        if first.state == "wrong":
            quote = words(f"answers.said.{'chose' if box.options else 'typed'}", typed=first.typed)
            said, wrong = f"{quote} {first.does}", first.does if first.is_known else first.typed
        label = box.label.rstrip(".:?")
        if label and wrong and not first.is_known:
            wrong = words("answers.said.labelled", label=label, said=wrong)
        parts.append(words("answers.said.labelled", label=label, said=said) if label else said)
    if len(faults) > 1:
        parts.append(words("answers.said.more", count=len(faults) - 1))
    if any(each.state == "followed" for each in judged):
        parts.append(words(f"answers.said.{'read_right' if question.is_read_off else 'followed'}"))
    return " ".join(parts), wrong


def _in_rows(question: Question, texts: Sequence[str]) -> str:
    rows: dict[int, list[str]] = {}
    for (row, _), text in zip(question.places, texts, strict=True):
        rows.setdefault(row, []).append(text or "–")
    between = " | " if any(" " in text for text in texts) else " "
    return "; ".join(between.join(row) for row in rows.values())


def as_entered(question: Question, entered: Entered) -> tuple[str, str]:
    """What the pupil typed and what the key has, each on one line. A design has no one answer."""
    typed = _in_rows(question, list(map(_quoted, entered.cells))) if any(entered.cells) else ""
    rights = [box.shown(box.right) for box in question.boxes]
    return typed, _in_rows(question, rights) if any(rights) and not question.demands else ""


def _design(question: Question, cells: Sequence[ReadCell | None]) -> Result:
    """It is judged by what it does. A cell left empty counts as 0."""
    typed = _in_rows(question, list(map(_quoted, cells)))
    found = [readings(cell, _ANY_NUMBER).likely[:1] if cell else [0.0] for cell in cells]
    if not all(found):
        return Result(question, typed=typed, doubt=words("answers.doubts.unreadable", typed=typed))
    sums = [renamed(each.formula, lambda n: literal(found[int(n)][0])) for each in question.demands]
    tests = [f"ROUND({x},6){each.test}" for x, each in zip(sums, question.demands, strict=True)]
    for demand, value, is_met in zip(
        question.demands, work_out(sums), work_out(tests), strict=True
    ):
        if not is_met:
            gives = {"case": demand.case, "value": number(value or 0), "wanted": demand.wanted}
            said = words("answers.said.demand", typed=typed, **gives)
            wrong = words("answers.said.unmet", case=demand.case, wanted=demand.wanted)
            return Result(question, 0, typed, False, said, wrong)
    return Result(question, question.marks, typed, True, words("answers.said.right"))


def _prediction(question: Question, cell: ReadCell | None) -> Result:
    box = question.boxes[0]
    own = _judge_box(cell, box) if box.right else _Judged("doubt", _quoted(cell))
    is_right = {"right": True, "wrong": False}.get(own.state)
    said = {True: "predicted_right", False: "predicted_wrong", None: "predicted"}[is_right]
    wrong = own.typed if is_right is False else ""
    return Result(
        question, 0, own.typed, is_right, words(f"answers.said.{said}", typed=own.typed), wrong
    )


def _as_it_stands(question: Question, entered: Entered) -> Result:
    """Its marks are shared among its boxes, and rounded down."""
    if not any(entered.cells):
        return Result(question, said=words("answers.said.empty"))
    if not question.marks:
        return _prediction(question, entered.cells[0])
    if question.demands:
        return _design(question, entered.cells)
    judged = _with_follow_through(question, entered)
    right = sum(each.state in ("right", "followed") for each in judged)
    unsure = [each.typed for each in judged if each.state == "doubt"]
    marks, at_most = (question.marks * n // len(judged) for n in (right, right + len(unsure)))
    said, wrong = _said(question, judged)
    return Result(
        question,
        marks,
        _in_rows(question, [each.typed for each in judged]),
        right == len(judged),
        said or ("" if unsure else words("answers.said.right")),
        wrong,
        words("answers.doubts.unreadable", typed=unsure[0]) if at_most > marks else "",
    )


def judge(question: Question, entered: Entered) -> Result:
    """Applications complete typing from other cells of the column: b becomes another's B) Blur."""
    cells = list(entered.cells)
    echoes = {at: cell for at, cell in enumerate(cells) if cell and at in entered.echoes}
    for at, cell in echoes.items():
        box, letter = question.boxes[at], ReadCell(cell.text[0])
        if box.options and option_in(cell, box) is None and option_in(letter, box) is not None:
            cells[at] = letter
    quotes = (_quoted(x) for x in cells if x and (x.formula or isinstance(x.value, str)))
    result = replace(_as_it_stands(question, entered._replace(cells=cells)), quotes=tuple(quotes))
    if result.doubt or result.marks == result.out_of:
        return result
    for at, cell in echoes.items():
        alike = [other for other in echoes if echoes[other] == cell]
        for length, places in product(range(1, len(cell.text[:_LONGEST_START])), ([at], alike)):
            start = cell.text[:length]
            shorter = [ReadCell(start) if n in places else x for n, x in enumerate(cells)]
            if _as_it_stands(question, entered._replace(cells=shorter)).marks > result.marks:
                doubt = words("answers.doubts.completed", start=start, typed=_quoted(cell))
                return replace(result, doubt=doubt)
    return result


def mark_question(
    entered: Entered, in_file: Question, on_page: Question | None, codes: tuple[str, str]
) -> Result:
    """`codes` are the file's and the page's. They differ in a catch-up or a swapped workbook."""
    if on_page and len(on_page.boxes) != len(in_file.boxes):
        on_page = None
    is_about_page = in_file.about == "page"
    result = judge((on_page or in_file) if is_about_page else in_file, entered)
    if not result.typed and not entered.has_moved:
        return result
    if result.marks < result.out_of or (is_about_page and not on_page and result.out_of):
        doubt = result.doubt
        if entered.has_moved:
            doubt = words("answers.doubts.moved", sheet=ANSWERS_SHEET)
        elif is_about_page and not on_page:
            return replace(result, marks=0, doubt=words("answers.doubts.unknown_page"))
        elif on_page and on_page is not in_file:
            other = judge(in_file if is_about_page else on_page, entered)
            if other.marks > result.marks:
                doubt = words("answers.doubts.other_code", code=codes[not is_about_page])
        return replace(result, doubt=doubt)
    return result
