"""Classes, files, and what is and is not on paper."""

import json
import re
from io import BytesIO

import numpy as np
import pypdf
import pytest
import typst

import sheetcnn
from sheetcnn import SheetcnnError
from sheetcnn.api.classes import make_pack
from sheetcnn.lessons.lesson import load_lesson
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.packs.record import Identity
from sheetcnn.paper.elements import Answer
from sheetcnn.paper.pages import Copy, Opening, Part, Printed
from sheetcnn.paper.pdf import MOST_TAGGED_COPIES, render_copies
from sheetcnn.spreadsheet.read.workbook import read_workbook
from sheetcnn.spreadsheet.write import save
from sheetcnn.spreadsheet.write.odf_elements import document_files
from sheetcnn.topics.topic import Choices
from tests.helpers import pdfs
from tests.helpers.packs import copy_of_pack, open_pack, pack_for_two

NAMES = ["Pupil One", "Élève Deux", "Pupil Three"]


def files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_the_default_pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheetcnn.lesson()
    assert sorted(files(tmp_path / "relu-pool")) == [
        "pupils/convolution.ods",
        "pupils/homework.pdf",
        "pupils/worksheet.pdf",
        "teacher/answer-key.pdf",
        "teacher/board.pdf",
        "teacher/catch-up-1-ReLU-done.ods",
        "teacher/catch-up-2-Pool-done.ods",
        "teacher/pack.json",
        "teacher/solution.ods",
    ]
    starter = read_workbook(tmp_path / "relu-pool/pupils/convolution.ods")
    assert list(starter) == ["Overview", "Input", "Kernel", "Output", "Check", "Answers", "Trace"]
    for name in ("Overview", "Trace"):
        assert not any(
            re.search("ReLU|Pool", f"{c.value} {c.formula}") for c in starter[name].cells.values()
        )


def test_the_same_seed_gives_the_same_bytes_and_another_gives_other_numbers(tmp_path, own_typst):
    first, again, other = (
        files(sheetcnn.lesson(output=tmp_path / str(n), class_list=NAMES, seed=seed).folder)
        for n, seed in enumerate((1, 1, 2))
    )
    assert first == again
    assert first["pupils/01-Pupil-One-relu-pool.ods"] != other["pupils/01-Pupil-One-relu-pool.ods"]


def test_a_pupil_added_at_the_end_changes_nobody_else(tmp_path):
    before, after = (
        copy_of_pack(tmp_path / str(len(names)), class_list=names) for names in (NAMES[:2], NAMES)
    )
    for name in ("01-Pupil-One-relu-pool.ods", "02-Élève-Deux-relu-pool.ods"):
        assert (before / "pupils" / name).read_bytes() == (after / "pupils" / name).read_bytes()
    printed = pdfs.pages(before / "pupils/worksheet.pdf")
    assert pdfs.pages(after / "pupils/worksheet.pdf")[: len(printed)] == printed


def test_every_variant_is_different_and_still_teaches():
    pack = make_pack(load_lesson("relu-pool", Choices()), 12)
    assert len({variant.numbers["Input"].tobytes() for variant in pack.variants}) == 12
    for variant in pack.variants:
        pixels = variant.numbers["Input"]
        assert np.corrcoef(pixels.ravel(), pack.lesson.standard["Input"].ravel())[0, 1] > 0.99
        blocks = pack.lesson.topic.workbook(variant.numbers).named()
        assert (blocks["Output"].values < -200).sum() > 10
        assert (blocks["Pool"].values != blocks["Average"].values).sum() > 5


def test_partners_share_a_workbook_and_each_gets_pages(tmp_path):
    folder = sheetcnn.lesson(output=tmp_path / "pack", class_list=NAMES, group_size=2).folder
    assert sorted(path.name for path in (folder / "pupils").glob("*.ods")) == [
        "01-Pupil-One-Élève-Deux-relu-pool.ods",
        "03-Pupil-Three-relu-pool.ods",
    ]
    text = pdfs.all_text(folder / "pupils/worksheet.pdf")
    assert text.count("affordtoforget") == 3
    assert "withÉlèveDeux" in text


