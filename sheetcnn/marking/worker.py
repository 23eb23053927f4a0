"""The process in which pupils' formulas are calculated, so that a runaway one ends only this."""

import faulthandler
import pickle
import sys
from contextlib import suppress

from formualizer import ExcelEvaluationError

from sheetcnn.marking.extra_functions import FUNCTIONS
from sheetcnn.spreadsheet.engine import calculate
from sheetcnn.spreadsheet.read.cells import ErrorValue


def main(seconds: float, most_bytes: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # macOS refuses, and the limit may be lower already
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    answer = None  # the first says that the engine has started
    while True:
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        sheets, formulas, inputs, runs, wanted = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(seconds, exit=True)  # it works while the engine is busy
        try:
            answer = calculate(sheets, formulas, inputs, runs, wanted, FUNCTIONS)
        except ExcelEvaluationError:
            answer = [[ErrorValue("Error")] * len(wanted)] * len(runs)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]))
