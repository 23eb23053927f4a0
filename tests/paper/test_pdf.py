import pytest
import typst

import sheetcnn
from sheetcnn.paper import pdf


@pytest.fixture(autouse=True)
def no_system_fonts(monkeypatch, own_typst):
    fonts = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(pdf, "_fonts", lambda system: fonts)


def test_letters_that_cannot_be_joined_are_unprintable():
    shaped = {"छात्र एक", "Pupil छ", "ছাত্র", "นักเรียน"}
    assert pdf.unprintable([*shaped, "Élève", "Ученик ∑", "طالب"]) == shaped


def test_a_devanagari_name_without_its_font_gets_a_note(tmp_path):
    made = sheetcnn.worksheet(class_list=["छात्र एक", "Pupil Two"], output=tmp_path / "w.pdf")
    [note] = [note for note in made.notes if "No font" in note]
    assert "छात्र एक" in note