def test_awkward_names_stay_text_and_stay_inside_the_pack(tmp_path):
    names = [
        "=1+1",
        "#strong[x] $y$ <b>",
        "*Star* `Tick`",
        "../Up",
        "Same",
        "Same",
        "CON",
        "\U00013460 Glyph",
    ]
    made = sheetcnn.lesson(output=tmp_path / "pack", class_list=names, format="xlsx")
    books = sorted((made.folder / "pupils").glob("*.xlsx"))
    assert len(books) == len(names)
    assert [path.name for path in tmp_path.iterdir()] == ["pack"]
    text = pdfs.all_text(made.folder / "pupils/worksheet.pdf")
    for name, book in zip(names, books, strict=True):
        (cell,) = (c for c in read_workbook(book)["Check"].cells.values() if c.value == name)
        assert cell.formula is None
        assert (pdfs.squeezed(name) in text) == (name != names[-1])
    (note,) = made.notes
    assert names[-1] in note
    assert "blank name line" in note


def test_the_key_prints_the_references_answers_and_the_worksheet_none(tmp_path):
    folder = copy_of_pack(tmp_path / "pack", class_list=NAMES)
    pack = open_pack(folder)
    key, worksheet = (
        pdfs.all_text(folder / name) for name in ("teacher/answer-key.pdf", "pupils/worksheet.pdf")
    )
    for variant in [pack.standard, *pack.variants]:
        pixels = variant.numbers["Input"][0]
        columns = pixels[:-2] + pixels[1:-1] + pixels[2:]
        output = columns[:, 2:] - columns[:, :-2]
        pool = output.clip(0).reshape(5, 2, 5, 2).max(axis=(1, 3))
        listed = "".join(map(str, pool.flat))
        assert listed in key.replace("/", "")
        assert listed not in worksheet
        assert str(output.min()).replace("-", "−") not in worksheet
    assert "Itturnswhite" in key
    assert "Itturnswhite" not in worksheet


@pytest.mark.parametrize(
    ("options", "formula", "step"),
    [
        ({"format": "ods"}, "=MAX(0;$Output.A1)", "FormatsOnly"),
        ({"format": "xlsx"}, "=MAX(0,Output!A1)", "FormatPainter"),
        ({"format": "xlsx", "separator": ";"}, "=MAX(0;Output!A1)", "FormatPainter"),
    ],
)
def test_formulas_and_steps_suit_the_application(options, formula, step, tmp_path):
    text = pdfs.all_text(copy_of_pack(tmp_path / "pack", **options) / "pupils/worksheet.pdf")
    assert formula in text
    assert step in text


def test_a_pack_is_replaced_only_with_force_and_other_files_stay(tmp_path, blank_pages):
    folder = copy_of_pack(tmp_path / "pack", class_list=NAMES)
    (folder / "pupils/my notes.txt").write_text("mine")
    before = files(folder)
    with pytest.raises(SheetcnnError, match="--force"):
        sheetcnn.lesson(output=folder)
    assert files(folder) == before
    sheetcnn.lesson(output=folder, force=True)
    assert sorted(path.name for path in (folder / "pupils").iterdir()) == [
        "convolution.ods",
        "homework.pdf",
        "my notes.txt",
        "worksheet.pdf",
    ]


def test_force_does_not_replace_a_pupils_saved_work(tmp_path):
    folder = copy_of_pack(tmp_path / "pack", class_list=NAMES)
    (folder / "pupils/03-Pupil-Three-relu-pool.ods").write_text("an hour's work")
    before = files(folder)
    with pytest.raises(SheetcnnError, match=r"03-Pupil-Three-relu-pool\.ods has changed"):
        sheetcnn.lesson(output=folder, class_list=NAMES[:2], force=True)
    assert files(folder) == before


