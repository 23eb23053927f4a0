"""Train a network on a folder of pictures, and save it."""

from dataclasses import dataclass, replace
from math import prod, sqrt
from pathlib import Path

import numpy as np
from numpy.random import Generator, default_rng

from sheetcnn.arrays import Array
from sheetcnn.errors import SheetcnnError
from sheetcnn.files import check_free, writing
from sheetcnn.network.checks import check_network, weight_shapes
from sheetcnn.network.layer import Weighted
from sheetcnn.network.model import Network
from sheetcnn.network.preparation import Preparation
from sheetcnn.preview.loss_plot import loss_plot
from sheetcnn.reading.networks.loading import load_network
from sheetcnn.reading.networks.saving import save_network, saved_paths
from sheetcnn.reading.pictures.folders import (
    Listing,
    Pictures,
    Skipped,
    check_count,
    list_pictures,
    read_pictures,
    suited,
)
from sheetcnn.reference.augment import distort
from sheetcnn.reference.training import BATCH, Epoch, Progress, accuracy, fit, round_weights
from sheetcnn.words import words

__all__ = ["EPOCHS", "Epoch", "TrainingResult", "train"]

EPOCHS = 30
HELD_OUT = 5  # one picture in this many of each label is kept for the test
MIN_EPOCH = 16 * BATCH  # a smaller set is shown several times an epoch, distorted afresh
GENTLE = 0.4  # the strength of distortion for pictures other than handwriting
DECIMALS = 6


@dataclass(frozen=True, eq=False)
class TrainingResult:
    network: Network
    accuracy: float  # from 0 to 1, on the held-out pictures
    trained_on: int
    held_out: int
    losses: list[float]  # one for each epoch
    skipped: Skipped
    files: list[Path]  # the .toml, the .npz and the loss plot
    notes: tuple[str, ...]  # what was chosen for the network that it started from

    @property
    def labels(self) -> tuple[str, ...]:
        return self.network.labels

    @property
    def prepared_as(self) -> str:
        preparation = self.network.preparation
        return "digits" if preparation.digit else "pen drawings" if preparation.ink else "photos"


def train(
    folder: str | Path,
    network: str | Path | Network = "digits",
    output: str | Path = "mine.toml",
    *,
    epochs: int = EPOCHS,
    seed: int = 0,
    freeze: bool = False,
    force: bool = False,
    progress: Progress | None = None,
) -> TrainingResult:
    """Learn from one subfolder of pictures per label, starting from the network's own weights.

    The last dense layer starts afresh, sized for the labels. With `freeze`, only it learns.
    """
    for option, value, least in (("--epochs", epochs, 1), ("--seed", seed, 0)):
        if value < least:
            raise SheetcnnError(f"{option} is {value}. Use {least} or more.")
    path, weights_path = saved_paths(output)
    plot_path = path.with_name(f"{path.stem}-loss.png")
    for planned in (path, weights_path, plot_path):
        check_free(planned, force)
    start = network if isinstance(network, Network) else load_network(network)
    listing = list_pictures(Path(folder))
    start = check_network(_for_labels(start, tuple(listing.files), freeze), str(folder))
    check_count(listing, prod(start.input_shape))
    start = replace(start, preparation=suited(start.preparation, listing.files))
    learnt, held = _split(listing, start.preparation, default_rng(seed))

    pixels = learnt.pixels
    targets = np.eye(len(start.labels), dtype=np.float32)[learnt.classes]
    if start.shapes()[-1] == (1,):
        targets = targets[:, 1:]
    shown = np.tile(np.arange(len(pixels)), -(-MIN_EPOCH // len(pixels)))
    strength = 1 if start.preparation.digit else GENTLE
    trained, losses = fit(
        start,
        lambda rng: (distort(pixels[shown], rng, strength), targets[shown]),
        epochs=epochs,
        seed=seed,
        rate=_rate(start, freeze),
        frozen=start.weights if freeze else (),
        progress=progress,
    )

    trained = replace(
        trained,
        name=path.stem,
        description=f"{start.name}, trained on {len(pixels):,} pictures with seed {seed}",
        weights={**round_weights(trained, DECIMALS).weights, **(start.weights if freeze else {})},
        default_input=held.pixels[0].astype(np.float64),
        notes=(),
    )
    score = accuracy(trained, held.pixels.astype(np.float64), held.classes)
    count = len(held.pixels)
    title = words("sheets.loss_plot.title", score=score, count=count)
    with writing(plot_path, force) as stream:
        loss_plot(losses, title).save(stream, "PNG")
        written = [*save_network(trained, path, force), plot_path]
    skipped = listing.skipped + learnt.skipped + held.skipped
    return TrainingResult(trained, score, len(pixels), count, losses, skipped, written, start.notes)


def _for_labels(network: Network, labels: tuple[str, ...], freeze: bool) -> Network:
    """The network with an untrained last layer that has an output for each label."""
    if len(network.input_shape) != 3:
        raise SheetcnnError(
            f"The network {network.name} takes a vector, not pictures. Use another, such as digits."
        )
    count = 1 if network.is_yes_or_no and len(labels) == 2 else len(labels)
    ends_well = network.gives_probabilities and len(network.layers) > 1
    if not (ends_well and (scores := network.layers[-2].with_outputs(count))):
        raise SheetcnnError(
            f"The network {network.name} does not end in a dense layer and a softmax or sigmoid, "
            "so it cannot learn labels. Add them, or use another network, such as digits."
        )
    for layer in network.layers[:-2] if freeze else ():
        if isinstance(layer, Weighted) and layer.name not in network.weights:
            raise SheetcnnError(
                f"Layer {layer.name} of the network {network.name} has no weights to keep. "
                "Leave out --freeze."
            )
    height, width = network.input_shape[1:]
    return replace(
        network,
        layers=(*network.layers[:-2], scores, network.layers[-1]),
        weights={name: part for name, part in network.weights.items() if name != scores.name},
        labels=labels,
        preparation=replace(network.preparation, size=(width, height)),
    )


def _rate(network: Network, freeze: bool) -> float:
    """Adam moves every weight about equally far, so the fewer they are the larger the step."""
    counts = [prod(shape) for shape in weight_shapes(network).values()]
    return min(0.03, 0.5 / sqrt(counts[-1] if freeze else sum(counts)))


def _split(listing: Listing, preparation: Preparation, rng: Generator) -> tuple[Pictures, Pictures]:
    """The pictures to learn from, and those for the test."""
    read = read_pictures(listing.files, preparation, needs_two=True)
    if listing.held_out:
        return read, read_pictures(listing.held_out, preparation, needs_two=False)
    held = _hold_out(read.classes, rng)
    return (
        Pictures(read.pixels[~held], read.classes[~held], read.skipped),
        Pictures(read.pixels[held], read.classes[held], []),
    )


def _hold_out(classes: Array, rng: Generator) -> Array:
    """Which pictures are kept for the test: at least one of each label."""
    held = np.zeros(len(classes), dtype=bool)
    for number in np.unique(classes):
        members = rng.permutation(np.flatnonzero(classes == number))
        held[members[: max(1, len(members) // HELD_OUT)]] = True
    return held
