"""Items about the pupil's workbook."""

import numpy as np

from sheetcnn.exercises.base import Context, Exercise, in_rows
from sheetcnn.exercises.facts import as_shown
from sheetcnn.exercises.quiz import model_answer
from sheetcnn.exercises.tasks import typed_formulas
from sheetcnn.paper import elements as e
from sheetcnn.spreadsheet.dialects import address, area_name, column_name, spell
from sheetcnn.spreadsheet.functions import MAX, MIN
from sheetcnn.spreadsheet.workbook import Block
from sheetcnn.toml_table import Table

_PAGE_MM = 168
_MOST_LISTED = 42  # boxes for a flattened map; a longer list stops short
_MOST_CELLS = 28 * 28


def _step(context: Context, key: str, **values: str) -> str:
    return context.words(f"{key}_{context.application}", **values)


def _stepwise(item: Table, context: Context, steps: list[list[e.Element]]) -> Exercise:
    """The item's `then` is the last step."""
    if then := context.text(item, "then", ""):
        steps = [*steps, [e.paragraph(then)]]
    return Exercise(context.text(item), [e.steps(steps)])


def task(item: Table, context: Context) -> Exercise:
    name = item.choice("block", [each.block for each in context.lesson.all_tasks])
    (the_task,) = (each for each in context.lesson.all_tasks if each.block == name)
    block, words = context.facts.blocks[name], context.words
    sheet, (top, left, bottom, right) = block.cells.sheet, block.cells.bounds
    steps = []
    if "copy_of" in item:
        source = item.choice(
            "copy_of", [each.cells.sheet for each in context.facts.blocks.values()]
        )
        steps.append([e.paragraph(_step(context, "copy_sheet", source=source, sheet=sheet))])
    elif the_task.new_sheet:
        steps.append([e.paragraph(_step(context, "add_sheet", sheet=sheet))])

    formulas = typed_formulas(block, context.facts.dialect)
    for place, typed in formulas.items():
        key = "find_formula" if the_task.discover else "type_formula"
        instruction = e.paragraph(words(key, sheet=sheet, cell=address(*place)))
        steps.append([instruction, e.formula(e.Answer(typed) if the_task.discover else typed)])
    if len(formulas) < block.cells.rows.size:
        ways = [_step(context, "fill_down")] * (bottom > top) + [_step(context, "fill_right")] * (
            right > left
        )
        how = ways[0] if len(ways) == 1 else words("then", first=ways[0], second=ways[1])
        steps.append(
            [e.paragraph(_step(context, "fill", range=area_name(*block.cells.bounds), how=how))]
        )
    return _stepwise(item, context, steps)


def colours(item: Table, context: Context) -> Exercise:
    sheets = list(dict.fromkeys(block.cells.sheet for block in context.facts.blocks.values()))
    source, sheet = item.choice("from", sheets), item.choice("to", sheets)
    steps = [
        _step(context, "copy_look", source=source),
        _step(context, "paste_look", sheet=sheet),
        context.words("unselect"),
    ]
    return _stepwise(item, context, [[e.paragraph(step)] for step in steps])


def brackets(item: Table, context: Context) -> Exercise:
    """A nested formula to type, and to work out from the inside."""
    low, high = sorted(context.rng.choice(range(3, 10), 2, replace=False).tolist())
    less, times = int(context.rng.integers(1, low)), int(context.rng.integers(2, 5))
    typed = "=" + spell(MAX(0, (MIN(high, low) - less) * times), context.facts.dialect)
    whole = (low - less) * times
    answers = [
        (context.words("brackets_inner"), str(low)),
        (context.words("brackets_whole"), str(whole)),
    ]
    working = f"MIN gives {low};  ({low} − {less}) × {times} = {whole};  MAX keeps {whole}."
    return Exercise(
        context.text(item), [e.formula(typed), e.blanks(answers)], f"{low}, {whole}", working
    )


def predict(item: Table, context: Context) -> Exercise:
    answer, short = model_answer(item, context)
    body = [e.lines(1, "", context.words("predict")), e.lines(1, answer, context.words("saw"))]
    return Exercise(context.text(item), body, short)


