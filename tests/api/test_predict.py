"""A verdict on one digit, however it was photographed, and on nothing else."""

import numpy as np
import pytest
from click.testing import CliRunner
from openpyxl import load_workbook
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import sheetcnn
from sheetcnn.cli import cli
from sheetcnn.drawings.digits import bold_digit
from sheetcnn.errors import SheetcnnError


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(digit, seed=0):
    """Black on white, 160 pixels high, with no margin."""
    bold = bold_digit(digit, np.random.default_rng(seed))
    large = bold.resize((bold.width * 160 // bold.height, 160), Image.BICUBIC)
    return large.point(lambda grey: 40 if grey > 150 else 255)


def page(*placed, size=(700, 560)):
    paper = Image.new("L", size, 255)
    for image, place in placed:
        paper.paste(image, place, image.point(lambda grey: 255 * (grey < 255)))
    return paper


def photograph(image, name="photo.jpg"):
    light = np.linspace(0.7, 0.95, image.width)
    noise = np.random.default_rng(0).normal(0, 3, image.size[::-1])
    Image.fromarray((image * light + noise).clip(0, 255).astype(np.uint8)).save(name)
    return name


def label(picture, **options):
    return sheetcnn.predict(picture, **{"network": "lenet5", **options})[0].label


@pytest.mark.parametrize("digit", range(10))
def test_one_digit_is_read_whole_broken_or_closely_cropped(digit):
    whole = page((written(digit), (250, 200)))
    broken = whole.copy()
    ImageDraw.Draw(broken).line([(0, 250), (700, 250)], 255, 8)
    ruled = Image.new("L", whole.size, 255)
    for row in range(20, 560, 60):
        ImageDraw.Draw(ruled).line([(0, row), (700, row)], 205, 2)
    ruled.paste(whole, mask=whole.point(lambda grey: 255 * (grey < 255)))
    for image in (whole, broken, ruled, ImageOps.expand(written(digit), 6, 255)):
        assert label(photograph(image)) == str(digit)


def test_a_five_with_a_loose_bar_and_a_speck():
    five = written(5)
    ImageDraw.Draw(five).rectangle([0, 0, five.width, 34], 255)
    bar, speck = Image.new("L", (80, 16), 40), Image.new("L", (6, 6), 40)
    assert label(photograph(page((five, (250, 200)), (bar, (290, 195)), (speck, (80, 60))))) == "5"


def row(digits, gap):
    placed, left = [], 60
    for digit in digits:
        placed.append((image := written(digit), (left, 200)))
        left += image.width + gap
    return page(*placed, size=(left + 200, 560))


def shaded_ball():
    rows, columns = np.indices((300, 400))
    inside = np.hypot(rows - 150, columns - 200) < 90
    shade = 220 - np.hypot(rows - 110, columns - 160)
    return Image.fromarray(np.where(inside, shade, 245).astype(np.uint8))


def fur():
    noise = np.random.default_rng(0).integers(0, 256, (30, 40), np.uint8)
    return Image.fromarray(noise).resize((400, 300), Image.BICUBIC).filter(ImageFilter.SMOOTH)


@pytest.mark.parametrize(
    ("draw", "reason"),
    [
        (page, "No ink"),
        (lambda: row(range(10), 30), "more than one digit"),
        (lambda: row([4, 2], 20), "more than one digit"),
        (lambda: row([1, 1], 60), "more than one digit"),
        (lambda: row([3, 7], 300), "more than one digit"),
        (lambda: row([2, 0, 8], -4), "more than one digit"),
        (lambda: page((written(3), (200, 60)), (written(8), (200, 260))), "more than one digit"),
        (fur, "No ink|plain paper"),
        (shaded_ball, "No ink|plain paper"),
    ],
)
def test_a_ruined_picture_gets_no_verdict(draw, reason):
    with pytest.raises(SheetcnnError, match=f"No verdict. .*({reason})"):
        label(photograph(draw()))


def test_show_and_build_give_the_stages_but_no_verdict():
    name = photograph(row([4, 2], 20))
    preview = sheetcnn.show(name, network="digits")
    assert "Prediction" not in preview.text() and "more than one" in preview.advice
    assert "Prediction" in sheetcnn.show("seven", network="digits").text()
    for picture, expected in ((name, False), ("seven", True)):
        sheetcnn.build(picture, "a.xlsx", network="digits", force=True)
        overview = load_workbook("a.xlsx", read_only=True)["Overview"]
        assert any("Prediction" in cells for cells in overview.values) is expected
    with pytest.raises(SheetcnnError, match="no verdict to learn from"):
        sheetcnn.build(name, network="digits", backward=True, label="4")
    assert label(name, crop="0,0,36,100") == "4"


def test_the_command_goes_on_with_the_other_pictures():
    Image.new("L", (28, 28)).save("black.png")
    result = CliRunner().invoke(cli, ["predict", "three", "black.png", "apple", "seven"])
    assert [line.split("\t")[:2] for line in result.stdout.splitlines()] == [
        ["three", "3"],
        ["seven", "7"],
    ]
    assert (result.stderr.count("No verdict"), result.exit_code) == (2, 1)


def save_grid(grid):
    np.savetxt("grid.csv", grid, "%.6f", ",")
    return "grid.csv"


@pytest.mark.parametrize(("picture", "network"), [("seven", "lenet5"), ("apple", "apple")])
@pytest.mark.parametrize("white", [1, 9])
def test_a_grid_of_small_numbers_is_not_divided_by_255_again(picture, network, white):
    usual = sheetcnn.show(picture, network=network).values
    grid = usual["Input"][0] * white / 255
    preview = sheetcnn.show(save_grid(grid), network=network)
    np.testing.assert_allclose(preview.values["Input"][0], grid, atol=1e-6)
    np.testing.assert_allclose(preview.values["Softmax"], usual["Softmax"], rtol=1e-3)
    assert f"{white} is white" in preview.notes[0]


def test_a_network_made_for_small_numbers_keeps_its_weights(tmp_path):
    (tmp_path / "own.toml").write_text(
        'format = 1\ninput = {size = 2}\nlayer = [{kind = "flatten"}, '
        '{kind = "dense", weights = [[1, 2, 3, 4]]}]'
    )
    assert sheetcnn.show(save_grid(np.eye(2)), network="own.toml").values["Dense"] == 5


def test_grids_that_a_digit_network_would_misread():
    seven = sheetcnn.show("seven", network="lenet5").values["Input"][0]
    for grid, reason in (
        (0 * seven, "No ink"),
        (255 - seven, "Add --invert"),
        (seven - 1, "greys"),
    ):
        with pytest.raises(SheetcnnError, match=reason):
            label(save_grid(grid))
    assert label(save_grid(255 - seven), invert=True) == "7"
    assert label(save_grid(seven.reshape(1, -1))) == "7"
    with pytest.raises(SheetcnnError, match="Leave out --invert"):
        label("seven", invert=True)


def test_a_given_divisor_holds_for_a_loaded_network_and_fewer_greys():
    network = sheetcnn.load_network("digits", pixel_divisor=18)
    assert sheetcnn.show("seven", network=network, levels=10).values["Scaled"].max() == 0.5


def test_mean_and_std_for_each_channel():
    values = sheetcnn.show(network="filters", divide_by=255, mean="0.1,0.2,0.3", std=0.5).values
    expected = (values["Input"] / 255 - np.reshape([0.1, 0.2, 0.3], (3, 1, 1))) / 0.5
    np.testing.assert_allclose(values["Scaled"], expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"std": 0}, "--std is 0"),
        ({"mean": "nan"}, "--mean is nan"),
        ({"mean": "dark"}, "--mean is dark"),
        ({"mean": [0.1, 0.2, 0.3]}, "has 3 numbers. Give one"),
        ({"network": None, "mean": 1}, "--mean is for --network"),
    ],
)
def test_a_scaling_that_cannot_be_used_is_named(options, message):
    with pytest.raises(SheetcnnError, match=message):
        sheetcnn.show(**{"network": "digits", **options})
