"""Work is shared with other processes, and comes out the same."""

import os
import pickle
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path

import pytest

import sheetcnn
from sheetcnn import workers
from sheetcnn.api.classes import make_pack
from sheetcnn.lessons.documents import Documents
from sheetcnn.packs.pack_file import pack_json
from sheetcnn.workers import Workers
from tests.helpers.packs import built_in_lesson, copy_of_pack

CLASS = [f"Pupil {letter}" for letter in "ABCDEFGHIJKL"]


@pytest.fixture
def started(monkeypatch):
    """The processes that get started, on a computer with two cores."""
    processes = []

    def start(*arguments, **settings):
        processes.append(subprocess.Popen(*arguments, **settings))
        return processes[-1]

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(workers, "Popen", start)
    return processes


def wait_for(path):
    """Keeps the calling thread busy until a worker has made the file."""
    for _ in range(1200):
        if path.exists():
            return os.getpid()
        time.sleep(0.05)
    raise TimeoutError


def test_a_worker_takes_calls_and_results_keep_their_order(started, tmp_path):
    calls = [os.getpid, (tmp_path / "flag").touch, partial(wait_for, tmp_path / "flag")]
    with closing(Workers(1)) as pool:
        theirs, _, ours = pool.all(calls)
    assert theirs != ours == os.getpid()
    assert started[0].poll() is not None


def test_what_a_worker_fails_to_do_is_done_here(started, tmp_path):
    flag = tmp_path / "flag"
    with closing(Workers(1)) as pool:
        # The first cannot be pickled.
        assert pool.all([lambda: 7, flag.touch, partial(wait_for, flag)])[0] == 7
        flag.unlink()
        fail = partial(exec, f"open({str(flag)!r}, 'w').close(); 1 / 0")
        with pytest.raises(ZeroDivisionError):
            pool.all([fail, partial(wait_for, flag)])
        assert pool.all([os.getpid] * 3) == [os.getpid()] * 3
    with closing(Workers(1, "no_such_module")) as pool:
        assert pool.all([os.getpid] * 3) == [os.getpid()] * 3


def files(folder):
    return {x.relative_to(folder): x.read_bytes() for x in Path(folder).rglob("*") if x.is_file()}


def test_a_pack_is_the_same_from_a_thread_of_a_bare_script_as_from_one_process(
    tmp_path, monkeypatch
):
    (tmp_path / "script.py").write_text(
        "import os, threading, sheetcnn\n"
        "os.sched_getaffinity = lambda _: {0, 1}\n"
        "print('once', flush=True)\n"
        f"job = lambda: sheetcnn.lesson('pixels', 'shared', class_list={CLASS})\n"
        "thread = threading.Thread(target=job)\n"
        "thread.start()\n"
        "thread.join()\n"
    )
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True)
    assert (done.stdout.split(), done.stderr) == ([b"once"], b"")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    alone = sheetcnn.lesson("pixels", tmp_path / "alone", class_list=CLASS)
    assert files(tmp_path / "shared") == files(alone.folder)


def test_cancelling_stops_the_workers_and_a_small_pack_starts_none(started, tmp_path):
    def cancel(done, total):
        raise KeyboardInterrupt

    for pupils, processes in ((CLASS[:2], 0), (CLASS, 1)):
        with pytest.raises(KeyboardInterrupt):
            sheetcnn.lesson("pixels", tmp_path / "pack", class_list=pupils, progress=cancel)
        assert [each.poll() is not None for each in started] == [True] * processes
        assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("results", ["plain", "pack/marks"], ids=["plain", "kept"])
def test_marks_are_the_same_when_a_worker_reads_the_files(results, started, tmp_path, monkeypatch):
    pack, returned = copy_of_pack(tmp_path / "pack"), tmp_path / "returned"
    returned.mkdir()
    books = [path.read_bytes() for path in sorted(pack.rglob("*.ods"))]
    for n, content in zip(range(40), cycle([*books, books[0][:5000]])):
        (returned / f"Pupil {n}.ods").write_bytes(content)
    shared = sheetcnn.mark(pack, returned, tmp_path / results)
    assert [each.poll() is not None for each in started] == [True]
    assert len({row.score for row in shared.rows}) > 1
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    written = files(shared.folder.rename(tmp_path / "shared"))
    assert files(sheetcnn.mark(pack, returned, tmp_path / results).folder) == written


class Relay:
    """In place of Workers: every call and result is pickled, as if a worker had made it."""

    def all(self, calls):
        return [copied(copied(call)()) for call in calls]


def copied(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("name", sheetcnn.built_ins("lessons"))
def test_every_lessons_pages_can_be_made_by_a_worker(name):
    """Otherwise they would silently be made by one core."""
    lesson = built_in_lesson(name)
    direct, relayed = (make_pack(lesson, 1, seed=1, workers=each) for each in (None, Relay()))
    assert pack_json(relayed.record) == pack_json(direct.record)
    ours, theirs = Documents(direct), Documents(relayed)
    assert theirs.key.strips == ours.key.strips != []
    assert [x.answered for x in getattr(theirs.deck, "slides", [])] == [
        x.answered for x in getattr(ours.deck, "slides", [])
    ]
