import csv
import shutil

import openpyxl
import pytest

import sheetcnn
from sheetcnn.packs.pack_file import load_pack
from sheetcnn.packs.unit_file import UNIT_FILE, UnitPack, UnitRecord, unit_json
from tests.helpers.packs import blank_pages

CLASS = [
    ("Pupil One", "0071", "one@school.example"),
    ("Pupil Two", "0085", "two@school.example"),
    ("=Pupil Three", "0093", ""),
    ("Pupil Four", "0120", "four@school.example"),
]
# Each is out of 4, for two formulas, but for the one on paper.
PACKS = {
    "1-relu-pool": {"name": "relu-pool"},
    "2-paper": {"name": "pixels", "without_laptops": True},
    "3-pairs": {"name": "relu-pool", "seed": 1, "group_size": 2},
    "test": {"name": "relu-pool", "seed": 2},
}
RELU, POOL = "=MAX(0,Output!{})", "=MAX(OFFSET(ReLU!$A$1,(ROW()-1)*2,(COLUMN()-1)*2,2,2))"


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


class Course:
    """A small unit, its pupils' work and its results."""

    table = staticmethod(table)
    pupils = CLASS

    def __init__(self, folder):
        self.folder, self.unit, self.out = folder, folder / "unit", folder / "marks"
        self.xlsx = self.out / "gradebook.xlsx"

    def make_pack(self, folder, pupils=CLASS, **settings):
        listed = self.folder / "class.csv"
        rows = [("Name", "ID", "Email"), *pupils]
        listed.write_text("\n".join(map(",".join, rows)), encoding="utf-8")
        usual = {"name": "relu-pool", "answers": "paper", "class_list": listed, "format": "xlsx"}
        with blank_pages():
            sheetcnn.lesson(output=folder, force=True, **usual | settings)
        return folder

    def make(self, pupils=CLASS, packs=PACKS, **settings):
        for name, own in packs.items():
            self.make_pack(self.unit / name, pupils, **own | settings)
        listed = tuple(UnitPack(name, name.title(), name == "test") for name in packs)
        (self.unit / UNIT_FILE).write_text(unit_json(UnitRecord("A unit", listed)))
        return self

    def starter(self, pack, place):
        record = load_pack(self.unit / pack)
        group = next(
            g for g in map(record.groups.get, record.current) if place in (g.place, *g.pupils)
        )
        return self.unit / pack / "pupils" / f"{group.file}.xlsx"

    def hand_in(self, to, pack, place, relu=RELU, pool=POOL, source=None, change=None):
        source = source or self.starter(pack, place)
        book = openpyxl.load_workbook(source)
        for name, formula, area in (("ReLU", relu, "A1:J10"), ("Pool", pool, "A1:E5")):
            for line in book.create_sheet(name)[area] if formula else ():
                for cell in line:
                    cell.value = formula.format(cell.coordinate)
        if change:
            change(book)
        path = self.folder / to if to.endswith(".xlsx") else self.folder / to / source.name
        path.parent.mkdir(parents=True, exist_ok=True)
        book.save(path)
        return path

    def mark(self, *places, out=None):
        return sheetcnn.mark(self.unit, [self.folder / each for each in places], out or self.out)

    def column(self, heading):
        return [row[heading] for row in table(self.out / "gradebook.csv")]

    def type(self, **cells):
        book = openpyxl.load_workbook(self.xlsx)
        for cell, value in cells.items():
            book["Gradebook"][cell] = value
        book.save(self.xlsx)

    def cell(self, name):
        return openpyxl.load_workbook(self.xlsx, data_only=True)["Gradebook"][name].value

    def contents(self, folder=None):
        folder = folder or self.out
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}

    def copy(self, folder):
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
        return Course(folder)


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course")).make()


@pytest.fixture(scope="session")
def after_a_week(made, tmp_path_factory):
    """Full marks, half marks, a ? and nothing. In the .xlsx they are D7 to D10."""
    course = made.copy(tmp_path_factory.mktemp("week"))
    course.hand_in("week 1", "1-relu-pool", 1)
    course.hand_in("week 1", "1-relu-pool", 2, pool=None)
    course.hand_in("week 1", "1-relu-pool", 3, relu='=MAX(0,Output!{}*ROT13("1"))')
    course.mark("week 1")
    return course


@pytest.fixture
def course(made, tmp_path):
    return made.copy(tmp_path)


@pytest.fixture
def marked(after_a_week, tmp_path):
    return after_a_week.copy(tmp_path)


@pytest.fixture
def new_course(tmp_path):
    (tmp_path / "new").mkdir()
    return Course(tmp_path / "new")
