import gc
import os

import pytest

from tests.helpers import applications, packs
from tests.helpers.shared_engine import share_engine
from tests.helpers.shared_typst import share_typst, unshare_typst

# Their cases are lessons, pages and pupils' files, which all use the libraries in the same way.
ONE_CASE_IF_QUICK = (
    "tests/app/",
    "tests/language/",
    "tests/lessons/",
    "tests/marking/",
    "tests/packs/",
    "tests/test_docs.py",
    "tests/test_workers.py",
)


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="leave out the tests that need another program, and all but one case of the slowest",
    )


def pytest_configure(config):
    applications.quick = config.getoption("--quick")
    if config.getoption("numprocesses", None):  # the workers, which start later, fill the cores
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if not config.getoption("--quick"):
        return
    seen, kept, dropped = set(), [], []
    for item in items:
        test = item.nodeid.partition("[")[0]
        (dropped if test in seen and test.startswith(ONE_CASE_IF_QUICK) else kept).append(item)
        seen.add(test)
    items[:] = kept
    config.hook.pytest_deselected(items=dropped)


def pytest_collection_finish():
    """Otherwise Python keeps searching all that the tests import for garbage."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def _store(tmp_path_factory):
    own = tmp_path_factory.getbasetemp()
    packs.store = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "packs"
    packs.store.mkdir(exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        share_typst(patch, packs.store)
        yield


@pytest.fixture
def own_typst(monkeypatch):
    """Every page is really set, even if an earlier test had the same."""
    unshare_typst(monkeypatch)


@pytest.fixture
def blank_pages():
    with packs.blank_pages():
        yield


@pytest.fixture(autouse=True)
def _shared_engine(request):
    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("own_engine"):
            share_engine(patch)
        yield


def _fail_skips_in_ci(report):
    is_excused = applications.LEFT_OUT in str(report.longrepr)
    if report.skipped and os.environ.get("CI") == "true" and not is_excused:
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skips_in_ci((yield))
