"""A picture of the loss falling, epoch by epoch."""

from collections.abc import Sequence
from math import ceil, floor, log10

from PIL import Image, ImageDraw, ImageFont

from sheetcnn.words import words

WIDTH, HEIGHT = 900, 560
LEFT, TOP, RIGHT, BOTTOM = 110, 80, 860, 470  # the edges of the axes
SMOOTH = 2  # drawn this much larger, then shrunk
INK, GRID, LINE = "#222222", "#dddddd", "#1f5fa8"


def loss_plot(losses: Sequence[float], title: str) -> Image.Image:
    image = Image.new("RGB", (WIDTH * SMOOTH, HEIGHT * SMOOTH), "white")
    draw = ImageDraw.Draw(image)
    highest = max(*losses, 1e-6)
    step = _tick_step(highest)
    ticks = ceil(highest / step)

    def place(epoch: float, loss: float) -> tuple[float, float]:
        x = LEFT + (RIGHT - LEFT) * epoch / len(losses)
        return x * SMOOTH, (BOTTOM - (BOTTOM - TOP) * loss / (ticks * step)) * SMOOTH

    for loss in (tick * step for tick in range(ticks + 1)):
        draw.line([place(0, loss), place(len(losses), loss)], GRID, SMOOTH)
        _write(draw, f"{loss:g}", LEFT - 10, place(0, loss)[1] / SMOOTH, "rm")
    for epoch in range(0, len(losses) + 1, max(1, int(_tick_step(len(losses))))):
        _write(draw, str(epoch), place(epoch, 0)[0] / SMOOTH, BOTTOM + 18)
    draw.line([place(0, ticks * step), place(0, 0), place(len(losses), 0)], INK, SMOOTH)
    points = [place(epoch, loss) for epoch, loss in enumerate(losses, 1)]
    draw.line(points, LINE, 3 * SMOOTH, joint="curve")
    draw.circle(points[-1], 5 * SMOOTH, LINE)
    _write(draw, title, WIDTH / 2, TOP / 2, size=24)
    _write(draw, words("sheets.loss_plot.epoch"), (LEFT + RIGHT) / 2, BOTTOM + 55)

    sideways = image.rotate(-90, expand=True)
    _write(
        ImageDraw.Draw(sideways), words("sheets.loss_plot.loss"), HEIGHT - (TOP + BOTTOM) / 2, 28
    )
    return sideways.rotate(90, expand=True).reduce(SMOOTH)


def _tick_step(highest: float) -> float:
    """1, 2 or 5 times a power of ten, giving at most eight steps."""
    power = 10.0 ** floor(log10(highest / 8))
    return next(n * power for n in (1, 2, 5, 10) if highest <= 8 * n * power)


def _write(
    draw: ImageDraw.ImageDraw, text: str, x: float, y: float, anchor: str = "mm", size: int = 18
) -> None:
    font = ImageFont.load_default(size * SMOOTH)
    draw.text((x * SMOOTH, y * SMOOTH), text, INK, font, anchor)
