"""What must hold of every page and slide of every built-in lesson, in each of its forms."""

import re
from functools import cache

import numpy as np
import pytest

from sheetcnn.api.classes import make_pack
from sheetcnn.exercises.tasks import Task
from sheetcnn.lessons.documents import WORKSHEET_FILE, Documents
from sheetcnn.lessons.script import LENGTHS
from sheetcnn.paper.elements import Figure
from sheetcnn.spreadsheet.filling import typed_formulas
from tests.helpers import pdfs
from tests.helpers.applications import program
from tests.helpers.packs import LESSONS, built_in_lesson

BOARD_FILE, HOMEWORK_FILE = "teacher/board.pdf", "pupils/homework.pdf"
MARGIN = 42  # points. The layouts leave 45 or more
NUMBER = r"−?\d+(?:\.\d+)?"

either_way = pytest.mark.parametrize("laptops", [True, False], ids=["laptops", "paper"])


@pytest.fixture(scope="module", params=LESSONS)
def name(request):
    """A lesson's tests run together, while Typst still remembers its pages."""
    return request.param


@cache
def _pack_and_documents(name, minutes, laptops, pupils, paper):
    lesson = built_in_lesson(name, minutes, laptops)
    pack = make_pack(lesson, pupils, seed=minutes + pupils, paper=paper)
    return pack, Documents(pack)


def made(name, minutes=40, laptops=True, pupils=0, paper="a4"):
    """A pack and its documents."""
    return _pack_and_documents(name, minutes, laptops, pupils, paper)


@cache
def board_of(name, laptops):
    """Of the longest form, for a class."""
    return made(name, 60, laptops, pupils=8)[1].pdfs()[BOARD_FILE]()


def assert_tidy(pages, margin=MARGIN):
    for number, page in enumerate(pages, 1):
        assert (number, pdfs.outside(page, margin), pdfs.overlaps(page)) == (number, [], [])


def figures(copy):
    printed = (exercise for part in copy.parts for exercise in part.exercises)
    elements = [*copy.opening.strip, *(element for each in printed for element in each.body)]
    return [element for element in elements if isinstance(element, Figure)]


@either_way
@pytest.mark.parametrize("minutes", LENGTHS)
def test_the_work_fits_the_time_and_fills_most_of_it(name, minutes, laptops):
    pack, documents = made(name, minutes, laptops)
    assert 0.69 * minutes <= documents.minutes < minutes + 0.5
    assert bool(pack.lesson.tasks) == laptops
    assert documents.papers[0].homework.parts


@either_way
def test_every_pupil_has_the_same_few_sides_and_nothing_overflows(name, laptops):
    program("pdftotext")
    pack, documents = made(name, laptops=laptops, pupils=6, paper="a4" if laptops else "letter")
    drawn = documents.pdfs()
    pages = pdfs.laid_out(drawn[WORKSHEET_FILE]())
    assert_tidy(pages)
    allowed = (2, 4) if pack.lesson.script.level == "school" else (2, 3, 4, 5, 6)
    for variant in pack.variants:
        theirs = [n for n, page in enumerate(pages) if variant.code in (w.text for w in page.words)]
        assert len(theirs) in allowed
        assert theirs[0] % 2 == 0
        for n in theirs:
            body = [word for word in pages[n].words if word.bottom < pages[n].height - 50]
            assert max(word.bottom for word in body) > pages[n].height / 3
    assert_tidy(pdfs.laid_out(drawn[HOMEWORK_FILE]()))


@either_way
def test_the_longest_form_its_key_and_its_slides_are_tidy(name, laptops):
    program("pdftotext")
    _, documents = made(name, 60, laptops)
    for path, draw in documents.pdfs().items():
        pages = pdfs.laid_out(board_of(name, laptops) if path == BOARD_FILE else draw())
        assert_tidy(pages, 40)
        assert not any(re.search(r"\{\w+\.\w+", w.text) for page in pages for w in page.words)
        if path == BOARD_FILE:
            assert {round(page.width / page.height, 2) for page in pages} == {round(16 / 9, 2)}


def test_large_print_is_tidy_and_large(name):
    program("pdftotext")
    pack, _ = made(name)
    pages = pdfs.laid_out(Documents(pack, large_print=True).pdfs()[WORKSHEET_FILE]())
    assert_tidy(pages)
    words = [w for page in pages for w in page.words if re.fullmatch("[A-Za-z]{4,}", w.text)]
    # A box of Noto Sans is 1.36 times its size, and one of the font for formulas is as high as it.
    small = [word.text for word in words if max(word.bottom - word.top, 0) < 17.9]
    assert len(small) < len(words) / 50, small
    assert np.median([word.bottom - word.top for word in words]) >= 18 * 1.36


def test_a_lesson_says_what_it_is_about(name):
    pack, documents = made(name)
    script, (paper,) = pack.lesson.script, documents.papers
    assert script.question.endswith("?")
    assert script.summary and script.glossary and script.remember and script.background
    assert paper.worksheet.opening.strip
    assert documents.key.figure
    assert len(figures(paper.worksheet)) >= 3
    assert all(section.say for section in pack.lesson.sections)
    assert re.search("neural network", " ".join([script.story, *script.summary]), re.IGNORECASE)


@either_way
def test_no_figure_or_slide_prints_a_pupils_answer(name, laptops):
    program("pdftotext")
    pack, documents = made(name, 60, laptops, pupils=8)
    slides = pdfs.poppler_pages(board_of(name, laptops))
    for paper in documents.papers:
        drawings = [
            each.drawing for copy in (paper.worksheet, paper.homework) for each in figures(copy)
        ]
        texts = slides + [" ".join(text.text for text in each.texts()) for each in drawings]
        printed = [f" {' '.join(re.findall(NUMBER, text))} " for text in texts]
        answers = [each.short for each in paper.exercises.values() if each.source != "words"]
        for answer in (re.findall(NUMBER, each) for each in answers):
            # Fewer numbers than these could agree by chance.
            if len(set(answer)) >= 4 or sum(len(number) >= 4 for number in answer) >= 2:
                assert not any(f" {' '.join(answer)} " in each for each in printed), answer
        if to_find := [x for x in paper.exercises if isinstance(x, Task) and x.discover]:
            blocks = pack.lesson.topic.workbook(paper.variant.numbers).named()
            for task in to_find:
                formulas = typed_formulas(blocks[task.checked(blocks).block], pack.dialect)
                for formula in formulas.values():
                    assert pdfs.squeezed(formula) not in pdfs.squeezed("".join(slides))
