"""Everything is made in a pseudo-language, for an application with a decimal comma.

No English may be left, nor a decimal point, and the longer words must fit.
"""

import re
from dataclasses import dataclass, field
from unittest.mock import patch

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import sheetcnn
from sheetcnn.api.classes import make_pack
from sheetcnn.cli import cli
from sheetcnn.language.application import Application
from sheetcnn.language.current import Language, choose_language, speaking
from sheetcnn.lessons.documents import Documents
from sheetcnn.lessons.key import timed_parts
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.paper.fitting import Fit
from sheetcnn.spreadsheet.workbook import Sheet, Style, Workbook
from sheetcnn.spreadsheet.write import as_written
from tests.helpers.overflow import figures_in, misfits_in_figure, misfits_on_sheet
from tests.helpers.packs import LESSONS, TESTS, built_in_lesson
from tests.helpers.pdfs import laid_out, outside, overlaps
from tests.helpers.pseudo import CODE, pseudo, write_pseudo
from tests.helpers.wording import drawn, page_texts, recorded_pages, workbook_texts

NETWORKS = list(sheetcnn.built_ins("networks"))
_NAMES = ["AlexNet", "LeNet", "ResNet", "ReLU", "IoU", "Adam", "max(", "sheetcnn", "standard"]
_USUAL_SHEETS = r"(Grad |New )?(Input|Padded|Kernel|Output|Conv|ReLU|Pool|Flatten|Dense|Weights)"
_NOT_WORDS = rf"`[^`]*`|\$\$.*?\$\$|{{[^{{}}]*}}|{_USUAL_SHEETS}\d*\b"
_ENGLISH = re.compile(r"(?<![^\W\d_])[A-Za-z]+[a-z](?![^\W\d_])")


@dataclass
class Written:
    pages: list = field(default_factory=list)  # each layout, with its data
    workbooks: list = field(default_factory=list)
    names: list = field(default_factory=list)  # of files and the like, which stay

    def texts(self):
        yield from page_texts([data for _, data in self.pages])
        for workbook in self.workbooks:
            yield from workbook_texts(workbook)

    def english(self):
        names = [*self.names, *_NAMES, *(x.name for each in self.workbooks for x in each.sheets)]
        names += Application("calc", "de").names.values()  # its menus and keys
        kept = "|".join([*map(re.escape, sorted(names, key=len, reverse=True)), _NOT_WORDS])
        kept = re.compile(r"sheetcnn [0-9a-f]{8}|" + kept)
        return {text for text in self.texts() if _ENGLISH.search(kept.sub(" ", text))}

    def decimal_points(self):
        return {x for x in self.texts() if re.search(r"\d\.\d|[1-9],000\b", x) and "{" not in x}

    def misfits(self):
        figures = figures_in([data for _, data in self.pages])
        sheets = (sheet for workbook in self.workbooks for sheet in workbook.sheets)
        found = [*map(misfits_in_figure, figures), *map(misfits_on_sheet, sheets)]
        return {text for each in found for text in each}

    def assert_right(self):
        assert len(list(self.texts())) > 10
        assert not self.english()
        assert not self.decimal_points()
        assert not self.misfits()
        assert {data["language"] for name, data in self.pages if name != "picture"} <= {CODE}

    def assert_pages_fit(self, *layouts):
        for layout, data in (each for each in self.pages if each[0] in layouts):
            for number, page in enumerate(laid_out(drawn(layout, data)), 1):
                assert not overlaps(page) + outside(page, 36), (layout, number)


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    return {"language": write_pseudo(tmp_path_factory.mktemp("pseudo")), "app_language": "de"}


@pytest.fixture(scope="module")
def language(options):
    return choose_language(**options)


@pytest.fixture
def written():
    """What would go into files while the test runs."""
    made = Written()

    def save(workbook, *_):
        made.workbooks.append(as_written(workbook))

    with (
        recorded_pages() as made.pages,
        patch("sheetcnn.api.build.save", save),
        patch("sheetcnn.lessons.pupils_pages.best_fit", return_value=Fit(10.5)),
    ):
        yield made


