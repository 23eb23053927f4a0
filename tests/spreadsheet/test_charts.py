"""Charts are valid, and Calc really draws them, in both formats."""

import zipfile

import numpy as np
from lxml import etree

from sheetcnn.sheets.layout import text
from sheetcnn.spreadsheet.workbook import Chart, Series, Style, Workbook
from sheetcnn.spreadsheet.write import save
from tests.helpers import pdfs
from tests.helpers.applications import convert_with_calc
from tests.helpers.schemas import schema_errors


def test_titles_legend_and_axes_are_drawn(tmp_path):
    book = Workbook()
    front, data = book.add_sheet("Front"), book.add_sheet("R2 & data")
    text(front, 0, 0, "Look", Style())
    x = data.add(data.at(1, 0, (4,)), [0, 7, 14, 21], Style())
    series = []
    for left, line in enumerate(("solid", "dashed", "dotted", "points"), 1):
        y = data.add(data.at(1, left, (4,)), left * 9.0 ** np.arange(4), Style(decimals=3))
        series.append(Series(text(data, 0, left, f"A {line}", Style()), x, y, "1F6FD0", line))
    titles = "Ups & <downs>", "Along", "Upwards"
    front.charts.append(Chart(*titles, tuple(series), (2, 0), logarithmic=True))
    paths = [tmp_path / "chart.ods", tmp_path / "chart.xlsx"]
    save(book, paths)
    assert [schema_errors(path) for path in paths] == [[], []]
    for pdf in convert_with_calc(paths, tmp_path, "pdf"):
        drawn = pdfs.squeezed(pdfs.pages(pdf)[0])
        for words in (*titles, "A solid", "A dashed", "A dotted", "A points"):
            assert pdfs.squeezed(words) in drawn
        assert "110100100010000" in drawn  # logarithmic, and without the cells' decimals
        assert "05101520" in drawn
        assert "25" not in drawn


def test_every_text_of_a_chart_states_its_colour_for_dark_mode(tmp_path):
    book = Workbook()
    sheet = book.add_sheet("One")
    x = sheet.add(sheet.at(1, 0, (2,)), [7, 8], Style())
    series = Series(text(sheet, 0, 0, "Name", Style()), x, x, "1F6FD0")
    sheet.charts.append(Chart("Title", "Along", "Up", (series, series), (4, 0)))
    save(book, [tmp_path / "a.ods", tmp_path / "a.xlsx"])

    ods = etree.fromstring(zipfile.ZipFile(tmp_path / "a.ods").read("Object 1/content.xml"))
    fonts = ods.iterfind(".//{*}text-properties")
    assert {font.get(f"{{{ods.nsmap['fo']}}}color") for font in fonts} == {"#000000"}
    xlsx = etree.fromstring(zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/charts/chart1.xml"))
    colours = xlsx.iterfind(".//{*}defRPr/{*}solidFill/{*}srgbClr")
    assert [colour.get("val") for colour in colours] == ["000000"] * 6  # titles, axes and legend


def test_an_axis_can_start_at_zero_and_end_with_the_numbers(tmp_path):
    book = Workbook()
    front, data = book.add_sheet("Front"), book.add_sheet("Data")
    text(front, 0, 0, "Look", Style())
    x = data.add(data.at(1, 0, (2,)), [7, 8], Style())
    y = data.add(data.at(1, 1, (2,)), [440, 441], Style())
    series = Series(text(data, 0, 1, "Flat", Style()), x, y, "1F6FD0")
    front.charts.append(Chart("Title", "Along", "Up", (series,), (2, 0), y_range=(0, None)))
    paths = [tmp_path / "chart.ods", tmp_path / "chart.xlsx"]
    save(book, paths)
    assert [schema_errors(path) for path in paths] == [[], []]
    for pdf in convert_with_calc(paths, tmp_path, "pdf"):
        assert "050100150200250300350400450500" in pdfs.squeezed(pdfs.pages(pdf)[0])
