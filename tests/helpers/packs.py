import json
import shutil
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

import pypdf

import sheetcnn
from sheetcnn.api import packing
from sheetcnn.api.classes import make_pack
from sheetcnn.language.current import current
from sheetcnn.lessons.documents import pdf_paths
from sheetcnn.lessons.lesson import load_lesson
from sheetcnn.lessons.pack import Pack
from sheetcnn.lessons.script import Period
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.packs.pack_file import load_pack, pack_json
from sheetcnn.packs.record import PACK_FILE
from sheetcnn.spreadsheet.write import save
from sheetcnn.topics.topic import Choices

TESTS = [name for name in sheetcnn.built_ins("lessons") if name.endswith("-test")]
LESSONS = [name for name in sheetcnn.built_ins("lessons") if name not in TESTS]

store = None  # a folder that all the processes of a run share. conftest.py sets it


@cache
def _lesson(name, period, language):
    return load_lesson(name, Choices(), period)


def built_in_lesson(name, minutes=40, laptops=True):
    """It is read only once for each language."""
    return _lesson(name, Period(minutes, laptops), current())


@cache
def _blank_pdf(title):
    pdf, stream = pypdf.PdfWriter(), BytesIO()
    pdf.add_blank_page(595, 842)
    pdf.add_metadata({"/Title": title})
    pdf.write(stream)
    return stream.getvalue()


class BlankDocuments:
    def __init__(self, pack, large_print):
        self.paths, self.notes = pdf_paths(pack), []

    def handouts(self):
        return []

    def pdfs(self):
        return {path: partial(_blank_pdf, path) for path in self.paths}


def blank_pages():
    """Meanwhile a pack's PDFs are blank, which saves most of its time. Marks' PDFs are real."""
    return patch.object(packing, "Documents", BlankDocuments)


def copy_from_store(folder, settings, make):
    """Put into `folder` what `make` writes. It is called only once for the same settings."""
    settings = [settings, repr(current()), packing.Documents.__name__]
    asked = json.dumps(settings, sort_keys=True, default=lambda path: path.read_bytes().hex())
    kept = store / sha256(asked.encode()).hexdigest()
    if not kept.exists():
        make(made := Path(mkdtemp(dir=store)))
        with suppress(OSError):  # another process has made it meanwhile
            made.rename(kept)
    return shutil.copytree(kept, folder, dirs_exist_ok=True)


def copy_of_pack(folder, name="relu-pool", **options):
    """Put a built-in lesson's pack into `folder`. It is made only once in a run of the tests."""
    return copy_from_store(
        folder, [name, options], lambda made: sheetcnn.lesson(name, made, **options)
    )


def pack_for_two(folder, name, ending):
    """The pack that the tests of every lesson share. Each format has another size of paper."""
    paper = {"ods": "a4", "xlsx": "letter"}[ending]
    return copy_of_pack(folder, name, copies=2, format=ending, paper=paper)


def only_starters(folder, name, pupils=0, **options):
    """Write pack.json and the pupils' workbooks, and no PDF. Gives the `Pack`."""
    pack = make_pack(built_in_lesson(name), pupils, **options)
    for each in pack.variants:
        identity = pack.identity(each.code, each.names)
        starter = lesson_workbook(pack.lesson, each.numbers, identity, 0)
        save(starter, [folder / "pupils" / each.file])
    (folder / "teacher").mkdir()
    (folder / PACK_FILE).write_text(pack_json(pack.record), encoding="utf-8")
    return pack


def open_pack(folder):
    """A pack of a built-in lesson, with the lesson that made it."""
    record = load_pack(folder)
    ending = "ods" if "teacher/solution.ods" in record.files else "xlsx"
    return Pack(built_in_lesson(record.edition.name), record, ending)
