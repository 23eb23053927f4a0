"""A question that comes before the task that it needs gets a note."""

import pytest

import sheetcnn
from sheetcnn.lessons.early_reads import early_reads
from sheetcnn.lessons.script import LENGTHS
from tests.helpers.packs import LESSONS, TESTS, built_in_lesson

TASK = '{ kind = "task", block = "ReLU", text = "Do it." }'


def lesson_file(folder, *items):
    path = folder / "lab.toml"
    path.write_text(
        f'format = 1\ntitle = "Lab"\nsection = [{{ title = "A", item = [{", ".join(items)}] }}]'
    )
    return path


def read(block):
    return f'{{ kind = "read-off", text = "Look.", ask = {{ Most = "{{{block}.max}}" }} }}'


def test_the_pack_has_a_note_on_each(tmp_path):
    path = lesson_file(tmp_path, read("Output"), read("ReLU"), read("Pool"), TASK, read("Pool"))
    first, second = sheetcnn.lesson(path, tmp_path / "pack").notes
    assert "item[2].ask needs the task ReLU" in first
    assert "item[3].ask needs the task ReLU" in second


@pytest.mark.parametrize("minutes", LENGTHS)
@pytest.mark.parametrize("name", LESSONS + TESTS)
def test_no_built_in_lesson_has_one(name, minutes):
    assert not list(early_reads(built_in_lesson(name, minutes)))
