"""Google Sheets cannot be run here, so these follow its documentation and its exported files."""

import re
import zipfile
from contextlib import suppress
from html import escape, unescape
from io import BytesIO

import pytest
from openpyxl.formula.translate import Translator, TranslatorError

import sheetcnn
from sheetcnn.api.classes import make_pack
from sheetcnn.api.languages import english_texts
from sheetcnn.exercises.facts import Text
from sheetcnn.language.current import choose_language, speaking
from sheetcnn.lessons.lesson import load_lesson
from sheetcnn.lessons.papers import WORKSHEET, context_for
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.packs.pack_file import pack_json
from sheetcnn.spreadsheet import functions
from sheetcnn.spreadsheet.write import as_bytes
from sheetcnn.topics.topic import Choices
from tests.helpers import pdfs
from tests.helpers.packs import LESSONS, TESTS, built_in_lesson

# Those of ours that are in Google's function list: support.google.com/docs/table/25273
FUNCTIONS = """ABS ADDRESS AND AVERAGE CHOOSE COLUMN COLUMNS COUNT COUNTA COUNTIF EXACT EXP IF
IFERROR INDEX INDIRECT INT ISERROR ISFORMULA ISLOGICAL ISNUMBER ISTEXT LARGE LEN LN LOWER MATCH MAX
MIN MOD N NORMDIST NOT OFFSET OR PI REPT ROUND ROW ROWS SQRT SUM SUMIF SUMPRODUCT SUMSQ
TANH TRUE"""
# What has a counterpart in the Sheets API: ConditionType, InterpolationPoint and BasicChartType.
KINDS = {
    "cfRule": {"cellIs", "expression", "colorScale"},
    "cfvo": {"num", "formula"},
    "dataValidation": {"decimal", "list"},
}
CELL = re.compile(r'<c r="(\w+)"([^>]*)><f>(.*?)</f><v>(.*?)</v></c>')


def members(content):
    with zipfile.ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def solved(name, folder, **options):
    """The lesson, and the members of its solved workbook. Its pack is in the folder."""
    with speaking(choose_language(app="sheets")):
        lesson = load_lesson(name, Choices(None, options))
        pack = make_pack(lesson, 1, seed=1, answers="paper", format="xlsx")
        (variant,) = pack.variants
        (folder / "pack.json").write_text(pack_json(pack.record), encoding="utf-8")
        book = lesson_workbook(lesson, variant.numbers, pack.identity(variant.code), None)
        for task in lesson.tasks:
            block = book.named()[task.block]
            block.formula = block.to_fill or block.formula
        return lesson, members(as_bytes(book, "xlsx"))


def unsupported(files):
    sheets = "".join(xml for name, xml in files.items() if name.startswith("xl/worksheets/s"))
    found = [
        f"{tag} {kind}"
        for tag, known in KINDS.items()
        for kind in set(re.findall(rf'<{tag} [^>]*?\btype="(\w+)"', sheets)) - known
    ]
    rules = re.findall(r'<formula>([^<]*)|<cfvo type="formula" val="([^"]*)', sheets)
    if any("!" in re.sub('"[^"]*"', "", unescape("".join(rule))) for rule in rules):
        found.append("a rule that reads another sheet")
    highlights = files["xl/styles.xml"].partition("<dxfs")[2]
    found += {"<border", "<numFmt"} & set(re.findall(r"<\w+", highlights))
    found += set(re.findall('<sheetProtection|<extLst|t="array"', sheets))
    found += set(re.findall("shrinkToFit", files["xl/styles.xml"]))
    charts = "".join(xml for name, xml in files.items() if name.startswith("xl/charts/"))
    found += set(re.findall(r"<(\w+Chart)>", charts)) - {"scatterChart"}
    return found + re.findall('<symbol val="none"', charts)


def fills(translator, at, formula):
    with suppress(TranslatorError):  # filled there, it would leave the sheet
        return translator.translate_formula(at) == f"={unescape(formula)}"


def as_google_exports(xml, as_arrays):
    """Filled formulas are shared, or each is an array of one cell. Whole numbers end in .0."""
    runs = []  # each is a translator for its first cell's formula

    def cell(found):
        at, attributes, formula, value = found.groups()
        number = next((n for n, run in runs[-3:] if fills(run, at, formula)), None)
        if as_arrays:
            stored = f'<f t="array" ref="{at}">{formula}</f>'
        elif number is not None:
            stored = f'<f t="shared" si="{number}"/>'
        else:
            runs.append((len(runs), Translator(f"={unescape(formula)}", at)))
            stored = f'<f t="shared" ref="{at}:AZ99" si="{len(runs) - 1}">{formula}</f>'
        return f'<c r="{at}"{attributes}>{stored}<v>{value}</v></c>'

    xml = re.sub(r'(<c r="\w+" s="\d+"><v>-?\d+)</v>', r"\1.0</v>", CELL.sub(cell, xml))
    last = int(re.findall(r'<row r="(\d+)"', xml)[-1])
    empty = (f'<row r="{n}" ht="15.75" customHeight="1"/>' for n in range(last + 1, 1001))
    return re.sub("<dimension[^>]*>", "", xml).replace(
        "</sheetData>", f"{''.join(empty)}</sheetData>"
    )


