"""sheetcnn lesson"""

from typing import Any

import click

import sheetcnn
from sheetcnn.cli.shared import (
    class_options,
    force_option,
    given,
    note,
    palette_option,
    picture_options,
    progress_line,
)


@click.command("lesson")
@click.argument("name", default="relu-pool", metavar="[NAME|FILE]")
@click.option(
    "-o", "--output", metavar="DIR", help="The pack's folder.  [default: the lesson's name]"
)
@class_options
@click.option(
    "--group-size",
    type=int,
    metavar="N",
    help="Partners who share numbers, a workbook and a mark.  [default: 1]",
)
@click.option(
    "--format",
    type=click.Choice(["ods", "xlsx"], case_sensitive=False),
    help="ods for LibreOffice Calc, xlsx for Excel.  [default: ods]",
)
@click.option(
    "--separator",
    type=click.Choice([",", ";"]),
    help="Between the arguments of printed Excel formulas.  [default: ,]",
)
@click.option(
    "--minutes", type=int, metavar="30|40|60", help="How long the lesson is.  [default: 40]"
)
@click.option("--without-laptops", is_flag=True, help="Do the whole lesson on paper.")
@click.option("--picture", metavar="PICTURE", help="Your own picture instead of the lesson's.")
@picture_options
@palette_option
@force_option
def command(name: str, output: str | None, **options: Any) -> None:
    """Make everything for one lesson: workbooks, worksheets and the key.

    The lesson is relu-pool unless another is named; `sheetcnn list lessons` names them all.

    \b
    Example:
      sheetcnn lesson convolution --copies 20 --group-size 2 -o monday
    """
    with progress_line("Making the pack") as progress:
        made = sheetcnn.lesson(name, output, progress=progress, **given(options))
    if made.class_summary:
        click.echo(made.class_summary)
    note(*made.notes)
    click.echo(f"Wrote {len(made.files)} files in {made.folder}")
    if not options["without_laptops"]:
        click.echo(f"  Hand out  {made.folder / 'pupils'}")
    for path in made.files:
        if path.match("pupils/*.pdf"):
            click.echo(f"  Print     {path}")
    click.echo(f"  Project   {made.folder / 'teacher' / 'board.pdf'}")
    click.echo(f"  Read      {made.folder / 'teacher' / 'answer-key.pdf'}")
