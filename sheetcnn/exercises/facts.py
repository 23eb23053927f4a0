"""What a lesson's text may quote from the solution: {Output.range}, {Pool.A1}, {Verdict.value}."""

import re
from functools import cached_property

import numpy as np

from sheetcnn.arrays import Array, describe_shape
from sheetcnn.exercises.tasks import typed_formulas
from sheetcnn.exercises.words import PLACEHOLDER
from sheetcnn.paper.elements import number
from sheetcnn.spreadsheet.dialects import Dialect, address, area_name
from sheetcnn.spreadsheet.workbook import Block
from sheetcnn.toml_table import Table, is_number
from sheetcnn.topics.topic import Numbers, Topic

_PROPERTIES = (
    "range, first, last, sheet, shape, count, formula, value, end, max, min, sum, negatives, "
    "zeros, max_cell, min_cell, or a cell's address"
)


def as_shown(block: Block, value: float | str) -> str:
    """Rounded as the sheet shows it, so that the key and the screen agree."""
    if isinstance(value, str):
        return value
    places = block.style.decimals
    if block.style.notation == "percent":
        return f"{number(value * 100, places or 0)}%"
    return number(value, 4 if places is None else places)


def _addresses(block: Block) -> list[str]:
    return [address(*place) for place in block.cells.places()]


class Facts:
    def __init__(
        self, topic: Topic, numbers: Numbers, dialect: Dialect, names: dict[str, str]
    ) -> None:
        self.topic, self.numbers, self.dialect, self.names = topic, numbers, dialect, names
        self._changed: dict[str, Facts] = {}  # several items may make the same edits

    @cached_property
    def blocks(self) -> dict[str, Block]:
        return self.topic.blocks(self.numbers)

    def values(self, name: str) -> Array:
        values = self.blocks[name].values
        assert values is not None
        return values

    def changed(self, item: Table) -> "Facts":
        """After the edits in the item's `change` table: {"Rate" = 2, "Input.A1" = 0}."""
        if "change" not in item:
            return self
        from sheetcnn.reading.networks.typed_numbers import read_numbers

        changes, edited = item.table("change"), dict[str, Array]()
        for key, typed in changes.values.items():
            name, _, cell = key.partition(".")
            block = self.blocks.get(name)
            if not block or not block.allowed or (cell and cell not in _addresses(block)):
                editable = ", ".join(name for name, each in self.blocks.items() if each.allowed)
                raise changes.error(key, f"is not an editable block or cell. Use {editable}.")
            values = np.array((self.numbers | edited).get(name, self.values(name)), dtype=float)
            new = np.array(changes.number(key)) if is_number(typed) else read_numbers(changes, key)
            if new.size not in (1, 1 if cell else values.size):
                raise changes.error(key, f"has {new.size} numbers. Give one, or one for each cell.")
            values.flat[[_addresses(block).index(cell)] if cell else slice(None)] = new.ravel()
            edited[name] = values
        if all((new.ravel() == self.values(name).ravel()).all() for name, new in edited.items()):
            return self
        facts = Facts(self.topic, self.numbers | edited, self.dialect, self.names)
        return self._changed.setdefault(repr(changes.values), facts)

    def quoted(self, text: str, table: Table, key: str) -> list[str]:
        """The value of each placeholder in the text, which is the table's `key`."""
        values = []
        for placeholder in PLACEHOLDER.findall(text):
            name, _, what = placeholder.rpartition(".")
            if placeholder in self.names:
                values.append(self.names[placeholder])
            elif name not in self.blocks:
                known = ", ".join([*self.names, *(f"{each}.…" for each in self.blocks)])
                raise table.error(key, f"has {{{placeholder}}}, which is unknown. Use {known}.")
            elif (value := self._property(name, what)) is None:
                raise table.error(key, f"has {{{placeholder}}}. After {name}, use {_PROPERTIES}.")
            else:
                values.append(value)
        return values

    def fill(self, text: str, table: Table, key: str) -> str:
        values = iter(self.quoted(text, table, key))
        return PLACEHOLDER.sub(lambda _: next(values), text)

    def _property(self, name: str, what: str) -> str | None:
        block, values = self.blocks[name], self.values(name)
        bounds, flat = block.cells.bounds, values.ravel().tolist()
        if re.fullmatch(r"[A-Z]+\d+", what):
            cells = dict(zip(_addresses(block), flat, strict=True))
            return as_shown(block, cells[what]) if what in cells else None
        if what == "formula" and block.formula:
            return f"`{next(iter(typed_formulas(block, self.dialect).values()))}`"
        plain = {
            "range": area_name(*bounds),
            "first": address(*bounds[:2]),
            "last": address(*bounds[2:]),
            "sheet": block.cells.sheet,
            "shape": describe_shape(
                values.shape[1:] if values.ndim == 4 and len(values) == 1 else values.shape
            ),
            "count": f"{values.size:,}",
            "value": as_shown(block, flat[0]),
            "end": as_shown(block, flat[-1]),
        }
        if what in plain or values.dtype.kind not in "if":
            return plain.get(what)
        if what in ("max_cell", "min_cell"):
            extreme = values.max() if what == "max_cell" else values.min()
            tied = [
                cell
                for cell, value in zip(_addresses(block), flat, strict=True)
                if value == extreme
            ]
            return " / ".join(tied[:4]) + " / …" * (len(tied) > 4)
        if what in ("max", "min", "sum"):
            return as_shown(block, getattr(values, what)().item())
        counted = {"negatives": values < 0, "zeros": values == 0}
        return f"{counted[what].sum():,}" if what in counted else None
