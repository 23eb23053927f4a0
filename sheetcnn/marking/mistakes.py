"""The mistakes that marking can name, and what is said of each to teacher and pupil."""

from typing import NamedTuple


class Wording(NamedTuple):
    label: str
    to_pupil: str  # never the answer; it may quote {cell} and {detail}
    teach: str


KINDS = {
    "no-sheet": Wording(
        "missing sheet",
        "add the sheet that the worksheet names.",
        "Show how to add and name a sheet. Ask whether time ran out, and hand out a catch-up "
        "workbook to those who are behind.",
    ),
    "empty": Wording(
        "not started",
        "there is nothing in {cell} yet.",
        "Write the first cell's formula together, saying the rule aloud. Ask whether time ran "
        "out, or the file was handed in before it was saved.",
    ),
    "misnamed": Wording(
        "misnamed sheet",
        "your work is on a sheet {detail}. Give it the name on the worksheet.",
        "Formulas find a sheet by its name. Show how to rename a tab, and that Check says which "
        "name it expects.",
    ),
    "misplaced": Wording(
        "not starting in A1",
        "your grid starts in {cell}. Leave no title or gap above or beside it.",
        "Later formulas count rows and columns from A1. Move a grid down one row, and let the "
        "class see what happens to the next sheet.",
    ),
    "typed": Wording(
        "typed or pasted numbers",
        "{cell} holds a fixed number, so it cannot follow a change in the input. Use a formula.",
        "Change one input on the projector: formulas follow and typed numbers do not. A network "
        "must work for inputs that it has never seen.",
    ),
    "text": Wording(
        "text, not a formula",
        "{cell} holds your formula as text. Start with =, and put nothing before it.",
        "A formula starts with =. Type one with and without it, and compare what the cells show.",
    ),
    "unfilled": Wording(
        "not filled far enough",
        "{cell} is still empty. Fill your formula over the whole range.",
        "Show how to select the whole range in the Name Box, then fill down and right. Work out "
        "the size of the result first.",
    ),
    "missing-dollar": Wording(
        "missing $",
        "from {cell} on, something moved as you filled that should have stayed put.",
        "Fill a formula with and without $, then click a far cell to see what it reads. A $ pins "
        "the row or column that follows it.",
    ),
    "extra-dollar": Wording(
        "extra $",
        "from {cell} on, a $ pins something that should move as you fill.",
        "Ask of each reference: should it move with the cell, or stay? Only those that stay "
        "take a $.",
    ),
    "source": Wording(
        "wrong source",
        "{cell} takes its numbers from the wrong place. Which step comes just before this one?",
        "Draw the steps as a chain: each reads the one before. Find a cell where skipping a step "
        "changes the result, since many look right by luck.",
    ),
    "left-out": Wording(
        "an input left out",
        "{cell} ignores some numbers that it needs. Which cells go into it?",
        "List everything that goes into one cell. Then change each in turn: the result must "
        "follow.",
    ),
    "function": Wording(
        "wrong function",
        "{cell} does the wrong thing with its numbers. Which function does what the rule says?",
        "Work one cell by hand with the right function and with the one that was chosen, and "
        "compare the results.",
    ),
    "window": Wording(
        "wrong window",
        "{cell} reads the wrong cells. Point to those that it should read, then compare.",
        "Outline on the board the cells that one result comes from, and match each part of the "
        "formula to that outline.",
    ),
    "stride": Wording(
        "wrong stride",
        "the first cell is right, but {cell} reads the wrong cells. How far should each step go?",
        "Slide a paper frame over the grid and count each jump. Filling moves a plain range by "
        "only one cell at a time.",
    ),
    "error": Wording(
        "error value",
        "{cell} gives an error. Check spelling, brackets, sheet names and the ranges' sizes.",
        "Read an error together: #NAME? is a misspelling, #REF! a sheet or cell that is not "
        "there, and #VALUE! often ranges whose sizes do not fit. Pair up the brackets.",
    ),
    "circular": Wording(
        "circular reference",
        "{cell} depends on itself. Which sheet or cell should it read?",
        "An address without a sheet's name means this sheet. Show how to click the other sheet "
        "while typing a formula.",
    ),
    "formula": Wording(
        "wrong formula",
        "{cell} gives a wrong result for some inputs. Work it out by hand, and compare.",
        "Work one cell by hand, then build its formula a piece at a time. Try it on other "
        "numbers, negative ones too.",
    ),
}


class Mistake(NamedTuple):
    kind: str
    cell: str = ""  # the first that shows it
    detail: str = ""

    def __str__(self) -> str:
        where = "" if not self.cell else " (at {})" if self.kind == "misplaced" else " at {}"
        return (
            KINDS[self.kind].label
            + where.format(self.cell)
            + f" ({self.detail})" * bool(self.detail)
        )

    @property
    def to_pupil(self) -> str:
        label, advice, _ = KINDS[self.kind]
        return f"{label[0].upper()}{label[1:]}: {advice.format(cell=self.cell, detail=self.detail)}"
