"""Exercises that run a layer backwards, or check someone else's."""

from string import ascii_uppercase
from typing import Literal

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.exercises.base import Context, Exercise, draw_until, in_rows
from sheetcnn.exercises.item import Item
from sheetcnn.exercises.maps import (
    ByHand,
    apply_step,
    kernel_grid,
    products,
    random_kernel,
    random_map,
)
from sheetcnn.paper import elements as e
from sheetcnn.reading.tables.grid import read_kernel
from sheetcnn.reference.retouch import negative
from sheetcnn.spreadsheet.addresses import column_name


class MatchKernel(Item, kind="match-kernel"):
    """The picture is a bright corner, so that each kernel leaves its own mark."""

    def make(self, context: Context) -> Exercise:
        rng, words = context.rng, context.words
        # The kernel for level edges is left out, since pupils design it in class.
        kernels = [read_kernel(name) for name in ("vertical-edge", "sharpen", "identity")]
        picture = np.zeros((5, 5), dtype=int)
        picture[rng.integers(2, 4) :, rng.integers(2, 4) :] = rng.integers(1, 4)
        picture = np.rot90(picture, int(rng.integers(4)))
        maps, order = (
            [apply_step("convolve", picture, kernel) for kernel in kernels],
            context.shuffled(3),
        )
        letters = [ascii_uppercase[order.index(n)] for n in range(3)]
        small = 5.8
        body = [
            e.Row(
                [
                    e.Grid(e.numbers(picture), words("picture"), side=small),
                    *(
                        kernel_grid(kernel, f"{words('kernel')} {n}", small)
                        for n, kernel in enumerate(kernels, 1)
                    ),
                    *(
                        e.Grid(e.numbers(maps[n]), f"{words('map')} {letters[n]}", side=small)
                        for n in order
                    ),
                ]
            ),
            e.blanks(
                [
                    (f"{words('kernel')} {n} →", e.Answer(letter, sorted(map(list, letters))))
                    for n, letter in enumerate(letters, 1)
                ]
            ),
        ]
        return Exercise(context.fill(self.text), body, " ".join(letters), sums=20)


class MissingInput(Item, kind="missing-input"):
    """The hidden number's weight is not 0, so just one number fits."""

    def make(self, context: Context) -> Exercise:
        rng, words = context.rng, context.words
        window, kernel = rng.integers(1, 7, (3, 3)), random_kernel(rng)
        row, column = np.argwhere(kernel == 2)[0]
        result, hidden = apply_step("convolve", window, kernel), e.number(window[row, column])
        cells = e.numbers(window)
        cells[row][column] = "?"
        others = np.where(kernel == 2, 0, kernel)
        rest = apply_step("convolve", window, others).item()
        working = (
            f"{products(window, others)} = {e.number(rest)};  "
            f"({e.number(result.item())} − {e.bracketed(e.number(rest))}) ÷ 2 = {hidden}."
        )
        parts = e.Row(
            [
                e.Grid(cells, words("window"), side=7),
                kernel_grid(kernel, words("kernel")),
                e.Arrow(words("step_convolve")),
                e.Grid(e.numbers(result), side=7),
                e.blanks([(words("missing"), hidden)]),
            ]
        )
        return Exercise(context.fill(self.text), [parts], hidden, working, sums=12)


def _mistaken(chain: ByHand) -> Array:
    """The step's result as a common mistake would have it, in every cell."""
    if chain.steps[0] == "max":
        return chain.grids[0][::2, ::2].astype(float)
    return next(iter(chain.mistakes(0).values()))


class FindMistake(Item, kind="find-mistake"):
    step: Literal["relu", "max", "convolve"]

    def make(self, context: Context) -> Exercise:
        rng, words = context.rng, context.words
        step = self.step

        def draw() -> ByHand:
            if step == "convolve":
                return ByHand([step], rng.integers(0, 6, (4, 4)), random_kernel(rng))
            return ByHand(
                [step], random_map(rng, 4) if step == "relu" else rng.integers(0, 10, (4, 6)), None
            )

        chain = draw_until(self.table, draw, lambda each: (_mistaken(each) != each.grids[1]).any())
        (source, right), wrong = chain.grids, _mistaken(chain)
        row, column = rng.choice(np.argwhere(wrong != right)).tolist()
        shown = right.copy()
        shown[row, column] = wrong[row, column]
        kernel = [] if chain.kernel is None else [kernel_grid(chain.kernel, words("kernel"))]
        before, after = (words("input"), words("map")) if kernel else ("", "")
        blocks = (2, 2) if step == "max" else None
        rows = [[str(n + 1)] for n in range(right.shape[0])]
        columns = [[str(n + 1), column_name(n)] for n in range(right.shape[1])]
        answers = [
            (words("row"), e.Answer(str(row + 1), rows)),
            (words("column"), e.Answer(str(column + 1), columns)),
            (words("should_be"), e.Answer(e.number(right[row, column]))),
        ]
        body = [
            e.Row(
                [
                    e.Grid(e.numbers(source), before, side=6.5, blocks=blocks),
                    *kernel,
                    e.Arrow(words(f"step_{step}")),
                    e.Grid(e.numbers(shown), after, side=6.5),
                ]
            ),
            e.blanks(answers),
        ]
        working = f"{chain.working(0, row, column)}. {words(f'mistake_{step}')}"
        return Exercise(
            context.fill(self.text),
            body,
            ", ".join(answer.value for _, answer in answers),
            working,
            sums=12,
        )


_LETTERS = {
    "T": "##### ..#.. ..#.. ..#.. ..#..",
    "L": "#.... #.... #.... #.... #####",
    "H": "#...# #...# ##### #...# #...#",
    "E": "##### #.... ####. #.... #####",
    "U": "#...# #...# #...# #...# #####",
    "F": "##### #.... ####. #.... #....",
}


class PixelArt(Item, kind="pixel-art"):
    """A dark letter on light paper, in greys from 0 to 9, to read and to invert."""

    def make(self, context: Context) -> Exercise:
        letter = str(context.rng.choice(list(_LETTERS)))
        ink = np.array([[mark == "#" for mark in row] for row in _LETTERS[letter].split()])
        picture = context.rng.integers(0, 3, ink.shape) + 7 * ~ink
        inverted = e.numbers(negative(picture, 9))
        parts = e.Row(
            [
                e.Grid(e.numbers(picture), context.words("picture"), side=8),
                e.Arrow(context.words("step_negative")),
                e.Grid(e.to_fill(inverted, int(context.shows_worked)), side=8),
            ]
        )
        short = f"{in_rows(inverted)} | {letter}"
        return Exercise(
            context.fill(self.text),
            [
                parts,
                e.blanks(
                    [(context.words("letter"), e.Answer(letter, sorted(map(list, _LETTERS))))]
                ),
            ],
            short,
        )