def download(files, path, sheets, as_arrays=False):
    """Saves the workbook without document properties, and with these sheets as Google has them."""
    names = re.findall('<sheet [^>]*?name="([^"]*)"', files["xl/workbook.xml"])
    changed = {f"xl/worksheets/sheet{names.index(name) + 1}.xml" for name in sheets}
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in files.items():
            xml = re.sub("<[^<]*docProps[^>]*>", "", xml) if "xl/" not in name else xml
            if not name.startswith("docProps"):
                archive.writestr(
                    name, as_google_exports(xml, as_arrays) if name in changed else xml
                )


def test_google_has_every_function_that_we_write():
    assert {name for name in dir(functions) if name.isupper()} <= set(FUNCTIONS.split())


@pytest.mark.parametrize("name", LESSONS + TESTS)
def test_a_lesson_has_only_what_google_supports_and_its_download_earns_full_marks(name, tmp_path):
    lesson, files = solved(name, tmp_path)
    assert unsupported(files) == []
    blocks = lesson.topic.blocks(lesson.standard)
    sheets = {blocks[task.block].cells.sheet for task in lesson.tasks}
    download(files, tmp_path / "in" / "shared.xlsx", sheets)
    download(files, tmp_path / "in" / "arrays.xlsx", sheets, as_arrays=True)
    rows = sheetcnn.mark(tmp_path, tmp_path / "in", tmp_path / "marks").rows
    assert [(row.score, row.doubts) for row in rows] == [(2 * len(lesson.tasks), [])] * 2
    assert not any("{" in task.formula for row in rows for task in row.tasks.values())


def test_build_leaves_out_for_google_what_it_gives_excel(tmp_path):
    found = {}
    for app in ("sheets", "excel"):
        (path,) = sheetcnn.build("apple", tmp_path / f"{app}.xlsx", network="apple", app=app).files
        found[app] = unsupported(members(path.read_bytes()))
    assert found["sheets"] == [] and "<border" in found["excel"]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ('IFERROR(__xludf.DUMMYFUNCTION("MAX(0 Output!A1"),#ERROR!)', "#ERROR!"),
        ("#ERROR!", "#ERROR!"),
        ("MAXX(0,Output!A1)", "#NAME?"),
        ("Output!A1/0", "#DIV/0!"),
    ],
)
def test_an_error_that_is_exported_as_text_is_an_error(formula, value, tmp_path):
    _, files = solved("relu-pool", tmp_path)
    names = re.findall('<sheet [^>]*?name="([^"]*)"', files["xl/workbook.xml"])
    member = f"xl/worksheets/sheet{names.index('ReLU') + 1}.xml"
    wrong = rf'<c r="\1"\2 t="str"><f>{escape(formula)}</f><v>{value}</v></c>'
    files[member] = CELL.sub(wrong, files[member])
    download(files, tmp_path / "in" / "work.xlsx", [])
    (row,) = sheetcnn.mark(tmp_path, tmp_path / "in", tmp_path / "marks").rows
    assert ([each.kind for each in row.tasks["ReLU"].mistakes], row.doubts) == (["error"], [])


def test_check_looks_no_further_than_a_new_sheets_26_columns(tmp_path):
    _, files = solved("relu-pool", tmp_path, size=28)
    check = "".join(xml for xml in files.values() if "No sheet named ReLU" in xml)
    assert ',"ReLU")),0,0,31,26)' in unescape(check) and "ADDRESS(1,27," not in check
    with pytest.raises(sheetcnn.SheetcnnError, match="27 columns, and a new sheet in Google"):
        solved("relu-pool", tmp_path, size=29)


@pytest.mark.parametrize("name", ["relu-pool", "school-test"])
def test_the_pages_say_how_to_open_and_hand_in(name, tmp_path):
    sheetcnn.lesson(name, tmp_path, app="sheets", app_language="de")
    assert len(list(tmp_path.glob("pupils/*.xlsx"))) == 1
    page = pdfs.all_text(max(tmp_path.glob("pupils/*.pdf")))  # not the homework
    key = pdfs.all_text(tmp_path / "teacher" / "answer-key.pdf")
    steps = ["Datei→Einstellungen", "Deutschland", "englischeFunktionsnamen", "Strg+D", "Herunterl"]
    assert sorted(steps, key=page.index) == steps
    assert "Classroom" in key and "=MAX(0;Output!A1)" in key
    (workbook,) = tmp_path.glob("pupils/*.xlsx")
    everything = "".join([page, key, *members(workbook.read_bytes()).values()])
    assert not re.findall(r"[Ss]ave\.|Save ?(?:your|this)", everything)


@pytest.mark.parametrize("language", ["en", "es"])
def test_a_lesson_says_to_save_only_by_its_placeholder(language):
    order = re.compile(r"(?:\b(?:and|Then|y|Luego) (?:save|guarda)|Save|Guarda)(?:[.,]| y )")
    text = choose_language(language).translation.text
    lessons = [text(id, english) for id, english in english_texts() if id.startswith("lessons.")]
    assert not list(filter(order.search, lessons))


@pytest.mark.parametrize(
    ("app", "filled"), [("excel", "Guarda. Mira. Guarda. Lee."), ("sheets", "Mira. Lee.")]
)
def test_the_step_of_saving_is_left_out_only_for_google(app, filled):
    with speaking(choose_language("es", app)):
        pack = make_pack(built_in_lesson("pixels"), 0)
        context = context_for(pack, pack.standard, WORKSHEET)
    assert context.fill(Text("{save} Mira. {save} Lee.")) == filled
