"""A wrong answer counts if it follows from the pupil's own earlier answers, or from their sheet."""

from collections.abc import Iterable, Sequence
from itertools import islice, product

from sheetcnn.marking.answer_boxes import ANY_NUMBER, Judged, judge_box
from sheetcnn.marking.answers_sheet import Entered
from sheetcnn.marking.typed_answers import is_near
from sheetcnn.packs.questions import Box, Question, key_number
from sheetcnn.spreadsheet.arithmetic import literal, names_in, renamed, work_out

_MOST_READINGS = 64  # of the earlier boxes together


def _before_rounding(judged: Judged) -> Sequence[float]:
    """A wrong 1.33 may have been anything from 1.325 to 1.335. Shorter numbers count as exact."""
    if judged.state == "right" or not judged.values:
        return judged.values[:1]
    value = judged.values[0]
    whole, _, decimals = f"{abs(value):.10g}".partition(".")
    if len(decimals) < 2 or len((whole + decimals).lstrip("0")) < 3:
        return [value]
    return [value + sign * 0.5 * 10.0 ** -len(decimals) for sign in (-1, 1)]


def _follows(position: int, boxes: list[Box], judged: list[Judged]) -> bool:
    """Whether a wrong number or option is right for the pupil's own earlier numbers."""
    box, key = boxes[position], key_number(boxes[position].right) or ANY_NUMBER
    used = {name: judged[int(name)].values for name in names_in(box.follows)}
    if not used:
        return False

    def results(choices: Iterable[Sequence[float]]) -> list[float]:
        sums = [
            renamed(box.follows, dict(zip(used, map(literal, values), strict=True)).__getitem__)
            for values in islice(product(*choices), _MOST_READINGS)
        ]
        return [each for each in work_out(sums) if each is not None]

    finer, typed = key._replace(decimals=max(key.decimals, 2)), judged[position].values
    if any(
        is_near(own, wanted, key if wanted.is_integer() or key.is_percent else finer, box.within)
        for wanted in results(used.values())
        for own in typed
    ):
        return True
    # The pupil may have written down a rounded number, and gone on with the whole of it.
    ends = [] if box.options else results(_before_rounding(judged[int(name)]) for name in used)
    return len(set(ends)) > 1 and min(ends) <= typed[0] <= max(ends)


def with_follow_through(question: Question, entered: Entered) -> list[Judged]:
    boxes = question.boxes
    judged = [judge_box(question, *each) for each in zip(entered.cells, boxes, strict=True)]
    # The same number in every box is no working, though 0 follows from 0.
    is_filler = len({each.values[:1] for each in judged}) == 1
    for position, (box, shown) in enumerate(zip(boxes, entered.shown, strict=True)):
        own, key = judged[position], key_number(box.right) or ANY_NUMBER
        if own.state == "right" or not own.values:
            continue
        scale = 100 if key.is_percent else 1
        is_own_reading = shown is not None and any(
            is_near(value, shown * scale, key) for value in own.values
        )
        if is_own_reading or (not is_filler and _follows(position, boxes, judged)):
            judged[position] = own._replace(state="followed")
    return judged
