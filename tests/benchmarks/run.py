"""Whole-process timings, each beside its yardstick, as Markdown tables. Linux and macOS.

Usage: python -m tests.benchmarks.run [--picture FILE] [--baseline SCRIPT] [GROUP...]
"""

import argparse
import compileall
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from dataclasses import dataclass
from pathlib import Path
from statistics import median

PROJECT = Path(__file__).parents[2]
SHEETCNN = [sys.executable, "-m", "sheetcnn"]
NEW_PACK = "pack"


@dataclass
class Timing:
    seconds: float = float("inf")
    megabytes: float = 0
    total: float = 0  # of all rounds. A short job's best round is luckier than a long one's


def side_by_side(*commands, rounds=5):
    """The best of several rounds, taken in turn so that a busy machine slows all alike."""
    timings = [Timing() for _ in commands]
    for _ in range(rounds):
        for command, timing in zip(commands, timings, strict=True):
            shutil.rmtree(NEW_PACK, ignore_errors=True)  # making one again would be less work
            started = time.perf_counter()
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            _, status, usage = os.wait4(subprocess.Popen(list(map(str, command)), **quiet).pid, 0)
            assert status == 0, command
            seconds = time.perf_counter() - started
            timing.seconds, timing.total = min(timing.seconds, seconds), timing.total + seconds
            timing.megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return timings


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def head(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def shown(timing):
    return f"{timing.seconds:.2f} s, {timing.megabytes:.0f} MB"


def ours(*arguments):
    return [*SHEETCNN, *arguments, "--force"]


def plain(settings, size, ending):
    return [sys.executable, settings.baseline, settings.picture, size, f"b.{ending}"]


def yardstick(settings):
    """Y: what one plain workbook costs with the fastest library."""
    (timing,) = side_by_side(plain(settings, 226, "xlsx"), rounds=3)
    print(f"\nY is {timing.seconds:.2f} s.")
    return timing.seconds


def build(settings):
    head("Size", "Format", "sheetcnn", "Baseline", "Faster by")
    for size, rounds in {12: 9, 120: 3, 226: 3, 1000: 1}.items():
        for ending in ("xlsx", "ods"):
            command = ours("build", settings.picture, "--size", size, "-o", f"a.{ending}")
            if (size, ending) == (1000, "ods"):  # its baseline would take minutes
                row(size, ending, shown(side_by_side(command, rounds=rounds)[0]), "", "")
                continue
            mine, other = side_by_side(command, plain(settings, size, ending), rounds=rounds)
            row(size, ending, shown(mine), shown(other), f"{other.seconds / mine.seconds:.1f}×")


def lesson_solution(name, ending):
    program = (
        "import os; os.environ['OPENBLAS_NUM_THREADS'] = '1'; from pathlib import Path;"
        "import sheetcnn.cli; from sheetcnn.lessons.lesson import load_lesson;"
        "from sheetcnn.topics.topic import Choices;"
        "from sheetcnn.spreadsheet.write import save;"
        f"lesson = load_lesson({name!r}, Choices());"
        f"save(lesson.topic.workbook(lesson.standard), [Path('a.{ending}')], True)"
    )
    return [sys.executable, "-c", program]


def workbooks(settings):
    head("Workbook", "Format", "Time", "Of a default build", "File")
    for ending in ("ods", "xlsx"):
        cases = {
            name: ours("build", "--network", name, "-o", f"a.{ending}")
            for name in ("lenet5", "detector")
        }
        cases["things"] = ours(
            "build", settings.picture, "--network", "things", "-o", f"a.{ending}"
        )
        cases["digits --backward"] = ours(
            "build", "--network", "digits", "--backward", "--label", "7", "-o", f"a.{ending}"
        )
        for name in ("neuron", "gradient-descent", "backprop", "learn-kernels"):
            cases[f"{name} lesson"] = lesson_solution(name, ending)
        for name, command in cases.items():
            default, mine = side_by_side(ours("build", "-o", f"b.{ending}"), command)
            size = f"{Path(f'a.{ending}').stat().st_size / 1e6:.2f} MB"
            row(name, ending, shown(mine), f"{mine.seconds / default.seconds:.1f}×", size)


def packs(_):
    head("Pack", "1 pupil", "40 pupils", "400 pupils", "40 to 1", "400 to 40")
    for ending in ("ods", "xlsx"):
        one, forty, many = side_by_side(
            *(
                ours("lesson", "--copies", n, "--format", ending, "-o", f"{ending}{n}")
                for n in (1, 40, 400)
            ),
            rounds=1,
        )
        ratios = (f"{a.seconds / b.seconds:.1f}×" for a, b in ((forty, one), (many, forty)))
        row(ending, shown(one), shown(forty), shown(many), *ratios)


def for_one_and_forty(settings, cases):
    head("Pack", "1 pupil", "40 pupils", "40 pupils, in Y")
    for case in cases:
        commands = (ours(*case, "--copies", n, "-o", NEW_PACK) for n in (1, 40))
        one, forty, y = side_by_side(*commands, plain(settings, 226, "xlsx"), rounds=3)
        row(" ".join(case[1:]), shown(one), shown(forty), f"{forty.total / y.total:.1f}")


def lessons(settings):
    names = sorted(path.stem for path in (PROJECT / "templates/lessons").glob("*.toml"))
    cases = [("lesson", name) for name in names]
    for_one_and_forty(settings, [*cases, ("lesson", "relu-pool", "--language", "es")])


def unit(settings):
    for_one_and_forty(settings, [("unit", "school")])


def hand_in(count):
    """A pack and its workbooks, in both formats by turns. Four in five are finished."""
    program = f"""
from pathlib import Path
import sheetcnn
from sheetcnn.lessons.lesson import load_lesson
from sheetcnn.topics.topic import Choices
from sheetcnn.lessons.pack import Pack
from sheetcnn.packs.pack_file import load_pack
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.spreadsheet.write import save
names = [f"Pupil {{n}}" for n in range({count})]
record = load_pack(sheetcnn.lesson(output="class{count}", class_list=names, force=True).folder)
pack = Pack(load_lesson("relu-pool", Choices()), record)
for n, variant in enumerate(pack.variants):
    done = None if n % 5 else 1
    book = lesson_workbook(pack.lesson, variant.numbers, pack.identity(variant.code), done)
    save(book, [Path(f"in{count}/{{n}}.{{'ods' if n % 2 else 'xlsx'}}")], True)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    return ours("mark", f"class{count}", f"in{count}", "-o", "marks")


def marking(settings):
    head("40 files", "400 files", "40 files, in Y", "400 to 40")
    forty, y, many = side_by_side(hand_in(40), plain(settings, 226, "xlsx"), hand_in(400), rounds=9)
    row(
        shown(forty),
        shown(many),
        f"{forty.total / y.total:.2f}",
        f"{many.total / forty.total:.1f}×",
    )


def commands(settings):
    """The other commands, on small inputs."""
    head("Command", "Time")
    cases = {
        "--help": [*SHEETCNN, "--help"],
        "list": [*SHEETCNN, "list"],
        "list languages": [*SHEETCNN, "list", "languages"],
        "show": [*SHEETCNN, "show", settings.picture],
        "show -o, things": ours("show", settings.picture, "--network", "things", "-o", "a.png"),
        "predict, things": [*SHEETCNN, "predict", settings.picture, "--network", "things"],
        "worksheet": ours("worksheet"),
        "build --language es": ours("build", "--language", "es"),
    }
    for name, timing in zip(cases, side_by_side(*cases.values(), rounds=3), strict=True):
        row(name, shown(timing))


def app(settings):
    """What the server takes to answer. The median of five, each with another setting."""
    from sheetcnn.app.folder import Folder
    from sheetcnn.app.site import create_app

    y, site = yardstick(settings), create_app(Folder(Path.cwd()), "secret", 80)
    client, picture = site.test_client(), Path(settings.picture)
    photo = client.post("/secret/picture", data={"file": (picture.open("rb"), picture.name)}).json

    def preview(kind, **more):
        return lambda n: client.get(
            f"/secret/picture/{kind}", query_string=photo | more | {"left": photo["left"] + n}
        )

    def explore(page, **sent):
        return client.post(f"/secret/explore/{page}", json=sent | {"palette": "red-green"})

    requests = {
        "Picture preview, a lesson": preview("lessons/relu-pool"),
        "Picture preview, a unit": preview("units/school"),
        "Picture preview, a unit, with Thin pen": preview("units/school", ink="on"),
        "Explore, a kernel": lambda n: explore(
            "kernel", picture="apple", kernel=[[str(n), "0", "-1"]] * 3, size=12, levels=10
        ),
        "Explore, a drawn digit": lambda n: explore(
            "network",
            network="lenet5",
            picture=None,
            strokes=[[[60 + n, 50], [180, 50], [110, 200]]],
        ),
        "Lessons": lambda _: client.get("/secret/"),
        "The form for a unit": lambda _: client.get("/secret/make/units/school"),
    }
    head("Request", "Time", "In Y")
    for name, request in requests.items():
        times = []
        for n in range(5):
            started = time.perf_counter()
            assert request(n).status_code == 200, name
            times.append(time.perf_counter() - started)
        row(name, f"{median(times) * 1000:.0f} ms", f"{median(times) / y:.3f}")
    site.extensions["jobs"].close()


def python(settings):
    """Inside a running program, with everything already imported.

    Run this, `calc` and `app` last: later processes would report this one's memory as their own.
    """
    import sheetcnn

    head("Call", "Time")
    picture = settings.picture
    calls = {
        "build, size 12": lambda: sheetcnn.build(picture, force=True),
        "build, size 120": lambda: sheetcnn.build(picture, size=120, force=True),
        "show": lambda: sheetcnn.show(picture).text(),
        "predict, lenet5": lambda: sheetcnn.predict("three", network="lenet5"),
        "worksheet": lambda: sheetcnn.worksheet(force=True),
        "lesson": lambda: sheetcnn.lesson(force=True),
        "lesson, 40 copies": lambda: sheetcnn.lesson(output="forty", copies=40, force=True),
    }
    for name, call in calls.items():
        row(name, f"{min(timeit.repeat(call, number=1, repeat=4)) * 1000:.0f} ms")


def calc(_):
    """How long LibreOffice takes to load a workbook, and then to answer one edit."""
    from sheetcnn.lessons.lesson import load_lesson
    from sheetcnn.scene.loading import load_scene
    from sheetcnn.sheets.forward import forward_workbook
    from sheetcnn.spreadsheet.addresses import address, area_name
    from sheetcnn.spreadsheet.write import save
    from sheetcnn.topics.topic import Choices
    from tests.helpers.applications import work_in_calc

    head("Workbook", "Edited", "Format", "Load", "Answer", "Answer ÷ load")
    for name, (edited, answer, number) in EDITS.items():
        is_network = name in ("lenet5", "things")
        if is_network:
            book = forward_workbook(load_scene(None, {"network": name})[0])
        else:
            lesson = load_lesson(name, Choices())
            book = lesson.topic.workbook(lesson.standard)
        cells, result = book.named()[edited].cells, book.named()[answer].cells
        places = cells.places()
        cell = address(*places[len(places) // 2 + 14 if is_network else 0])
        step = ["time_edit", cells.sheet, cell, number, result.sheet, area_name(*result.bounds)]
        for ending in ("ods", "xlsx"):
            path = Path.cwd() / f"a.{ending}"
            save(book, [path], force=True)
            timed = work_in_calc([(path, [step])] * 5, recalculate=False)
            load, edit = map(median, zip(*(job[0] for job in timed), strict=True))
            row(name, edited, ending, f"{load:.2f} s", f"{edit:.3f} s", f"{edit / load:.2f}")


# The block that is edited, one that depends on every step after it, and the new number.
EDITS = {
    "lenet5": ("Input", "Softmax", 128),
    "things": ("Input", "Softmax", 128),
    "neuron": ("Weights1", "Sigmoid2", 0.12),
    "gradient-descent": ("Line rates", "Line last loss", 0.12),
    "backprop": ("Rate", "New Loss", 0.12),
    "learn-kernels": ("Learn rate", "Transfer losses", 0.12),
}
GROUPS = {
    group.__name__: group
    for group in (build, workbooks, packs, lessons, unit, marking, commands, calc, app, python)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=list(GROUPS))
    parser.add_argument("--picture", type=os.path.abspath, default=PROJECT / "samples/house.png")
    parser.add_argument(
        "--baseline", type=os.path.abspath, default=Path(__file__).with_name("baseline.py")
    )
    settings = parser.parse_args()
    compileall.compile_dir(PROJECT / "sheetcnn", quiet=1)  # as pip does when it installs
    for name in settings.groups:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            GROUPS[name](settings)
