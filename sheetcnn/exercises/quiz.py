"""Items made of words: notes, open questions and the self-test."""

import re
from string import ascii_uppercase

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.exercises.base import Context, Exercise, draw_until
from sheetcnn.exercises.counting import output_side
from sheetcnn.exercises.maps import apply_step
from sheetcnn.paper import elements as e
from sheetcnn.toml_table import Table


def text(item: Table, context: Context) -> Exercise:
    return Exercise(context.text(item), numbered=False)


def model_answer(item: Table, context: Context) -> tuple[str, str]:
    """The item's answer after its `change`, and the numbers in it."""
    facts, answer = context.facts.changed(item), item.text("answer")
    return facts.fill(answer, item, "answer"), ", ".join(facts.quoted(answer, item, "answer"))


def question(item: Table, context: Context) -> Exercise:
    answer, short = model_answer(item, context)
    count = item.whole("lines", 2, low=1, high=20)
    return Exercise(context.text(item), [e.lines(count, answer)], short)


def _max_pool_choice(
    item: Table, context: Context
) -> tuple[dict[str, str], float, dict[str, float]]:
    def mistakes(block: Array) -> dict[str, float]:
        average = apply_step("average", block).item()
        return {"sum": block.sum(), "average": average, "size": np.abs(block).max()}

    block = draw_until(
        item,
        lambda: context.rng.permutation([*context.rng.choice(range(1, 9), 3, False), -9]).reshape(
            2, 2
        ),
        lambda block: block.sum() % 4 == 0 and len({block.max(), *mistakes(block).values()}) == 4,
    )
    listed = ", ".join(map(e.number, block.flat))
    return {"numbers": listed}, apply_step("max", block).item(), mistakes(block)


def _size_choice(item: Table, context: Context) -> tuple[dict[str, str], float, dict[str, float]]:
    side = 2 * int(context.rng.integers(5, 16)) + 1
    right = output_side(side, 3, 2, 2)
    mistakes: dict[str, float] = {
        "plus_one": right - 1,
        "stride": output_side(side, 3, 2, 1),
        "padding": output_side(side, 3, 0, 2),
    }
    return {"n": str(side), "k": "3", "p": "2", "s": "2"}, right, mistakes


def choice(item: Table, context: Context) -> Exercise:
    """Typed options, or with `ask`, computed ones whose wrong answers come from real mistakes."""
    prompt = item.text("text")
    if "ask" in item:
        ask = {"max-pool": _max_pool_choice, "output-size": _size_choice}
        names, value, mistakes = ask[item.choice("ask", list(ask))](item, context)
        for name, filled in names.items():
            prompt = prompt.replace(f"{{{name}}}", filled)
        options = [e.number(each) for each in (value, *mistakes.values())]
        reasons = [
            context.words(f"wrong_{why}", value=e.number(each)) for why, each in mistakes.items()
        ]
        working = context.words("wrong_options", reasons="; ".join(reasons))
    else:
        options = list(dict.fromkeys([context.text(item, "right"), *context.texts(item, "wrong")]))
        working = context.text(item, "why", "")
    if not 2 <= len(options) <= 8:
        raise item.wrong("wrong", "a list of one to seven wrong options")
    order = context.rng.permutation(len(options)).tolist()
    entries = [
        (e.Answer("×" * (position == 0)), f"*{letter}*  {options[position]}")
        for letter, position in zip(ascii_uppercase, order, strict=False)
    ]
    longest = max(map(len, options))
    columns = 1 if context.on_board or longest > 42 else 2 if longest > 14 else 4
    prompt = context.facts.fill(prompt, item, "text")
    return Exercise(prompt, [e.marked(entries, columns)], ascii_uppercase[order.index(0)], working)


def order(item: Table, context: Context) -> Exercise:
    steps = context.texts(item, "steps")
    if len(steps) < 2:
        raise item.wrong("steps", "a list of two or more steps, in the right order")
    shuffled = context.shuffled(len(steps))
    entries = [(e.Answer(str(position + 1)), steps[position]) for position in shuffled]
    width = sum(len(step) + 8 for step in steps)
    columns = (
        1
        if context.on_board
        else len(steps)
        if width < 100
        else 2
        if max(map(len, steps)) < 45
        else 1
    )
    short = " ".join(str(position + 1) for position in shuffled)
    return Exercise(context.text(item), [e.marked(entries, columns)], short)


def true_false(item: Table, context: Context) -> Exercise:
    statements = [
        (context.words(truth), statement)
        for truth in ("true", "false")
        for statement in context.texts(item, truth, ())
    ]
    if not statements:
        raise item.wrong("true", "a list of true statements")
    statements = [statements[position] for position in context.shuffled(len(statements))]
    entries = [(e.Answer(mark), statement) for mark, statement in statements]
    short = " ".join(mark for mark, _ in statements)
    return Exercise(context.text(item), [e.marked(entries)], short, context.text(item, "why", ""))


def gap(item: Table, context: Context) -> Exercise:
    parts = re.split(r"\[([^\]]+)\]", context.text(item, "sentence"))
    if len(parts) == 1:
        raise item.wrong("sentence", "text with each missing word in [square brackets]")
    body = [e.gaps(parts)]
    if decoys := context.texts(item, "other_words", ()):
        bank = ", ".join(sorted({*parts[1::2], *decoys}, key=str.casefold))
        body.append(e.paragraph(context.words("word_bank", words=bank)))
    return Exercise(context.text(item), body, ", ".join(parts[1::2]))
