"""An item of a lesson file. Each kind is a dataclass, and its fields are the keys that it takes."""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    TypeVar,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

from sheetcnn import layers
from sheetcnn.arrays import Array
from sheetcnn.exercises.base import Context, Exercise
from sheetcnn.exercises.facts import Change, Text
from sheetcnn.reading.networks.typed_numbers import read_numbers
from sheetcnn.toml_table import Table, is_whole

Record = TypeVar("Record")
LARGEST = 1_000_000  # of the numbers that an item prints


def read_printable(table: Table, key: str) -> Array:
    numbers = read_numbers(table, key)
    if abs(numbers).max() > LARGEST:
        raise table.wrong(key, f"numbers from -{LARGEST:,} to {LARGEST:,}")
    return numbers


TypedNumbers = Annotated[Array, read_printable]
# A teacher may reword any `Text` or `PlainText`, but no `Code`.
PlainText = Annotated[str, Table.text]  # words without placeholders, such as a title
Code = Annotated[Text, lambda table, key: Text(table.text(key), table, key)]  # a formula or an id


def between(low: int, high: int) -> Callable[[Table, str], int]:
    """For a field such as `Annotated[int, between(1, 20)]`."""
    return lambda table, key: table.whole(key, low=low, high=high)


Priority = Annotated[int, between(1, 3)]  # 1 is in every lesson, 2 from 40 minutes, 3 in an hour
Laptops = Literal["with", "without", "either"]
Board = Literal["also", "never", "only"]
LayerKind = Annotated[str, lambda table, key: table.choice(key, list(layers.kinds()))]


def _read_change(table: Table, key: str) -> Change:
    edits = table.table(key)
    return Change({Text(name, edits, name): read_numbers(edits, name) for name in edits.values})


Changes = Annotated[Change, _read_change]


def _read_blanks(table: Table, key: str) -> tuple[int, ...]:
    listed = table.get(key)
    if not (isinstance(listed, list) and listed and all(map(is_whole, listed))):
        raise table.wrong(key, "a list of the blanks' numbers, such as [1, 3]")
    return tuple(listed)


def _read_follows(table: Table, key: str) -> dict[int, str]:
    formulas = table.table(key)
    if not all(map(str.isdecimal, formulas.values)):
        raise table.wrong(key, 'a sum for each blank, by its number, such as { 3 = "{1}+{2}" }')
    return {int(number): formulas.text(number) for number in formulas.values}


@dataclass(frozen=True)
class Marking:
    """How an item stands on the sheet Answers. Its blanks are numbered from 1, as they are read."""

    marks: Annotated[int, between(1, 10)] = 1
    prompt: Text = Text()  # in place of the start of the item's text
    hint: Text = Text()  # the next step after a wrong answer
    boxes: Annotated[tuple[int, ...], _read_blanks] = ()  # only these blanks are entered
    options: tuple[Text, ...] = ()  # for blanks whose answer starts with one of these
    follows: Annotated[dict[int, str], _read_follows] = field(default_factory=dict)
    within: float = 0  # how far off a number may be, besides rounding
    about: Literal["page", "workbook"] | None = None  # whose numbers it is judged on


def _read_marking(table: Table, key: str) -> Marking | None:
    if isinstance(table.get(key), bool):
        return Marking() if table.get(key) else None
    return read_record(Marking, table.table(key))


def _read_key(kind: Any, table: Table, key: str) -> Any:
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):  # it may be left out
        return _read_key(next(each for each in inner if each is not NoneType), table, key)
    if origin is Annotated:
        return inner[1](table, key)
    if origin is Literal:
        return table.choice(key, inner)
    if origin is tuple and inner[0] is Text:
        return tuple(Text(text, table, key) for text in table.texts(key))
    if origin is tuple and is_dataclass(inner[0]):
        return tuple(read_record(inner[0], each) for each in table.tables(key))  # type: ignore[arg-type]
    if origin is tuple:
        return table.texts(key)
    if origin is dict:
        pairs = table.table(key)
        return {
            Text(name, table, key): Text(pairs.text(name), pairs, name) for name in pairs.values
        }
    if kind is Text:
        return Text(table.text(key), table, key)
    if kind is float:
        return table.number(key, low=-LARGEST, high=LARGEST)
    if kind is int:
        return table.whole(key, low=-LARGEST, high=LARGEST)
    if kind is bool:
        return table.flag(key)
    if kind is str:
        return table.text(key)
    raise TypeError(f"The field {key} cannot be read as {kind}. Use Annotated[its type, a reader].")


@cache
def _field_types(record: type) -> dict[str, Any]:
    return get_type_hints(record, include_extras=True)


def read_record(record: type[Record], table: Table, /, **given: object) -> Record:
    """A dataclass from a table. A field without a default is required, and `from_` is `from`."""
    types = _field_types(record)  # type: ignore[arg-type]
    for each in fields(record):  # type: ignore[arg-type]
        key = each.name.removesuffix("_")
        is_required = each.default is MISSING and each.default_factory is MISSING
        if each.name not in given and (key in table or is_required):
            given[each.name] = _read_key(types[each.name], table, key)
    return record(**given)


@dataclass_transform(frozen_default=True, kw_only_default=True, eq_default=False)
class _Fields:
    def __init_subclass__(cls) -> None:
        dataclass(cls, frozen=True, kw_only=True, eq=False)


class Item(_Fields):
    """A subclass gives its `kind` in its class line, and may check its fields in __post_init__."""

    kinds: ClassVar[dict[str, type["Item"]]] = {}

    table: Table  # only so that a message can name the item's keys
    text: Text
    title: PlainText = ""  # on the board, and for a task on Check
    only_with: LayerKind = ""  # without such a layer, the item is left out
    priority: Priority = 1
    laptops: Laptops = "either"
    board: Board = "also"
    slide: Text = Text()  # on the board, in place of `text`
    marking: Annotated[Marking | None, _read_marking] = Marking()  # None leaves it on paper

    def __init_subclass__(cls, kind: str = "") -> None:
        super().__init_subclass__()
        if kind in Item.kinds:
            raise TypeError(f"Two kinds of item are called {kind}.")
        if kind:
            Item.kinds[kind] = cls

    def make(self, context: Context) -> Exercise | None:
        """One pupil's exercise, or None if it does not suit the lesson's workbook."""
        raise NotImplementedError
