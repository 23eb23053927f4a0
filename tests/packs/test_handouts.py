"""Each pupil's own folder, in the pack and among the returned files."""

import shutil
from io import BytesIO

import openpyxl
import pypdf
import pytest

import sheetcnn
from sheetcnn.lessons.pupils_pages import Pages, class_files, draw_handouts
from sheetcnn.packs.pack_file import load_pack
from sheetcnn.paper.elements import Answer
from sheetcnn.paper.fitting import Fit
from sheetcnn.paper.pages import Copy, Opening, Part, Printed
from tests.helpers import pdfs

NAMES = ["Ann Lee", "Ben Ito", "Sam", "Sam", "Cy Ray", "Di Fox", "Ed Poe"]  # drawn in two calls


def make(folder, names=NAMES, **options):
    return sheetcnn.lesson("relu-pool", folder, class_list=names, format="xlsx", **options)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return make(tmp_path_factory.mktemp("handouts") / "pack").folder


@pytest.fixture
def pack(original, tmp_path):
    return shutil.copytree(original, tmp_path / "pack")


def work_in(folder, name=None):
    """ReLU done right, and saved over the starter or beside it."""
    (starter,) = folder.glob("*.xlsx")
    book = openpyxl.load_workbook(starter)
    for line in book.create_sheet("ReLU")["A1:J10"]:
        for cell in line:
            cell.value = f"=MAX(0,Output!{cell.coordinate})"
    book.save(saved := folder / (name or starter.name))
    return saved


def table_of(tag):
    return tag.indirect_reference if tag["/S"] == "/Table" else table_of(tag["/P"])


def listing(folder):
    return {each.name: sorted(x.name for x in each.iterdir()) for each in folder.iterdir()}


def test_a_folder_has_exactly_its_pupils_pages_and_workbook(original):
    record = load_pack(original)
    worksheets, homework = (
        pdfs.pages(original / f"pupils/{x}.pdf") for x in ("worksheet", "homework")
    )
    folders = sorted((original / "handout").iterdir())
    assert [each.name for each in folders][:4] == ["01-Ann-Lee", "02-Ben-Ito", "03-Sam", "04-Sam"]
    for folder, code in zip(folders, record.current, strict=True):
        workbook, pdf = sorted(folder.iterdir())
        assert workbook.read_bytes() == (original / "pupils" / workbook.name).read_bytes()
        assert workbook.stem == record.groups[code].file
        theirs = [page for page in worksheets + homework if code in page]
        assert len(theirs) > 4
        assert list(filter(None, pdfs.pages(pdf))) == theirs
        assert f"handout/{folder.name}/{pdf.name}" in record.files


@pytest.mark.parametrize(
    ("path", "title_pages"),
    [
        ("handout/02-Ben-Ito/worksheet.pdf", [0, 4]),
        ("pupils/worksheet.pdf", [0, 4, 8, 12, 16, 20, 24]),
        ("pupils/homework.pdf", [0, 2, 4, 6, 8, 10, 12]),
    ],
)
def test_a_pdf_is_tagged_and_hides_no_other_page(original, path, title_pages):
    content = (original / path).read_bytes()
    reader, tags = pypdf.PdfReader(BytesIO(content)), pdfs.tags(content)
    assert reader.root_object["/Lang"] == "en"
    assert reader.metadata.title == "ReLU and pooling"
    assert [reader.get_page_number(tag["/Pg"]) for tag in tags if tag["/S"] == "/H1"] == title_pages
    assert any(tag.get("/Alt") for tag in tags)
    everything = [reader.get_object(number) for number in reader.xref[0]]
    kinds = [each.get("/Type") for each in everything if isinstance(each, dict)]
    assert (kinds.count("/Page"), kinds.count("/StructElem")) == (len(reader.pages), len(tags))
    tree = reader.root_object["/StructTreeRoot"]
    parents, ids = tree["/ParentTree"]["/Nums"], tree["/IDTree"]["/Names"][::2]
    for page in map(reader.get_page, title_pages):
        on_page = parents[2 * page["/StructParents"] + 1].get_object()
        assert on_page[0].get_object()["/Pg"] == page
    assert ids == sorted(set(ids))
    assert ids or path == "pupils/worksheet.pdf"  # only the homework has a table
    headers = {tag["/ID"]: tag for tag in tags if "/ID" in tag}
    assert headers.keys() == set(ids)
    for tag in tags:
        for id in (id for each in tag.get("/A", []) for id in each.get("/Headers", [])):
            assert table_of(headers[id]) == table_of(tag)


def test_the_worksheet_and_the_homework_each_keep_their_own_type_and_gaps():
    part = Part("Title", [Printed("Some words", [], Answer(None), False, None)] * 2)
    copies, common = [Copy(Opening("", "x"), [part], None, "", "x")], {"title": "x", "words": {}}
    both = [Pages(common, "a4", copies, fit) for fit in (Fit(9.5, 0.7), Fit(12))]
    for pages in both, both[::-1]:
        alone = [page for each in pages for page in pdfs.laid_out(each.draw())]
        assert pdfs.laid_out(draw_handouts(["own"], *pages)["own"]) == alone


