"""The built-in Spanish is whole, and changes no number, formula or mark."""

import re
from collections import Counter

import polib
import pytest

from sheetcnn import catalogue
from sheetcnn.api.classes import make_pack
from sheetcnn.api.languages import english_texts
from sheetcnn.language.current import choose_language, speaking
from sheetcnn.language.placeholders import difference
from sheetcnn.language.translation import Translation, group_of, has_words
from sheetcnn.lessons.translating import id_of, translated, words_of
from sheetcnn.marking.answers import judge
from sheetcnn.marking.answers_sheet import Entered
from sheetcnn.packs.questions import Box, Line, Question
from sheetcnn.spreadsheet.read.cells import ReadCell
from sheetcnn.toml_table import read_toml
from tests.helpers.packs import built_in_lesson
from tests.helpers.pdfs import squeezed

SPANISH = Translation("es")
LESSONS = catalogue.built_in("lessons")


@pytest.fixture(scope="module")
def texts():
    return {each: SPANISH.text(*each) for each in english_texts()}


def test_it_has_every_text_and_no_other(texts):
    stored = {
        (path.stem, each.msgctxt, each.msgid)
        for path in catalogue.built_in("languages")["es"].iterdir()
        for each in polib.pofile(str(path)).translated_entries()
    }
    assert stored == {(group_of(id), id, english) for id, english in texts}, (
        "Run `python -m scripts.update_translations`, and fill in the empty texts."
    )


def kept(text):
    """Its numbers, what is typed, and its maths without any quoted words."""
    text = text.replace("(rango", "(range").replace("*asteriscos*", "*Stars*")  # these are words
    return Counter(
        re.findall(r"`[^`]*`|\$\$.*?\$\$|\d+(?:[.,]\d+)*", re.sub(r'"[^"$]*"', "", text))
    )


def test_it_keeps_every_placeholder_number_and_formula(texts):
    assert not [each for each, text in texts.items() if difference(*each, text)]
    assert not [each for each, text in texts.items() if kept(each[1]) != kept(text)]


@pytest.mark.parametrize("name", LESSONS)
def test_no_choices_fall_back_to_english(name):
    with speaking(choose_language("es")):
        for _, wording, text in translated(read_toml(LESSONS[name])):
            if has_words(words_of(wording)):
                assert text.endswith(SPANISH.find(id_of(name, wording), words_of(wording)))


def right_answers(paper):
    """Each box's number, or the place of its right option. A gap's words are in ABC order."""
    gaps = [number for item, number in paper.numbers.items() if item.table.get("kind") == "gap"]
    for question in paper.questions:
        for box in question.boxes:
            options, right = [each[0] for each in box.options], box.right
            if right in options:
                right = len(options) if question.number in gaps else options.index(right)
            yield question.number, question.marks, box.follows, right


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_has_the_same_right_answers_as_in_english(name):
    def answers(language):
        with speaking(choose_language(language, app_language="en")):
            pack = make_pack(built_in_lesson(name, 60), 1, seed=1)
        return [list(right_answers(paper)) for paper in pack.papers.values()]

    assert answers("es") == answers("en")


@pytest.mark.parametrize(
    ("box", "earn", "lose"),
    [
        (
            Box("3"),
            ["tres", "three", "unos 3", "aprox. 3", "3 celdas"],
            ["dos", "3 mil", "3 y medio"],
        ),
        (Box("5×4"), ["5 por 4", "5 by 4"], ["4 por 5"]),
        (Box("Verdadero", options=[["Verdadero", "V"], ["Falso", "F"]]), [True, "v"], [False]),
        (Box("Máximo", options=[["Máximo"], ["Mínimo"]]), ["maximo", "MÁX"], ["minimo", "m"]),
    ],
)
def test_what_a_spanish_pupil_may_type(box, earn, lose):
    question = Question("1", "", "", [Line("", [box])], 1)
    with speaking(choose_language("es")):
        marks = [judge(question, Entered([ReadCell(x)], [None])).marks for x in earn + lose]
    assert marks == [1] * len(earn) + [0] * len(lose)


def test_the_keys_working_has_the_class_functions_and_separator():
    with speaking(choose_language("es")):
        (paper,) = make_pack(built_in_lesson("backprop"), 0).papers.values()
    (working,) = (x.working for x in paper.exercises.values() if "SI(" in x.working)
    assert ";0)" in squeezed(working) and "IF(" not in working
