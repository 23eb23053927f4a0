"""Make the detector's weights, in templates/networks, and its sample, samples/shapes.png."""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from sheetcnn.files import writing
from sheetcnn.reading.networks.loading import load_network
from sheetcnn.reading.networks.saving import write_weights
from sheetcnn.reference.training import fit, round_weights
from sheetcnn.topics.detection.scenes import draw_objects, draw_scenes
from sheetcnn.topics.detection.training import detection_loss, precision_and_recall, targets_for

ROOT = Path(__file__).parent.parent
SCENES, EPOCHS, RATE, DECIMALS = 40_000, 16, 0.008, 4
TRAINING_SEED, TUNING_SEED, TEST_SEED = 1, 2, 3


def train() -> None:
    started = time.process_time()
    network = replace(load_network("detector"), weights={})
    scenes, shape = draw_scenes(SCENES, TRAINING_SEED), network.shapes()[-1]
    pixels = np.stack([scene.pixels for scene in scenes])
    targets = np.stack([targets_for(scene, shape) for scene in scenes])
    tuning = draw_scenes(200, TUNING_SEED)
    network, _ = fit(
        network,
        lambda _: (pixels, targets),
        epochs=EPOCHS,
        rate=RATE,
        loss=detection_loss,
        progress=lambda epoch: print(
            f"Epoch {epoch.number}: loss {epoch.loss:.2f}, precision and recall",
            *(f"{share:.3f}" for share in precision_and_recall(epoch.network, tuning)),
            f"after {time.process_time() - started:.0f} CPU seconds",
            flush=True,
        ),
    )
    with writing(ROOT / "templates" / "networks" / "detector.npz", force=True) as stream:
        write_weights(round_weights(network, DECIMALS).weights, stream)


def draw_sample() -> None:
    edges = np.array([[1, 1, 12, 12], [17, 5, 26, 14], [9, 16, 20, 26]])
    scene = draw_objects(edges, np.arange(3), np.array([20, 0, 70]))
    Image.fromarray(scene.pixels[0]).save(ROOT / "samples" / "shapes.png", optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--score", action="store_true", help="only score the shipped weights")
    if not parser.parse_args().score:
        draw_sample()
        train()
    scenes = draw_scenes(500, TEST_SEED)
    precision, recall = precision_and_recall(load_network("detector"), scenes)
    objects = sum(len(scene.edges) for scene in scenes)
    print(f"Precision {precision:.3f}, recall {recall:.3f}: 500 unseen scenes, {objects} objects")


if __name__ == "__main__":
    main()