@pytest.mark.parametrize("title", ["Title", ""])
@pytest.mark.parametrize("layout", ["plain", "new page", "too tall"])
def test_the_class_files_are_cut_apart_wherever_the_titles_fall(title, layout):
    """A tall part that must stay together takes the title with it to the second page."""

    def pages(words):
        exercises = [Printed(words, [], Answer(None), False, None)] * (
            42 if "tall" in layout else 1
        )
        part = Part(words, exercises, new_page=layout == "new page", together=True)
        copy = Copy(Opening("", title), [part], None, "", "Ann")
        return Pages({"title": "", "words": {}}, "a4", [copy], Fit(10.5))

    both = pages("Class"), pages("Home")
    (handout,) = draw_handouts(["own"], *both).values()
    for alone, pdf in zip(both, class_files([handout] * 2), strict=True):
        assert pdfs.pages(BytesIO(pdf)) == 2 * pdfs.pages(BytesIO(alone.draw()))


def test_a_class_too_large_for_tags_gets_the_same_pages(original, monkeypatch):
    monkeypatch.setattr("sheetcnn.lessons.pupils_pages.MOST_TAGGED_COPIES", len(NAMES) - 1)
    handouts = [path.read_bytes() for path in sorted(original.glob("handout/*/*.pdf"))]
    for name, pdf in zip(("worksheet", "homework"), class_files(handouts), strict=True):
        assert "/StructTreeRoot" not in pypdf.PdfReader(BytesIO(pdf)).root_object
        assert pdfs.laid_out(pdf) == pdfs.laid_out((original / f"pupils/{name}.pdf").read_bytes())


def test_a_class_too_large_for_one_go_gets_the_same_pages(original, tmp_path, monkeypatch):
    monkeypatch.setattr("sheetcnn.api.pack_files._MOST_GATHERED", len(NAMES) - 1)
    monkeypatch.setattr("sheetcnn.api.pack_files.class_files", None)
    monkeypatch.setattr("sheetcnn.lessons.documents._STRIPS_AT_ONCE", len(NAMES) - 1)
    monkeypatch.setattr("sheetcnn.lessons.documents._STRIPS_IN_A_LOT", 3)
    folder = make(tmp_path / "pack").folder
    key, usual = (pdfs.pages(each / "teacher/answer-key.pdf") for each in (folder, original))
    assert key[:-3] == usual[: len(key) - 3]
    codes = load_pack(folder).current
    on_pages = [[code for code in codes if code in page] for page in key[-3:]]
    assert on_pages == [codes[:3], codes[3:6], codes[6:]]
    assert listing(folder / "handout") == listing(original / "handout")
    for path in ("pupils/worksheet.pdf", "pupils/homework.pdf"):
        ours, usual = (pdfs.laid_out((each / path).read_bytes()) for each in (folder, original))
        assert ours == usual


def test_partners_copies_and_paper_lessons(tmp_path):
    make(tmp_path / "a", NAMES[:3], group_size=2)
    shared = ["01-Ann-Lee-Ben-Ito-relu-pool.xlsx", "worksheet.pdf"]
    found = listing(tmp_path / "a/handout")
    assert (found["01-Ann-Lee"], found["02-Ben-Ito"], len(found)) == (shared, shared, 3)
    assert "BenItowithAnnLee" in pdfs.all_text(tmp_path / "a/handout/02-Ben-Ito/worksheet.pdf")
    make(tmp_path / "b", None, copies=1, group_size=2, without_laptops=True)
    assert listing(tmp_path / "b/handout") == {"01": ["worksheet.pdf"], "02": ["worksheet.pdf"]}
    make(tmp_path / "b", None, force=True)
    assert not (tmp_path / "b/handout").exists()


def test_making_it_again_removes_stale_folders_and_keeps_saved_work(pack, blank_pages):
    handout = pack / "handout"
    saved = [work_in(handout / "01-Ann-Lee"), work_in(handout / "05-Cy-Ray")]
    saved.append(work_in(handout / "06-Di-Fox", "mine.xlsx"))
    before = [path.read_bytes() for path in saved]
    for seed in (0, 1):
        made = make(pack, ["New Kid", "Ann Lee"], force=True, seed=seed)
        assert [path.read_bytes() for path in saved] == before
        assert "saved work" in made.notes[0]
        assert listing(handout) == {
            "01-Ann-Lee": ["01-Ann-Lee-relu-pool.xlsx", "worksheet.pdf"],
            "05-Cy-Ray": ["05-Cy-Ray-relu-pool.xlsx"],
            "06-Di-Fox": ["mine.xlsx"],
            "08-New-Kid": ["08-New-Kid-relu-pool.xlsx", "worksheet.pdf"],
        }


@pytest.mark.parametrize("where", ["pack", "handout", "drive", "zip"])
def test_work_saved_in_a_pupils_folder_is_theirs_and_starters_are_left_out(pack, tmp_path, where):
    handout = pack / "handout"
    work_in(handout / "01-Ann-Lee")
    work_in(handout / "02-Ben-Ito", "done.xlsx")
    # One Sam has saved work in the other's folder.
    work_in(handout / "03-Sam", "x.xlsx").rename(handout / "04-Sam/x.xlsx")
    returned = {
        "pack": lambda: pack,
        "handout": lambda: handout,
        "drive": lambda: shutil.copytree(handout, tmp_path / "Lesson 4"),
        "zip": lambda: shutil.make_archive(tmp_path / "all", "zip", pack),
    }[where]()
    rows = sheetcnn.mark(pack, returned, tmp_path / "marks").rows
    assert [bool(row.file) for row in rows] == [True, True, False, True, False, False, False]
    assert [row.tasks["ReLU"].marks > 0 for row in rows[:2]] == [True, True]
    assert [bool(row.flags) for row in rows if row.file] == [False, False, True]
