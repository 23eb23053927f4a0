"""Writing .ods: odfpy makes the document, and the rows are streamed into it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from io import StringIO
from itertools import pairwise
from typing import Any, BinaryIO

from odf.opendocument import OpenDocumentSpreadsheet

from sheetcnn.limits import LAST_ROW
from sheetcnn.spreadsheet.dialects import ODF_ADDRESS, ODS, spell
from sheetcnn.spreadsheet.formula import Formula, Range, overlap
from sheetcnn.spreadsheet.workbook import (
    Allowed,
    Block,
    ColourScale,
    Highlight,
    Sheet,
    Style,
    Workbook,
)
from sheetcnn.spreadsheet.write.archive import write_zip
from sheetcnn.spreadsheet.write.cell_xml import HOLE, Template, Value, escape, formula_template
from sheetcnn.spreadsheet.write.odf_elements import declared, element
from sheetcnn.spreadsheet.write.ods_chart import CHART_TYPE, chart_frame, chart_parts, frame_style
from sheetcnn.spreadsheet.write.ods_styles import Styles
from sheetcnn.spreadsheet.write.rows import sheet_rows

_MEDIA_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
_SPARE_ROWS = 200
_STAND_IN_ROWS = re.compile(r"(?:<table:table-row .*?</table:table-row>)+")


@dataclass(frozen=True, eq=False)
class _Frame:
    content: list[str]  # before, between and after the sheets' rows
    parts: dict[str, str]  # the other files
    styles: Styles
    validations: dict[Allowed, str]


def write(workbook: Workbook, target: BinaryIO) -> None:
    frame = _frame(workbook)

    def content() -> Iterator[str | bytes]:
        yield frame.content[0]
        for sheet, after in zip(workbook.sheets, frame.content[1:], strict=True):
            yield from _rows(sheet, frame.styles, frame.validations)
            yield after

    others = [(name, [xml]) for name, xml in frame.parts.items()]
    write_zip(target, [("mimetype", [_MEDIA_TYPE]), ("content.xml", content()), *others])


def _frame(workbook: Workbook) -> _Frame:
    document = OpenDocumentSpreadsheet()
    styles = Styles(document)
    rules = dict.fromkeys(block.allowed for block in workbook.blocks() if block.allowed)
    validations = {allowed: f"val{n}" for n, allowed in enumerate(rules, 1)}
    charts = [chart for sheet in workbook.sheets for chart in sheet.charts]
    folders = {chart: f"Object {n}" for n, chart in enumerate(charts, 1)}
    if charts:
        document.automaticstyles.addElement(frame_style())

    body = document.spreadsheet
    if validations:
        body.addElement(
            element("table:content-validations", *map(_validation, validations.items()))
        )
    for sheet in workbook.sheets:
        frames = [chart_frame(chart, sheet, folders[chart]) for chart in sheet.charts]
        body.addElement(_table(sheet, styles, frames))
    body.addElement(element("table:named-expressions", *map(_name, workbook.names.items())))
    document.settings.addElement(_view(workbook))

    content = _STAND_IN_ROWS.split(declared(document.contentxml()))
    parts = {
        "styles.xml": declared(document.stylesxml()),
        "settings.xml": declared(document.settingsxml()),
        "meta.xml": declared(document.metaxml()),
    }
    for sheet in workbook.sheets:
        for chart in sheet.charts:
            for name, xml in chart_parts(chart, sheet).items():
                parts[f"{folders[chart]}/{name}"] = xml
    types = {"/": _MEDIA_TYPE} | dict.fromkeys(["content.xml", *parts], "text/xml")
    types |= {f"{folder}/": CHART_TYPE for folder in folders.values()}
    parts["META-INF/manifest.xml"] = _manifest(types)
    return _Frame(content, parts, styles, validations)


def _manifest(types: dict[str, str]) -> str:
    entries = (
        element("manifest:file-entry", manifest_full_path=path, manifest_media_type=kind)
        for path, kind in types.items()
    )
    xml = StringIO()
    element("manifest:manifest", *entries, manifest_version="1.2").toXml(0, xml)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{declared(xml.getvalue())}'


def _validation(item: tuple[Allowed, str]) -> Any:
    allowed, name = item
    kind = "whole" if allowed.whole else "decimal"
    between = f"cell-content-is-between({allowed.low},{allowed.high})"  # a comma, unlike formulas
    message = element("text:p", allowed.message)
    return element(
        "table:content-validation",
        element("table:error-message", message, table_display=True, table_message_type="stop"),
        table_name=name,
        table_condition=f"of:cell-content-is-{kind}-number() and {between}",
        table_allow_empty_cell=True,
    )


def _name(item: tuple[str, Range]) -> Any:
    name, area = item
    return element(
        "table:named-range",
        table_name=name,
        table_base_cell_address=spell(area.first, ODF_ADDRESS),
        table_cell_range_address=spell(area, ODF_ADDRESS),
    )


def _view(workbook: Workbook) -> Any:
    def setting(name: str, kind: str, value: str) -> Any:
        return element("config:config-item", value, config_name=name, config_type=kind)

    sheets = (
        element(
            "config:config-item-map-entry",
            setting("ShowGrid", "boolean", str(sheet.gridlines).lower()),
            config_name=sheet.name,
        )
        for sheet in workbook.sheets
    )
    view = element(
        "config:config-item-map-entry",
        setting("ViewId", "string", "view1"),
        element("config:config-item-map-named", *sheets, config_name="Tables"),
        setting("ActiveTable", "string", workbook.sheets[0].name),
    )
    views = element("config:config-item-map-indexed", view, config_name="Views")
    return element("config:config-item-set", views, config_name="ooo:view-settings")


def _table(sheet: Sheet, styles: Styles, frames: list[Any]) -> Any:
    columns = [
        element(
            "table:table-column",
            table_style_name=styles.column(width),
            table_number_columns_repeated=count,
            table_default_cell_style_name="Default" if sheet.gridlines else styles.cell(Style()),
        )
        for _, count, width in sheet.column_runs()
    ]
    # odfpy saves only the styles that it sees in use, so these rows stand in for the real ones.
    looks = dict.fromkeys(block.style for block in sheet.blocks)
    cells = [element("table:table-cell", table_style_name=styles.cell(look)) for look in looks]
    rows = [
        element(
            "table:table-row",
            element("table:table-cell"),
            *(cells if position == 0 else ()),
            table_style_name=styles.row(height),
        )
        for position, height in enumerate(dict.fromkeys([sheet.side, *sheet.heights.values()]))
    ]
    by_area: dict[str, list[Any]] = {}  # Calc keeps only one format for an area
    for rule in sheet.rules:
        area = spell(rule.area.fixed(False, False), ODF_ADDRESS)
        by_area.setdefault(area, []).extend(_rule(rule, sheet, styles))
    rules = [
        element("calcext:conditional-format", *entries, calcext_target_range_address=area)
        for area, entries in by_area.items()
    ]
    return element(
        "table:table",
        element("table:shapes", *frames) if frames else None,
        *columns,
        *rows,
        element("calcext:conditional-formats", *rules) if rules else None,
        table_name=sheet.name,
        table_style_name=styles.table(sheet.is_wide()),
    )


def _rule(rule: ColourScale | Highlight, sheet: Sheet, styles: Styles) -> list[Any]:
    if isinstance(rule, ColourScale):
        stops = (
            element(
                "calcext:color-scale-entry",
                calcext_type="formula" if isinstance(value, Formula) else "number",
                calcext_value=spell(value, ODS, sheet.name)
                if isinstance(value, Formula)
                else value,
                calcext_color=f"#{colour.lower()}",
            )
            for value, colour in rule.stops
        )
        return [element("calcext:color-scale", *stops)]
    under = (block for block in sheet.blocks if overlap(block.cells.bounds, rule.area.bounds))
    border = next((block.style.border for block in under), None)
    return [
        element(
            "calcext:condition",
            calcext_apply_style_name=styles.highlight(replace(look, border=border)),
            calcext_value=f"formula-is({spell(condition, ODS, sheet.name)})",
            calcext_base_cell_address=spell(rule.area.first.fixed(False, False), ODF_ADDRESS),
        )
        for condition, look in rule.cases
    ]


def _paragraphs(text: str) -> str:
    """ODF folds runs of spaces unless they are spelt out. Calc would drop a <text:tab/>."""
    lines = (re.sub(r"(?<![^ ]) ", "<text:s/>", line) for line in escape(text).split("\n"))
    return "".join(f"<text:p>{line}</text:p>" for line in lines)


def _text(text: str) -> str:
    return f' office:value-type="string">{_paragraphs(text)}</table:table-cell>'


_NUMBER = f' office:value-type="float" office:value="{HOLE}"/>'
_TYPED = Value(_NUMBER, _text)
_CALCULATED = Value(_NUMBER, lambda text: f' office:string-value="{escape(text)}"{_text(text)}')


def _blanks(count: int) -> str:
    return f'<table:table-cell table:number-columns-repeated="{count}"/>' if count else ""


def _rows(sheet: Sheet, styles: Styles, validations: dict[Allowed, str]) -> Iterator[bytes]:
    def cell(block: Block, covered: bool) -> Template:
        if covered:
            return ["<table:covered-table-cell/>"]
        parts: Template = [f'<table:table-cell table:style-name="{styles.cell(block.style)}"']
        if block.allowed:
            parts.append(f' table:content-validation-name="{validations[block.allowed]}"')
        if block.merge != (1, 1):
            down, across = block.merge
            parts.append(f' table:number-rows-spanned="{down}"')
            parts.append(f' table:number-columns-spanned="{across}"')
        if block.values is None:
            return [*parts, "/>"]
        if block.formula is None:
            return [*parts, _TYPED]
        return [*parts, ' table:formula="of:=', *formula_template(block, ODS), '"', _CALCULATED]

    def row(number: int, columns: list[int], cells: list[str]) -> str:
        if cells and columns[-1] >= len(cells):
            for at, (before, column) in enumerate(pairwise([-1, *columns])):
                if gap := column - before - 1:
                    cells[at] = _blanks(gap) + cells[at]
        height = styles.row(sheet.heights.get(number, sheet.side))
        body = "".join(cells) + _blanks(width - (columns[-1] + 1 if columns else 0))
        return f'<table:table-row table:style-name="{height}">{body}</table:table-row>'

    # Calc gives a column's style only to the cells that the file mentions.
    width = sum(count for _, count, _ in sheet.column_runs())
    yield from sheet_rows(sheet, cell, row)
    if spare := min(_SPARE_ROWS, LAST_ROW - sheet.extent()[0]):
        start = f'<table:table-row table:number-rows-repeated="{spare}">'
        yield f"{start}{_blanks(width)}</table:table-row>".encode()
