import os

import pytest

from tests.helpers import applications


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="leave out the tests that need LibreOffice or Gnumeric"
    )


def pytest_configure(config):
    applications.quick = config.getoption("--quick")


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
