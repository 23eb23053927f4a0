"""Writing .xlsx: openpyxl makes the document, and the rows are streamed into it."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from io import BytesIO
from typing import Any, BinaryIO

import openpyxl
from openpyxl.cell import Cell
from openpyxl.formatting.rule import ColorScaleRule, FormulaRule
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils.indexed_list import IndexedList
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.cell_range import CellRange, MultiCellRange
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from sheetcnn.errors import SheetcnnError
from sheetcnn.spreadsheet.dialects import XLSX, area_name, column_name, place_slot, spell
from sheetcnn.spreadsheet.formula import Formula
from sheetcnn.spreadsheet.workbook import (
    FONT,
    PAPER_COLOUR,
    TEXT_COLOUR,
    Block,
    ColourScale,
    Sheet,
    Style,
    Workbook,
)
from sheetcnn.spreadsheet.write.archive import write_zip
from sheetcnn.spreadsheet.write.cell_xml import HOLE, Template, Value, escape, formula_template
from sheetcnn.spreadsheet.write.rows import covered_style, sheet_rows
from sheetcnn.spreadsheet.write.xlsx_chart import add_chart, with_points

# Widths count digits of the default font. Arial 10's are 7 pixels to Excel and 7.4 to Calc.
_DIGITS_PER_MM = 96 / 25.4 / 7.3
_LONGEST_NAME = 31
_EMPTY_ROWS = re.compile(r"<sheetData\s*/>|<sheetData></sheetData>")
_FONT_ORDER = ("b", "sz", "color", "name", "family")  # as the Open XML SDK's validator wants


def write(workbook: Workbook, target: BinaryIO) -> None:
    parts, styles = _frame(workbook)
    members: dict[str, Iterable[str | bytes]] = {name: [xml] for name, xml in parts.items()}
    for n, sheet in enumerate(workbook.sheets, 1):
        name = f"xl/worksheets/sheet{n}.xml"
        members[name] = _with_rows(parts[name], sheet, styles)
    for n, chart in enumerate((chart for sheet in workbook.sheets for chart in sheet.charts), 1):
        name = f"xl/charts/chart{n}.xml"
        members[name] = [with_points(parts[name], chart)]
    write_zip(target, members.items())


def _frame(workbook: Workbook) -> tuple[dict[str, str], dict[Style, int]]:
    """The document's files, and each style's number in it."""
    document = openpyxl.Workbook()
    document.remove(document.worksheets[0])
    # A column's width depends on the default font, for which openpyxl has no public setting.
    normal = _font(Style())
    normal.color = None
    document._fonts = IndexedList([normal])  # type: ignore[attr-defined]
    document._named_styles["Normal"].font = normal  # type: ignore[attr-defined]
    document.properties.creator = "sheetcnn"
    document.properties.created = document.properties.modified = datetime(2000, 1, 1)
    for sheet in workbook.sheets:
        _set_up(document.create_sheet(sheet.name), sheet)
    looks = [block.style for block in workbook.blocks()]
    looks += [covered_style(block) for block in workbook.blocks() if block.merge != (1, 1)]
    styles = {style: _style_id(document.worksheets[0], style) for style in dict.fromkeys(looks)}
    for name, area in workbook.names.items():
        document.defined_names[name] = DefinedName(name, attr_text=spell(area, XLSX))

    empty = BytesIO()
    ExcelWriter(document, zipfile.ZipFile(empty, "w")).save()
    with zipfile.ZipFile(empty) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}, styles


def _font(style: Style, conditional: bool = False) -> Font:
    font = Font(b=style.bold or None, color=f"FF{style.colour or TEXT_COLOUR}")
    if not conditional:
        font.name, font.sz, font.family = FONT, style.size, 2
    font.__dict__["__elements__"] = _FONT_ORDER
    return font


def _fill(style: Style) -> PatternFill:
    """A cell takes a solid fill from the first colour, and a conditional rule from the second."""
    colour = f"FF{style.fill or PAPER_COLOUR}"
    return PatternFill("solid", fgColor=colour, bgColor=colour)


def _style_id(worksheet: Worksheet, style: Style) -> int:
    cell = Cell(worksheet, 1, 1)
    cell.font = _font(style)
    cell.alignment = Alignment(
        horizontal=style.align,
        vertical="top" if style.top else "center",
        wrap_text=style.wrap or None,
        shrink_to_fit=style.shrink or None,
    )
    cell.fill = _fill(style)
    if style.border:
        side = Side("thin", color=f"FF{style.border}")
        cell.border = Border(side, side, side, side)
    digits = f"{0:.{style.decimals or 0}f}"
    cell.number_format = {
        "plain": "General" if style.decimals is None else digits,
        "percent": f"{digits}%",
        "hidden": ";;;",
    }[style.notation]
    return cell.style_id


def _set_up(worksheet: Worksheet, sheet: Sheet) -> None:
    if len(sheet.name.encode("utf-16-le")) > 2 * _LONGEST_NAME:
        raise SheetcnnError(
            f"The sheet name {sheet.name} passes Excel's limit of {_LONGEST_NAME} characters, "
            "where an emoji counts twice. Shorten it."
        )
    worksheet.sheet_view.showGridLines = sheet.gridlines
    worksheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    worksheet.page_setup.orientation = "landscape" if sheet.is_wide() else "portrait"
    worksheet.oddHeader.center.text = "&A"  # type: ignore[union-attr]
    for first, count, width in sheet.column_runs():
        columns = worksheet.column_dimensions[column_name(first)]
        columns.min, columns.max = first + 1, first + count
        columns.width = round(width * _DIGITS_PER_MM, 3)
        if not sheet.gridlines:  # which a fill would hide
            columns.font, columns.fill = _font(Style()), _fill(Style())

    merged = []
    for block in sheet.blocks:
        if block.merge != (1, 1):
            down, across = block.merge
            places = block.cells.places()
            merged += [CellRange(None, c + 1, r + 1, c + across, r + down) for r, c in places]
        if block.allowed:
            worksheet.add_data_validation(_validation(block))
    worksheet.merged_cells = MultiCellRange(merged)

    for rule in sheet.rules:
        area = area_name(*rule.area.bounds)
        if isinstance(rule, ColourScale):
            worksheet.conditional_formatting.add(area, _colour_scale(rule, sheet.name))
            continue
        for condition, style in rule.cases:
            case = FormulaRule(  # type: ignore[no-untyped-call]
                formula=[spell(condition, XLSX, sheet.name)],
                font=_font(style, conditional=True),
                fill=_fill(style),
                stopIfTrue=True,
            )
            worksheet.conditional_formatting.add(area, case)
    for chart in sheet.charts:
        add_chart(worksheet, chart)


def _validation(block: Block) -> DataValidation:
    assert block.allowed is not None
    return DataValidation(
        type="whole" if block.allowed.whole else "decimal",
        operator="between",
        formula1=str(block.allowed.low),
        formula2=str(block.allowed.high),
        allow_blank=True,
        showErrorMessage=True,
        error=block.allowed.message,
        sqref=area_name(*block.cells.bounds),
    )


def _colour_scale(scale: ColourScale, sheet: str) -> Any:
    settings: dict[str, Any] = {}
    places = ("start", "mid", "end") if len(scale.stops) == 3 else ("start", "end")
    for place, (value, colour) in zip(places, scale.stops, strict=True):
        live = isinstance(value, Formula)
        settings[f"{place}_type"] = "formula" if live else "num"
        settings[f"{place}_value"] = (
            spell(value, XLSX, sheet) if isinstance(value, Formula) else value
        )
        settings[f"{place}_color"] = f"FF{colour}"
    return ColorScaleRule(**settings)  # type: ignore[no-untyped-call]


def _text(text: str) -> str:
    """In OOXML `_x0041_` means "A", unless its underscore is escaped."""
    return re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", escape(text))


_STORED = f"<v>{HOLE}</v>"
_TYPED = (
    Value("", lambda _: ' t="inlineStr"'),
    Value(_STORED, lambda text: f'<is><t xml:space="preserve">{_text(text)}</t></is>'),
)
_CALCULATED = Value("", lambda _: ' t="str"'), Value(_STORED, lambda text: f"<v>{_text(text)}</v>")


def _with_rows(xml: str, sheet: Sheet, styles: dict[Style, int]) -> Iterator[str | bytes]:
    def cell(block: Block, covered: bool) -> Template:
        column, row = place_slot(block.cells.columns, True), place_slot(block.cells.rows, False)
        start: Template = ['<c r="', column, row, f'" s="{styles[block.style]}"']
        if block.values is None:
            return [*start, "/>"]
        kind, value = _TYPED if block.formula is None else _CALCULATED
        formula = [] if block.formula is None else ["<f>", *formula_template(block, XLSX), "</f>"]
        return [*start, kind, ">", *formula, value, "</c>"]

    def row(number: int, columns: list[int], cells: list[str]) -> str:
        # In whole screen pixels, to which Calc would otherwise round down.
        height = round(sheet.heights.get(number, sheet.side) * 96 / 25.4) * 0.75
        return f'<row r="{number + 1}" ht="{height:.2f}" customHeight="1">{"".join(cells)}</row>'

    before, after = _EMPTY_ROWS.split(xml)
    rows, columns = sheet.extent()
    yield before.replace('ref="A1:A1"', f'ref="{area_name(0, 0, rows - 1, columns - 1)}"', 1)
    yield "<sheetData>"
    yield from sheet_rows(sheet, cell, row)
    yield f"</sheetData>{after}"
