"""Hands formulas to the engine in worker.py, and starts it again if they overwhelm it."""

import pickle
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from sheetcnn.errors import SheetcnnError
from sheetcnn.limits import MAX_MARKING_BYTES, MAX_MARKING_SECONDS
from sheetcnn.spreadsheet.read.cells import Address, CellValue
from sheetcnn.spreadsheet.tokens import NOWHERE

_BROKEN = (EOFError, OSError, pickle.UnpicklingError)


class Overwhelmed(Exception):
    """The formulas need more time or memory than marking allows."""


class Calculator:
    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        limits = str(MAX_MARKING_SECONDS), str(MAX_MARKING_BYTES)
        command = [sys.executable, "-m", "sheetcnn.marking.worker", *limits]
        # `-m` imports from the working folder, which must be ours and not one of pupils' files.
        home = Path(__file__).parents[2]
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, cwd=home)
        self._ready = False

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass  # leaving closes its pipes and waits for it

    def run(
        self,
        sheets: Sequence[str],
        formulas: Sequence[tuple[Address, str]],
        inputs: list[Address],
        runs: list[list[CellValue]],
        wanted: list[Address],
    ) -> list[list[CellValue]]:
        """For each run's values of the inputs, those of the wanted cells."""
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        try:
            if not self._ready:
                pickle.load(answers)
                self._ready = True
            pickle.dump(([NOWHERE, *sheets], formulas, inputs, runs, wanted), requests)
            requests.flush()
            return list(pickle.load(answers))
        except _BROKEN as error:
            if not self._ready:
                raise SheetcnnError(
                    "The spreadsheet engine, formualizer, did not start. Install sheetcnn again."
                ) from error
            self.close()
            self._start()
            raise Overwhelmed from error
