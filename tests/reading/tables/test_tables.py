import openpyxl
import pytest

from sheetcnn import catalogue
from sheetcnn.errors import SheetcnnError
from sheetcnn.reading.class_lists.class_list import read_class_list
from sheetcnn.reading.tables.grid import parse_grid, read_grid, read_kernel

GRID = [[-1, 0.5, 2], [3, 4, 5]]


def names_in(path):
    return [pupil.name for pupil in read_class_list(path).pupils]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "-1,0.5,2\n3,4,5",
        "\ufeff-1;0,5;2\r\n3;4;5\r\n;;\r\n",
        "Kernel 2\n\n−1\t1/2\t+2\n3\t4\t5\n",
        "-1  0,5  2\n 3  4  5",
        "-1 .5 2; 3 4 5",
        "id,a,b,c\n1,-1,0.5,2\n2,3,4,5",
    ],
)
def test_grids_as_saved(saved, text):
    assert read_grid(saved(text)).tolist() == GRID


@pytest.mark.parametrize("text", ["-1 1/2 2; 3 4 5;", "[[-1, 0.5, 2], [3, 4, 5]]"])
def test_typed_kernels(text):
    assert read_kernel(text).tolist() == GRID


@pytest.mark.parametrize("text", ["1 2; 3; 4 5", "1 2; nan 3", "1 2; 1/0 3", "1 2; 1,250 3"])
def test_the_bad_row_is_named(text):
    with pytest.raises(SheetcnnError, match="row 2"):
        parse_grid(text)


def test_a_slip_in_the_first_row_is_not_taken_for_a_title(saved):
    with pytest.raises(SheetcnnError, match="row 1"):
        read_grid(saved("l,0,1\n1,0,1\n1,0,1"))


def test_built_in_kernels_are_square():
    assert {read_kernel(name).shape for name in catalogue.built_in("kernels")} == {(3, 3), (5, 5)}


def test_a_workbook_gives_its_input_without_the_note_and_refuses_dates(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([7])
    sheet = book.create_sheet("Input")
    for row in (*GRID, [None] * 3):
        sheet.append([*row, None, "A note"])
    book.save(path := tmp_path / "a.xlsx")
    assert read_grid(path).tolist() == GRID
    sheet["B2"].number_format = "d-mmm"
    book.save(path)
    with pytest.raises(SheetcnnError, match="row 2"):
        read_grid(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Élève A\n\nPupil B\n",
        "Year 9;;\n\nID;Surname;Forename\n7;A;Élève\n8;B;Pupil\nTotal;2\n",
        "1,Élève A,a@example.org\n2,Pupil B,b@example.org",
        "1. Élève A\n2. Pupil B",
    ],
)
def test_class_lists_as_kept(saved, text, encoding):
    assert names_in(saved(text, encoding)) == ["Élève A", "Pupil B"]


@pytest.mark.parametrize("text", ["One, Pupil\n" * 2, "Name\n" + '"One, Pupil"\n' * 2])
def test_last_comma_first_and_duplicates_stay(saved, text):
    assert names_in(saved(text)) == ["One, Pupil"] * 2


def test_an_ambiguous_list_is_refused(saved):
    with pytest.raises(SheetcnnError, match="columns A and B"):
        read_class_list(saved("Pupil One;Parent One\nPupil Two;Parent Two"))


NAMES = ["Élève A", "Pupil B", "Pupil C"]
LIST = "\n".join(NAMES)


@pytest.mark.parametrize(
    "title",
    [
        "Computing club\n",
        "Mrs Example's group\n",
        "Badgers:\n",
        "Science\n\n",
        "Hill School\nComputing\n\n",
        "9B\n\n",
    ],
)
def test_a_clear_title_needs_no_heading_below_it(saved, title):
    assert names_in(saved(title + LIST)) == NAMES


@pytest.mark.parametrize("first", ["Badgers\n\n", "Science\n", "Pupil List\n", "Mr Example\n"])
def test_a_line_that_may_be_a_title_is_asked_about(saved, first):
    with pytest.raises(SheetcnnError, match=f'"{first.strip()}" could be a title or a name'):
        read_class_list(saved(first + LIST))
    assert names_in(saved(f"Name\n{first}{LIST}")) == [first.strip(), *NAMES]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Science Group A\nScience Group B\nScience Group C", None),
        ("Pupil A\nPupil B\n\nPupil C\nPupil D\nPupil E", None),
        ("Sum Yi\nPupil B\nSum Wai", None),
        ("First name,Surname\nPupil,A\nSum,Yi", ["Pupil A", "Sum Yi"]),
        ("Class,Name\n9A,Pupil A\nYear 10,Pupil B\nCount,2", ["Pupil A", "Pupil B"]),
    ],
)
def test_no_pupil_is_taken_for_a_title_or_a_total(saved, text, names):
    assert names_in(saved(text)) == (names or list(filter(None, text.splitlines())))


@pytest.mark.parametrize(("row", "column"), [("1,2,", 3), (";1;2", 1), ("1\t2\t", 3)])
def test_a_column_that_a_square_grid_lacks_is_named(saved, row, column):
    with pytest.raises(SheetcnnError, match=f"column {column} is empty"):
        read_grid(saved(f"{row}\n" * 3))
    assert read_grid(saved(f"{row}\n" * 2)).tolist() == [[1, 2]] * 2


def test_a_column_cleared_from_our_own_sheet_is_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Kernel"
    for _ in range(3):
        book.active.append([1, 2, None, None, "A note"])
    book.save(path := tmp_path / "a.xlsx")
    with pytest.raises(SheetcnnError, match="column 3 is empty"):
        read_kernel(path)


def test_a_sheet_of_notes_is_passed_over_but_a_second_class_is_not(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Pupil A"])
    book.create_sheet("Read me", 0).append(["Some words"])
    book.save(path := tmp_path / "a.xlsx")
    assert names_in(path) == ["Pupil A"]
    book["Read me"].title = "9B"
    book.save(path)
    with pytest.raises(SheetcnnError, match="several filled sheets"):
        read_class_list(path)


@pytest.mark.parametrize(
    ("piece", "times", "limit"),
    [
        ("1\n", 100_001, "100,000 rows"),
        ("1,", 16_385, "16,384 columns"),
        ("1;", 4_000_001, "cells"),
    ],
)
def test_a_huge_table_is_refused_before_it_is_read(saved, piece, times, limit):
    with pytest.raises(SheetcnnError, match=f"has over .*{limit}"):
        read_grid(saved(piece * times))


def test_empty_rows_to_the_foot_of_the_sheet_do_not_count(saved):
    assert read_grid(saved("-1,0.5,2\r\n3,4,5\r\n" + ",,\r\n" * 1_048_574)).tolist() == GRID
