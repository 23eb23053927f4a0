"""The figures on backpropagation print numbers that can be checked by hand."""

from tests.helpers.topics import figure_texts


def test_the_gradient_goes_back_one_slope_at_a_time():
    frames = figure_texts("chain-figure")
    assert [sum("?" in text for text in frame) for frame in frames] == [8, 6, 4, 2, 0]
    # y = 0.5 × 3 × 2 misses 7 by −4, and −4 × 0.5 × 1 × 3 = −6.
    assert [text for text in frames[-1] if "×" in text] == ["× 3", "× 1", "× 0.5", "× (−4)"]
    assert frames[-1][frames[-1].index("∂L/∂k") - 1] == "−6"


def test_the_descent_starts_from_the_chains_gradient():
    texts, _ = figure_texts("descent-figure")
    assert "start: slope −6" in texts


def test_each_winner_takes_its_blocks_gradient():
    (texts,) = figure_texts("winners-figure")
    assert " ".join(texts).endswith("3 −1 5 7 3 0 0 0 0 0 −1 0 0 5 0 7 0 0 0 0")
