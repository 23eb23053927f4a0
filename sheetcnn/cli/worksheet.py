"""sheetcnn worksheet"""

from typing import Any

import click

import sheetcnn
from sheetcnn.cli.shared import class_options, force_option, given, note, scene_options, wrote


@click.command("worksheet")
@click.argument("picture", required=False)
@click.option(
    "-o",
    "--output",
    default="worksheet.pdf",
    show_default=True,
    metavar="FILE.pdf",
    help="Its key is written beside it.",
)
@class_options
@scene_options
@force_option
def command(picture: str | None, output: str, **options: Any) -> None:
    """Make practice on paper alone, with its key.

    A picture gets 10 greys, for mental arithmetic, unless --levels or --network says otherwise.

    \b
    Example:
      sheetcnn worksheet banana --kernel sobel-x --copies 30 -o banana.pdf
    """
    made = sheetcnn.worksheet(picture, output, **given(options))
    if made.class_summary:
        click.echo(made.class_summary)
    note(*made.notes)
    wrote(made.files)
