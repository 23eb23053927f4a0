"""What a pupil does in LibreOffice Calc. This runs inside Calc, where calc_driver.py loads it.

A step is a method of Document and its arguments, such as ["type", "ReLU", "A1", "=MAX(0;1)"].
"""

import json
import time
from pathlib import Path

import uno
import unohelper
from com.sun.star.beans import PropertyValue
from com.sun.star.task import XJob

FILTERS = {".ods": "calc8", ".xlsx": "Calc MS Excel 2007 XML", ".pdf": "calc_pdf_Export"}
NEED_A_WINDOW = ("size", "time_edit")  # Calc is twice as quick without one


def settings(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def shown_cells(sheet):
    used = sheet.createCursor()
    used.gotoEndOfUsedArea(True)
    for row, line in enumerate(used.getDataArray()):
        for column, value in enumerate(line):
            if value is None:
                yield row, column, sheet.getCellByPosition(column, row).String
            elif value != "":
                yield row, column, value


class Document:
    def __init__(self, context, desktop, path, hidden):
        started = time.perf_counter()
        how = settings(Hidden=hidden)
        self.book = desktop.loadComponentFromURL(Path(path).as_uri(), "_blank", 0, how)
        self.load_seconds = time.perf_counter() - started
        self.context = context
        self.view = self.book.CurrentController
        self.dispatcher = context.ServiceManager.createInstance("com.sun.star.frame.DispatchHelper")

    def _range(self, sheet, cells):
        return self.book.Sheets.getByName(sheet).getCellRangeByName(cells)

    def _do(self, command, **arguments):
        frame = self.view.Frame
        self.dispatcher.executeDispatch(frame, f".uno:{command}", "", 0, settings(**arguments))

    def _select(self, sheet, cells):
        self.view.setActiveSheet(self.book.Sheets.getByName(sheet))
        self.view.select(self._range(sheet, cells))

    def add_sheet(self, name):
        self.book.Sheets.insertNewByName(name, self.book.Sheets.Count)

    def copy_sheet(self, name, new_name):
        self.book.Sheets.copyByName(name, new_name, self.book.Sheets.Count)

    def rename_sheet(self, name, new_name):
        self.book.Sheets.getByName(name).Name = new_name

    def delete_sheet(self, name):
        self.book.Sheets.removeByName(name)

    def excel_syntax(self):
        """From now on, formulas are typed as in Excel: Output!A1."""
        self.excel = True

    def type(self, sheet, cell, text):
        target = self._range(sheet, cell).getCellByPosition(0, 0)
        if getattr(self, "excel", False) and str(text).startswith("="):
            parser = self.book.createInstance("com.sun.star.sheet.FormulaParser")
            parser.CompileEnglish = True
            parser.FormulaConvention = 3  # AddressConvention.XL_OOX
            mapper = self.book.createInstance("com.sun.star.sheet.FormulaOpCodeMapper")
            parser.OpCodeMap = mapper.getAvailableMappings(5, 0x7FFFFFFF)  # FormulaLanguage.OOXML
            target.setTokens(parser.parseFormula(text[1:], target.CellAddress))
        else:
            target.FormulaLocal = str(text)

    def store(self, sheet, cell, formula):
        """A formula with English names, whatever Calc's language."""
        self._range(sheet, cell).Formula = formula

    def type_array(self, sheet, cells, formula):
        """As with Ctrl+Shift+Enter."""
        self._range(sheet, cells).setArrayFormula(formula)

    def define_name(self, name, content):
        origin = self.book.Sheets.getByIndex(0).getCellByPosition(0, 0).CellAddress
        self.book.NamedRanges.addNewByName(name, content, origin, 0)

    def insert_row(self, sheet, row):
        """Above this one, counted from 1."""
        self.book.Sheets.getByName(sheet).Rows.insertByIndex(row - 1, 1)

    def sort_rows(self, sheet, cells):
        """Select the range; Sort Ascending."""
        self._select(sheet, cells)
        self._do("SortAscending")

    def set_values(self, sheet, cells, rows):
        self._range(sheet, cells).setDataArray(tuple(map(tuple, rows)))

    def fill(self, sheet, cells):
        """Select the range; Fill Down, then Fill Right."""
        self._select(sheet, cells)
        area = self._range(sheet, cells).RangeAddress
        if area.EndRow > area.StartRow:
            self._do("FillDown")
        if area.EndColumn > area.StartColumn:
            self._do("FillRight")

    def paste_values(self, sheet, cells):
        self.set_values(sheet, cells, self.values(sheet, cells))

    def _paste(self, flags):
        self._do(
            "InsertContents",
            Flags=flags,
            FormulaCommand=0,
            SkipEmptyCells=False,
            Transpose=False,
            AsLink=False,
            MoveMode=4,
        )

    def copy_formats(self, source, target):
        """Click the corner above row 1, copy; on the other sheet, Paste Special, Formats Only."""
        self._select(source, "A1")
        self.view.select(self.book.Sheets.getByName(source))
        self._do("Copy")
        self._select(target, "A1")
        self._paste("T")

    def colour(self, sheet, cells):
        self._range(sheet, cells).CellBackColor = 0xFFFF00

    def clear(self, sheet, cells):
        self._range(sheet, cells).clearContents(1 | 2 | 4 | 16)

    def values(self, sheet, cells):
        return self._range(sheet, cells).getDataArray()

    def all_values(self, *left_out):
        """By sheet, the row, column and value of each cell that shows one. An error is its text."""
        sheets = (sheet for sheet in self.book.Sheets if not sheet.Name.startswith(left_out))
        return {sheet.Name: list(shown_cells(sheet)) for sheet in sheets}

    def shown(self, sheet, cell):
        """The cell's formula and its text, in Calc's language."""
        return self._range(sheet, cell).FormulaLocal, self._range(sheet, cell).String

    def menu_label(self, command):
        menus = self.context.getByName("/singletons/com.sun.star.frame.theUICommandDescription")
        found = menus.getByName("com.sun.star.sheet.SpreadsheetDocument").getByName(command)
        return next(each.Value for each in found if each.Name == "Label")

    def translations(self):
        """The folder of Calc's own translations."""
        paths = self.context.ServiceManager.createInstance("com.sun.star.util.PathSubstitution")
        return uno.fileUrlToSystemPath(paths.substituteVariables("$(prog)/resource", True))

    def colours(self, sheet, cell):
        """Of the text and of the fill, before any conditional format."""
        return self._range(sheet, cell).CharColor, self._range(sheet, cell).CellBackColor

    def has_border(self, sheet, cell):
        return self._range(sheet, cell).TopBorder.OuterLineWidth > 0

    def size(self, sheet, cell):
        """Width and height in mm."""
        size = self._range(sheet, cell).Size
        return size.Width / 100, size.Height / 100

    def time_edit(self, sheet, cell, number, answer_sheet, answer_cells):
        """Seconds that loading took, and seconds from an edit until the answer is read."""
        self._select(sheet, cell)  # as whoever types there must
        started = time.perf_counter()
        self._range(sheet, cell).Value = number
        self.values(answer_sheet, answer_cells)
        return self.load_seconds, time.perf_counter() - started

    def save(self, path):
        self.book.storeToURL(Path(path).as_uri(), settings(FilterName=FILTERS[Path(path).suffix]))


def work(context, desktop, jobs):
    for path, steps in jobs:
        hidden = not any(name in NEED_A_WINDOW for name, *_ in steps)
        document = Document(context, desktop, path, hidden)
        try:
            yield [getattr(document, name)(*rest) for name, *rest in steps]
        finally:
            document.book.close(True)  # or its lock file would keep the next test out


class Jobs(unohelper.Base, XJob):
    """Takes a list of jobs and gives their results, both in JSON."""

    def __init__(self, context):
        self.context = context
        self.desktop = context.getByName("/singletons/com.sun.star.frame.theDesktop")

    def execute(self, arguments):
        return json.dumps(list(work(self.context, self.desktop, json.loads(arguments[0].Value))))


g_ImplementationHelper = unohelper.ImplementationHelper()  # Calc's loader looks for this name
g_ImplementationHelper.addImplementation(Jobs, "Jobs", ())
