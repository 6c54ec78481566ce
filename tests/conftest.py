import io
import os
import shutil
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest
from hypothesis import settings

from lifecycle.analysis.report import bundled_report
from lifecycle.cli import main
from lifecycle.engines import open_engine
from lifecycle.views.output import write_files
from lifecycle.views.report import report_files

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if any test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def twin():
    with open_engine("twin") as engine:
        yield engine


@pytest.fixture(scope="session")
def java():
    if not (shutil.which("javac") and shutil.which("mvn")):
        pytest.skip("needs JDK 17 and Maven")


@pytest.fixture(scope="session")
def jvm(java):
    with open_engine("jvm") as engine:
        yield engine


@pytest.fixture(scope="session")
def databases():
    """The URLs of a PostgreSQL and a MySQL server."""
    urls = os.environ.get("LIFECYCLE_TEST_DATABASES", "").split()
    if not urls:
        pytest.skip("needs database URLs in LIFECYCLE_TEST_DATABASES")
    return urls


@pytest.fixture(scope="session")
def report(twin):
    return bundled_report(twin)


@pytest.fixture(scope="session")
def report_folder(report, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    write_files(report_files(report, folder))
    return folder


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with redirect_stdout(out), redirect_stderr(err):
            code = main([str(argument) for argument in arguments])
        return Result(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    return run
