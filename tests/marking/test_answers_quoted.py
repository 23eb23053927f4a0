import pytest

import sheetcnn
from sheetcnn.packs.record import STANDARD
from tests.helpers.answers import enter, entries, questions_of

LESSON = """
format = 1
title = "Sums"
answers = true
[workbook]
[[section]]
title = "Numbers"
[[section.item]]
kind = "table"
text = "Work them out."
rows = [["They are", "?3", "?5"]]
"""

pytestmark = pytest.mark.usefixtures("blank_pages")


def test_answers_of_several_words_are_quoted_apart(tmp_path):
    (tmp_path / "sums.toml").write_text(LESSON)
    pack = tmp_path / "pack"
    sheetcnn.lesson(tmp_path / "sums.toml", pack, format="xlsx", copies=1)
    [starter] = (pack / "pupils").glob("*.xlsx")
    questions = questions_of(pack, STANDARD)
    enter(starter, tmp_path / "in" / starter.name, entries(questions, {"1": ["3 or 4", "5"]}))
    [doubt] = sheetcnn.mark(pack, tmp_path / "in", tmp_path / "marks").doubts
    assert doubt.written == "3 or 4 | 5"
