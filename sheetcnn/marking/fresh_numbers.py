"""Fresh numbers for a scheme's givens, chosen to tell wrong formulas from right ones."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np
from numpy.random import Generator

from sheetcnn.arrays import Array
from sheetcnn.packs.scheme import Grid, Scheme
from sheetcnn.spreadsheet.tokens import tokenize
from sheetcnn.spreadsheet.workbook import Allowed

Givens = tuple[tuple[Grid, tuple[float, ...]], ...]  # the numbers of each given grid
Sampler = Callable[[Grid, Generator], Array]
_NARROW = 255  # a range up to this wide is used whole


def _allowed(grid: Grid) -> Allowed:
    assert grid.allowed
    return grid.allowed


def _limits(grid: Grid) -> tuple[float, float]:
    """The allowed range, or the part of it that is about as large as the lesson's own numbers."""
    allowed = _allowed(grid)
    if allowed.high - allowed.low <= _NARROW:
        return allowed.low, allowed.high
    most = 2 * float(np.abs(np.array(grid.values, float)).mean()) or 2
    return max(allowed.low, -most), min(allowed.high, most)


def _spread(grid: Grid, rng: Generator, largest: int = 0) -> Array:
    """Numbers of both signs. Each cell in turn gets the largest."""
    numbers, at = rng.uniform(*_limits(grid), len(grid.places)), largest % len(grid.places)
    return np.roll(numbers, at - int(numbers.argmax()))


def _coarse(grid: Grid, rng: Generator) -> Array:
    """A few small whole numbers, which give exact zeros and ties."""
    allowed = _allowed(grid)
    if allowed.high - allowed.low <= 1:
        return rng.choice(np.linspace(allowed.low, allowed.high, 3), len(grid.places))
    start = -1 if allowed.low < 0 else allowed.low
    return start + rng.integers(0, rng.integers(2, 5), len(grid.places))


def _small(grid: Grid, rng: Generator) -> Array:
    """Small numbers, which give results between −1 and 1."""
    return _spread(grid, rng) / 10.0 ** rng.integers(0, 2 if _is_whole(grid) else 5)


def _large(grid: Grid, rng: Generator) -> Array:
    return _spread(grid, rng) * (1 if _limits(grid)[1] == _allowed(grid).high else 30)


def _one_sign(grid: Grid, rng: Generator) -> Array:
    sign = rng.choice([-1, 1]) if _allowed(grid).low < 0 else 1
    return np.asarray(sign * np.abs(_spread(grid, rng)))


def _mixed(grid: Grid, rng: Generator) -> Array:
    samplers: list[Sampler] = [_spread, _coarse, _small, _one_sign]
    numbers = samplers[rng.integers(len(samplers))](grid, rng)
    return numbers if rng.random() > 0.2 else np.zeros_like(numbers)


def _ramp(grid: Grid, rng: Generator, down: int, across: int) -> Array:
    """Positive numbers that rise towards one corner, so that this corner of each window wins."""
    heights = np.array(grid.places) @ [1.37 * down, across] + rng.uniform(0, 0.2, len(grid.places))
    share = (heights - heights.min() + 0.3) / (np.ptp(heights) + 0.4)
    return np.asarray(share * _limits(grid)[1])


def _filled(grid: Grid, rng: Generator, whole: Grid, number: int) -> Array:
    return np.full(len(grid.places), number) if grid is whole else _spread(grid, rng)


def _turning_points(scheme: Scheme) -> Iterator[Sampler]:
    """Whole numbers on either side of where a task such as MIN(255,Input!A1+100) may turn."""
    for task in scheme.tasks:
        tokens = tokenize(task.answer.formulas[0])
        if not any(token.kind == "call" and token.name in ("MIN", "MAX", "IF") for token in tokens):
            continue
        written = {0, *(int(token.text) for token in tokens if token.text.isdecimal())}
        near = {abs(a - b) + step for a, b, step in product(written, written, (-1, 0, 1))}
        for grid in scheme.reads[task.answer]:
            if grid.allowed and grid.allowed.whole:
                yield from (partial(_filled, whole=grid, number=each) for each in sorted(near))


def _is_whole(grid: Grid) -> bool:
    """Whether only whole numbers are tried. The rules for boxes hold for any edges."""
    return _allowed(grid).whole and grid.order != "boxes"


def _made_valid(grid: Grid, numbers: Array) -> tuple[float, ...]:
    numbers = np.clip(numbers, _allowed(grid).low, _allowed(grid).high).astype(float)
    if _is_whole(grid):
        numbers = numbers.round()
    if grid.order == "falling":
        numbers = np.sort(numbers)[::-1]
    if grid.order == "boxes":
        numbers = np.sort(numbers.reshape(-1, 2, 2), axis=1)
        numbers[:, 1] += numbers[:, 1] == numbers[:, 0]
    return tuple((numbers.ravel() + 0.0).tolist())


def is_valid(grid: Grid, numbers: tuple[float, ...]) -> bool:
    """Whether the lesson allows these numbers in this given."""
    return _made_valid(grid, np.array(numbers)) == numbers


def fresh_numbers(scheme: Scheme) -> list[Givens]:
    """About sixty sets of givens, the same for every pupil and in every run."""
    samplers: list[Sampler] = [
        *(partial(_spread, largest=at) for at in range(12)),
        *(partial(_ramp, down=down, across=across) for down, across in product((1, -1), repeat=2)),
        *[_one_sign] * 6,
        *[_coarse] * 12,
        *[_small] * 12,
        *[_large] * 2,
        *[_mixed] * 8,
        *_turning_points(scheme),
    ]
    rng, givens = np.random.default_rng(0), [grid for grid in scheme.reads if grid.allowed]
    return [
        tuple((each, _made_valid(each, sample(each, rng))) for each in givens)
        for sample in samplers
    ]
