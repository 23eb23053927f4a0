"""Real spreadsheet engines, made to recalculate. Each gives {sheet: {(row, column): value}}."""

import atexit
import json
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import formualizer
import ironcalc
import pytest

from sheetcnn.spreadsheet.read.workbook import read_workbook
from tests.helpers.xlsx import open_to_read

ALWAYS_RECALCULATE = "".join(
    '<item oor:path="/org.openoffice.Office.Calc/Formula/Load">'
    f'<prop oor:name="{kind}RecalcMode"><value>0</value></prop></item>'
    for kind in ("OOXML", "ODF")
)
NO_THUMBNAIL = (  # drawing one is most of the work of saving an .ods
    '<item oor:path="/org.openoffice.Office.Common/Save/Document">'
    '<prop oor:name="GenerateThumbnail"><value>false</value></prop></item>'
)
IN_LANGUAGE = (
    '<item oor:path="/org.openoffice.Office.Linguistic/General">'
    '<prop oor:name="UILocale"><value>{0}</value></prop></item>'
    '<item oor:path="/org.openoffice.Setup/L10N">'
    '<prop oor:name="ooSetupSystemLocale"><value>{0}</value></prop></item>'
)

LEFT_OUT = "--quick leaves out the tests that need another program"
quick = False  # conftest.py sets it


def program(name):
    if quick:
        pytest.skip(LEFT_OUT)
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def calc_command(folder, recalculate=True, language=None):
    """Calc with a profile of its own. Without this setting it would trust the stored values."""
    user = folder / "profile" / "user"
    user.mkdir(parents=True, exist_ok=True)
    settings = NO_THUMBNAIL + (ALWAYS_RECALCULATE if recalculate else "")
    settings += IN_LANGUAGE.format(language) if language else ""
    (user / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{settings}</oor:items>'
    )
    return [program("soffice"), f"-env:UserInstallation={user.parent.as_uri()}", "--headless"]


def stored_values(path):
    book = open_to_read(path)
    values = {
        sheet.title: {
            (row, column): value
            for row, line in enumerate(sheet.iter_rows(min_row=1, min_col=1, values_only=True))
            for column, value in enumerate(line)
            if value is not None
        }
        for sheet in book
    }
    book.close()
    return values


def convert_with_calc(paths, folder, ending):
    """Recalculate and save as `ending`."""
    (folder / "out").mkdir(parents=True, exist_ok=True)
    saved = [folder / "out" / f"{n}.{ending}" for n in range(len(paths))]
    jobs = [(path, [["save", out]]) for path, out in zip(paths, saved, strict=True)]
    work_in_calc(jobs)
    return saved


def by_place(sheets):
    """What the step all_values gave, in the form that the engines give."""
    return {name: {(row, column): x for row, column, x in cells} for name, cells in sheets.items()}


def values_after(jobs):
    """Every value that Calc shows after each job of `work_in_calc`."""
    jobs = [(path, [*steps, ["all_values"]]) for path, steps in jobs]
    return [by_place(results[-1]) for results in work_in_calc(jobs)]


def libreoffice(paths, folder):
    return values_after([(path, []) for path in paths])


def gnumeric(paths, folder):
    folder.mkdir(parents=True, exist_ok=True)
    results = []
    for n, path in enumerate(paths):
        out = folder / f"gnumeric-{n}{path.suffix}"  # it is slow to save as the other format
        command = [program("ssconvert"), "--recalc", path, out]
        subprocess.run(command, check=True, capture_output=True, timeout=300)
        results.append(
            {
                name: {at: cell.value for at, cell in sheet.cells.items()}
                for name, sheet in read_workbook(out).items()
            }
        )
    return results


def embedded(paths, folder):
    """formualizer, given only the constants and the formulas' text."""
    results = []
    for path in paths:
        sheets, engine = read_workbook(path), formualizer.Workbook()
        for name in sheets:
            engine.add_sheet(name)
        cells = [(name, *at, cell) for name in sheets for at, cell in sheets[name].cells.items()]
        for name, row, column, cell in sorted(cells, key=lambda item: bool(item[3].formula)):
            if cell.formula:
                engine.set_formula(name, row + 1, column + 1, f"={cell.formula}")
            else:
                engine.set_value(name, row + 1, column + 1, cell.value)
        engine.evaluate_all()
        results.append({name: {} for name in sheets})
        for name, row, column, _ in cells:
            results[-1][name][row, column] = engine.get_value(name, row + 1, column + 1)
    return results


def iron_calc(paths, folder):
    """IronCalc, which reads .xlsx by itself."""
    results = []
    for path in paths:
        model = ironcalc.load_from_xlsx(str(path), "en", "UTC")
        model.evaluate()
        names = [sheet["name"] for sheet in model.get_worksheets_properties()]
        results.append({name: {} for name in names})
        for sheet, row, column in model.get_all_cells():
            value = model.get_cell_value(sheet, row, column)
            results[-1][names[sheet]][row - 1, column - 1] = value
    return results


@cache
def _python_with_uno():
    for python in (sys.executable, "/usr/bin/python3"):
        if shutil.which(python):
            trial = subprocess.run([python, "-c", "import uno"], capture_output=True)
            if trial.returncode == 0:
                return python
    return None


@cache
def _calc_driver(recalculate, language):
    """Calc is slow to start, so one serves all the tests of this process."""
    program("soffice")
    python = _python_with_uno() or pytest.skip("LibreOffice's Python bridge is not installed")
    folder = Path(tempfile.mkdtemp(prefix="calc-"))
    script = Path(__file__).with_name("calc_driver.py")
    command = [python, "-I", script, *calc_command(folder, recalculate, language)]
    driver = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(driver.communicate)  # it stops when its input ends
    return driver


def work_in_calc(jobs, recalculate=True, language=None):
    """Open workbooks in a running Calc and act as a pupil would. See calc_steps.py for the steps.

    Each job is (path, [step, ...]). Returns, for each job, what each step gave.
    """
    driver, answer = _calc_driver(recalculate, language), ""
    try:
        print(json.dumps(jobs, default=str), file=driver.stdin, flush=True)
        answer = driver.stdout.readline()
    finally:
        if not answer:  # the next test gets a new Calc
            _calc_driver.cache_clear()
    assert answer, "Calc's driver stopped. Its error is in the captured stderr."
    return json.loads(answer)