def test_a_failed_run_leaves_no_half_pack_and_keeps_the_old_one(tmp_path, monkeypatch):
    before = files(copy_of_pack(tmp_path / "old", format="ods"))

    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(typst, "compile", full_disk)
    for name in ("old", "new"):
        with pytest.raises(SheetcnnError, match="No space"):
            sheetcnn.lesson(output=tmp_path / name, copies=2, force=True)
    assert [path.name for path in tmp_path.iterdir()] == ["old"]
    assert files(tmp_path / "old") == before


def test_a_picture_that_would_defeat_the_lesson_is_refused(tmp_path):
    ramp = tmp_path / "ramp.csv"
    np.savetxt(ramp, np.tile(np.arange(12) * 20, (12, 1)), fmt="%d", delimiter=",")
    with pytest.raises(SheetcnnError, match=r"both negative and positive.*--crop"):
        sheetcnn.lesson(output=tmp_path / "pack", picture=ramp)


def test_the_largest_picture_still_fits_four_sides(tmp_path):
    folder = sheetcnn.lesson(output=tmp_path / "pack", size=40, paper="letter").folder
    assert len(pdfs.pages(folder / "pupils/worksheet.pdf")) == 4


def test_a_newer_or_damaged_pack_is_refused(tmp_path):
    path = copy_of_pack(tmp_path / "pack", format="ods") / "teacher/pack.json"
    data = json.loads(path.read_bytes())
    path.write_text(json.dumps(data | {"format": data["format"] + 1}))
    with pytest.raises(SheetcnnError, match="Upgrade"):
        sheetcnn.mark(path, tmp_path, tmp_path / "marks")
    path.write_text("[1")
    with pytest.raises(SheetcnnError, match="damaged"):
        sheetcnn.mark(path, tmp_path, tmp_path / "marks")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            'block = "Pool"',
            'block = "Pol"',
            r'section\[4\].item\[2\].block is .Pol.*one of .*"Pool"',
        ),
        ("talk = 1", 'talk = "one"', r"section\[\d+\].talk .* a whole number"),
        ("{Pool.max}", "{Pool.least}", r"\{Pool.least\}. After Pool, use range"),
        ("{Pool.max}", "{Pol.max}", r"\{Pol.max\}, which is unknown"),
        ("new_sheet = true", "new_shet = true", "new_shet is unknown. Did you mean new_sheet"),
        ('block = "Pool"\nnew_sheet = true', 'block = "Pool"', "new_sheet must be true"),
        ('picture = "apple"', "stop_after = 2", "workbook.stop_after is 2"),
        ('picture = "apple"', "size = []", r"workbook.size is \[\]"),
        ('kind = "order"', 'kind = "sort"', r"kind is 'sort'"),
        ('picture = "apple"', "stride = 0", r"\[workbook\]: --stride is 0"),
        (
            "[workbook]",
            '[words]\ncheck_clear = "{total}"\n[workbook]',
            r"words.check_clear has \{total\}",
        ),
    ],
)
def test_a_mistake_in_a_lesson_file_names_its_key(old, new, message, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(
        sheetcnn.template("lessons", "relu-pool").replace(old, new, 1), encoding="utf-8"
    )
    with pytest.raises(SheetcnnError, match=message):
        sheetcnn.lesson(path, tmp_path / "pack")
    assert not (tmp_path / "pack").exists()


def test_a_lesson_can_be_translated(tmp_path):
    words = '[words]\nname = "Prénom"\ncheck_no_sheet = "Pas de feuille {sheet}"\n[workbook]'
    path = tmp_path / "mine.toml"
    path.write_text(
        sheetcnn.template("lessons", "relu-pool").replace("[workbook]", words), encoding="utf-8"
    )
    folder = sheetcnn.lesson(path, tmp_path / "pack").folder
    assert "Prénom" in pdfs.all_text(folder / "pupils/worksheet.pdf")
    check = read_workbook(folder / "pupils/convolution.ods")["Check"]
    assert "Pas de feuille ReLU" in [cell.value for cell in check.cells.values()]


@pytest.mark.parametrize(
    ("name", "subject"), [("relu-pool", "apple"), ("digits", "seven"), ("neuron", "the input")]
)
def test_the_subject_is_the_lessons_own(name, subject):
    assert load_lesson(name, Choices()).topic.subject == subject


@pytest.mark.parametrize(("name", "first"), [("relu-pool", "Overview"), ("neuron", "Input")])
def test_a_starter_opens_on_overview_if_that_shows_more_than_input(name, first):
    lesson = load_lesson(name, Choices())
    assert lesson_workbook(lesson, lesson.standard, Identity("", ""), 0).sheets[0].name == first


@pytest.mark.parametrize("ending", ["ods", "xlsx"])
@pytest.mark.parametrize("name", ["relu-pool", "backprop", "digits"])
def test_nothing_of_earlier_pupils_is_in_the_last_ones_workbook(name, ending, tmp_path):
    pack_for_two(tmp_path / "pack", name, ending)
    pack, alone = open_pack(tmp_path / "pack"), tmp_path / f"alone.{ending}"
    last, lesson = pack.variants[-1], load_lesson(name, Choices())
    document_files.cache_clear()
    save(lesson_workbook(lesson, last.numbers, pack.identity(last.code, last.names), 0), [alone])
    assert (tmp_path / "pack/pupils" / last.file).read_bytes() == alone.read_bytes()


def test_numbers_and_formulas_run_left_to_right_on_a_right_to_left_page():
    exercise = Printed("−583 `=$A$1`", [], Answer(None), False, None)
    copy = Copy(Opening("", "x"), [Part("x", [exercise])], None, "", "x")
    pdf = render_copies(
        "worksheet", {"title": "x", "language": "ar", "size": 10, "words": {}}, [copy]
    )
    printed = pdfs.all_text(BytesIO(pdf))
    assert "=$A$1" in printed
    assert re.search("−\\W?583", printed)


@pytest.mark.parametrize("count", [3, 50])
def test_every_page_has_its_own_pupils_code_and_tags(count):
    """Three sides leave a blank one, and 50 pupils are set in several lots."""
    parts = [Part("x", [], new_page=True)] * 2
    copies = [Copy(Opening("", "x"), parts, None, f"No{n}.", "x") for n in range(count)]
    pdf = render_copies("worksheet", {"title": "x", "size": 10, "words": {}}, copies)
    found = ["".join(re.findall(r"No\d+\.", page)) for page in pdfs.pages(BytesIO(pdf))]
    assert found == [code for n in range(count) for code in [f"No{n}."] * 3 + [""]]
    reader = pypdf.PdfReader(BytesIO(pdf))
    titles = [tag for tag in pdfs.tags(pdf) if tag["/S"] == "/H1"]
    assert [reader.get_page_number(tag["/Pg"]) for tag in titles] == list(range(0, 4 * count, 4))
    parents = reader.root_object["/StructTreeRoot"]["/ParentTree"]["/Nums"]
    by_key = dict(zip(parents[::2], parents[1::2], strict=True))
    for page in reader.pages[::4]:
        assert by_key[page["/StructParents"]].get_object()[0].get_object()["/Pg"] == page


def test_a_class_too_large_for_tags_still_gets_every_page():
    codes = [f"No{n}." for n in range(MOST_TAGGED_COPIES + 1)]
    copies = [Copy(Opening("", "x"), [], None, code, "x") for code in codes]
    pdf = render_copies("worksheet", {"title": "x", "size": 10, "words": {}}, copies)
    assert re.findall(r"No\d+\.", "".join(pdfs.pages(BytesIO(pdf))[::2])) == codes


def test_a_task_with_too_much_to_type_is_refused_with_the_blocks_that_would_do(tmp_path):
    (tmp_path / "lab.toml").write_text(
        'format = 1\ntitle = "Lab"\n[workbook]\nnetwork = "digits"\n[[section]]\ntitle = "One"\n'
        '[[section.item]]\nkind = "task"\nblock = "Dense"\ntext = "Write it."\n'
    )
    with pytest.raises(SheetcnnError, match=r"is Dense, .* Use .*Softmax, or ask"):
        sheetcnn.lesson(tmp_path / "lab.toml", tmp_path / "pack")
