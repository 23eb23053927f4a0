"""The lesson on overfitting, as a student leaves its workbook."""

import sheetcnn
from sheetcnn.api.classes import make_pack
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.packs.pack_file import pack_json
from sheetcnn.reading.class_lists.class_list import Pupil
from sheetcnn.spreadsheet.write import save
from tests.helpers.answers import entries, questions_of, right_answers
from tests.helpers.packs import built_in_lesson
from tests.helpers.xlsx import open_to_edit


def test_other_formulas_and_switches_left_on_earn_all_and_a_neighbours_answers_do_not(tmp_path):
    lesson = built_in_lesson("overfitting")
    pack = make_pack(lesson, [Pupil("First"), Pupil("Second")])
    (tmp_path / "pack.json").write_text(pack_json(pack.record), encoding="utf-8")
    answers = right_answers(questions_of(tmp_path, pack.variants[0].code))
    for variant in pack.variants:
        path, identity = (
            tmp_path / "in" / f"{variant.code}.xlsx",
            pack.identity(variant.code, variant.names),
        )
        save(lesson_workbook(lesson, variant.numbers, identity, 0), [path])
        book = open_to_edit(path)
        book["Curves"]["K3"], book["Curves"]["K4"], book["Curves"]["K5"] = 30, 1, 1
        sheet = book["Practice"]
        for row in range(5, 15):
            sheet[f"C{row}"] = f"=IF(SIGN(B{row})=A{row},0,1)"
        for row in range(5, 9):
            for column, source in zip("JKLM", "HGFE", strict=True):
                sheet[f"{column}{row}"] = f"={source}{row}"
        for row in range(5, 11):
            sheet[f"Q{row}"] = f"=IF(P{row}=1,O{row}/(1-$Q$12),0)"
        for cell, text in entries(questions_of(tmp_path, variant.code), answers):
            book["Answers"][cell] = text
        book.save(path)
    honest, copier = sheetcnn.mark(tmp_path, tmp_path / "in", tmp_path / "marks").rows
    assert (honest.score, honest.out_of, honest.doubts) == (19, 19, [])
    assert copier.score <= 12
