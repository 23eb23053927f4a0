from functools import cache
from io import BytesIO

import openpyxl
import pytest

from tests.helpers.packs import blank_pages, copy_of_pack, open_pack


def _worked(starter, change=None):
    book, saved = openpyxl.load_workbook(BytesIO(starter)), BytesIO()
    relu, pool = (book[n] if n in book else book.create_sheet(n) for n in ("ReLU", "Pool"))
    for line in relu["A1:J10"]:
        for cell in line:
            cell.value = f"=MAX(0,Output!{cell.coordinate})"
    for line in pool["A1:E5"]:
        for cell in line:
            cell.value = "=MAX(OFFSET(ReLU!$A$1,(ROW()-1)*2,(COLUMN()-1)*2,2,2))"
    if change:
        change(book)
    book.save(saved)
    return saved.getvalue()


_done_right = cache(_worked)


class Classroom:
    """A pack, and pupils who work without an application, so that no values are saved."""

    def __init__(self, folder, **settings):
        self.folder = folder
        with blank_pages():
            copy_of_pack(folder, format="xlsx", **{"answers": "paper"} | settings)
        self.pack = open_pack(folder)

    def starter(self, pupil=0):
        return self.folder / "pupils" / self.pack.variants[pupil].file

    def hand_in(self, path, pupil=0, change=None, source=None):
        """Both tasks done right, and then `change` applied to the workbook."""
        starter = (source or self.starter(pupil)).read_bytes()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_worked(starter, change) if change else _done_right(starter))
        return path


@pytest.fixture(scope="session")
def starter_of(tmp_path_factory):
    """A lesson's pack, and its one starter."""

    @cache
    def make(lesson):
        folder = tmp_path_factory.mktemp(lesson)
        with blank_pages():
            copy_of_pack(folder, lesson, format="xlsx", answers="paper")
        return folder, next((folder / "pupils").glob("*.xlsx"))

    return make


@pytest.fixture(scope="session")
def listed(tmp_path_factory):
    names = ["Ann Lee", "Jo Ann Lee", "Sam", "Sam", "\U00013000\U0010fffd"]
    return Classroom(tmp_path_factory.mktemp("listed"), class_list=names)


@pytest.fixture(scope="session")
def unlisted(tmp_path_factory):
    return Classroom(tmp_path_factory.mktemp("unlisted"))


@pytest.fixture(scope="session")
def partners(tmp_path_factory):
    folder = tmp_path_factory.mktemp("partners")
    return Classroom(folder, class_list=["Uma", "Vik", "Wen"], group_size=2, separator=";")