def read_off(item: Table, context: Context) -> Exercise:
    """Labelled boxes for numbers that the workbook gives."""
    asked = item.table("ask")
    if not asked.values:
        raise item.wrong("ask", 'a table of labels and answers, such as {"Largest" = "{Pool.max}"}')
    facts = context.facts.changed(item)
    pairs = [
        (facts.fill(label, item, "ask"), facts.fill(asked.text(label), asked, label))
        for label in asked.values
    ]
    working = facts.fill(item.text("why", ""), item, "why")
    return Exercise(
        context.text(item), [e.blanks(pairs)], ", ".join(answer for _, answer in pairs), working
    )


def _as_on_sheet(block: Block) -> tuple[list[list[str]], tuple[list[str], list[str]]]:
    """The block's numbers where the sheet has them, and the names of its rows and columns."""
    assert block.values is not None
    found = dict(zip(block.cells.places(), block.values.ravel().tolist(), strict=True))
    rows, columns = np.unique(block.cells.rows).tolist(), np.unique(block.cells.columns).tolist()
    texts = [[as_shown(block, found.get((row, column), "")) for column in columns] for row in rows]
    return texts, ([str(row + 1) for row in rows], [column_name(column) for column in columns])


def blocks(item: Table, context: Context) -> Exercise:
    """Blocks of the workbook side by side. `?Name` is left blank; other texts are signs."""
    facts, flat, rulers = context.facts.changed(item), item.flag("flat"), item.flag("rulers")
    worked, grey = item.whole("worked", 0, low=0), item.texts("grey", ())
    titles, show = item.table("titles"), item.texts("show")
    to_write = any(entry.startswith("?") for entry in show)  # then rows line up with the blanks'
    parts: list[e.Element | str] = []
    answers = []
    for entry in show:
        name, blank = entry.removeprefix("?"), entry.startswith("?")
        if name not in facts.blocks:
            if len(entry) > 2:
                raise item.error(
                    "show", f"has {entry}. Use a sign or one of {', '.join(facts.blocks)}."
                )
            parts.append(entry)
            continue
        if facts.values(name).size > _MOST_CELLS:
            raise item.error(
                "show", f"has {name}, which is too large for paper. Use a smaller --size."
            )
        texts, names = _as_on_sheet(facts.blocks[name])
        filler = "…" if facts.values(name).size > _MOST_LISTED else "–"
        listed = texts  # the key keeps the block's own rows, which are easier to mark
        if flat and blank:
            line = [text for row in texts for text in row]
            line = line if len(line) <= _MOST_LISTED else line[: _MOST_LISTED - 1]
            listed = [line[n : n + len(texts[0])] for n in range(0, len(line), len(texts[0]))]
            width = -(-len(line) // -(-len(line) // 14))
            line += [""] * (-len(line) % width)
            texts = [line[start : start + width] for start in range(0, len(line), width)]
        side = min(9 if blank or to_write else 6.5, _PAGE_MM / len(texts[0]))
        cells: list[list[e.Cell]] = [list(row) for row in texts]
        if blank:
            cells = [
                [cell if cell != e.Answer("") else filler for cell in row]
                for row in e.to_fill(texts, worked)
            ]
            listed = listed if len(listed[0]) > 1 else [[row[0] for row in listed]]
            answers.append(in_rows(filter(None, row) for row in listed))
            worked = 0
        greys = None
        if name in grey and not blank:
            values = facts.values(name).reshape(len(texts), -1)
            greys = (values - min(0, values.min())) / max(
                np.ptp([0, values.min(), values.max()]), 1e-9
            )
        shown_rulers = names if rulers and not (flat and blank) else None
        parts.append(
            e.grid(cells, titles.text(name, name), side=side, greys=greys, rulers=shown_rulers)
        )
    if not parts:
        raise item.wrong("show", 'a list of blocks and signs, such as ["Input", "→", "?Output"]')
    working = facts.fill(item.text("why", ""), item, "why")
    return Exercise(
        context.text(item), [e.row(*parts)], " | ".join(answers), working, bool(answers)
    )