def _pack(name, laptops=True, copies=1):
    return make_pack(built_in_lesson(name, 60, laptops), copies, seed=1)


@pytest.mark.parametrize("name", LESSONS + TESTS)
def test_a_lesson(name, language, written):
    with speaking(language):
        for pack in _pack(name, laptops=False), _pack(name):
            for draw in Documents(pack).pdfs().values():
                draw()
        lesson, identity = pack.lesson, pack.identity(pack.variants[0].code)
        for done in 0, None:
            workbook = lesson_workbook(lesson, pack.variants[0].numbers, identity, done)
            written.workbooks.append(as_written(workbook))
        written.assert_right()
    written.assert_pages_fit("key", "board")  # the key has all of the pupils' pages


@pytest.mark.parametrize("network", [None, *NETWORKS])
def test_a_networks_workbook_and_slide(network, options, written, tmp_path):
    chosen = {"network": network} if network else {"picture": "apple"}
    labels = sheetcnn.load_network(network).labels if network not in (None, "detector") else ()
    backward = {"backward": True, "label": labels[0]} if labels else {}  # by its English name
    sheetcnn.build(output=tmp_path / "cnn.ods", **chosen, **backward, **options)
    sheetcnn.show(**chosen, **options).png()
    written.names += NETWORKS
    with speaking(choose_language(**options)):
        written.assert_right()


def test_a_worksheet(options, written, tmp_path):
    sheetcnn.worksheet("apple", tmp_path / "sheet.pdf", copies=2, **options)
    written.assert_right()
    written.assert_pages_fit("worksheet", "key")


def test_the_figure_of_training(options, written, tmp_path):
    for number, pixels in enumerate(np.random.default_rng(0).integers(0, 255, (12, 12, 12))):
        (folder := tmp_path / "AB"[number % 2]).mkdir(exist_ok=True)
        Image.fromarray(pixels.astype(np.uint8)).save(folder / f"{number}.png")
    sheetcnn.train(tmp_path, "apple", None, epochs=1, **options)
    written.assert_right()


@pytest.mark.parametrize("name", list(sheetcnn.built_ins("units")))
def test_a_units_scheme_of_work(name, options, written, tmp_path):
    with patch("sheetcnn.api.unit.write_pack"):  # the lessons have their own test
        sheetcnn.unit(name, tmp_path / "unit", **options)
    ((_, data),) = written.pages
    for each in data["lessons"]:  # its tasks' titles may be the names of sheets
        written.names += [each["folder"], each["tasks"].partition(":")[2] or each["folder"]]
    written.names += [data["mark_command"], data["resit_command"]]
    written.assert_right()
    written.assert_pages_fit("scheme-of-work")


def test_the_checks_find_english_points_and_words_that_do_not_fit(written):
    sheet, text = Sheet("Input"), "A rate of 0.5 is too large"
    sheet.add(sheet.at(0, 0), text, Style())
    written.workbooks.append(Workbook([sheet]))
    assert written.english() == written.decimal_points() == written.misfits() == {text}


def test_two_packs_in_one_process_each_have_their_own_language(language, written):
    for each in language, Language(), language:
        written.pages.clear()
        with speaking(each):
            Documents(_pack("classify")).pdfs()["teacher/board.pdf"]()
        is_translated = any("é" in text for text in written.texts())
        assert (is_translated, not written.english()) == (each is language,) * 2


def test_more_words_take_no_more_minutes(options):
    def minutes():
        return [part.minutes for part in timed_parts(_pack("relu-pool", copies=0))]

    wordy = options["language"].with_stem("wordy")
    wordy.write_text(options["language"].read_text("utf-8").replace("é", "é é"), "utf-8")
    with speaking(choose_language(wordy)):
        translated = minutes()
    assert translated == minutes()


def test_predict_says_the_translated_label(options):
    arguments = ["predict", "apple", "--network", "things", "--language", str(options["language"])]
    assert CliRunner().invoke(cli, arguments).output.split("\t")[1] == pseudo("apple")
