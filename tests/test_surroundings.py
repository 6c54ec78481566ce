"""Real processes in unkind surroundings: closed pipes, full disks, Ctrl-C and old terminals."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from lifecycle.cli import COMMANDS

LIFECYCLE = [sys.executable, "-m", "lifecycle"]
TRACE = str(next((Path(__file__).parent / "traces").rglob("call-429.jsonl")))
SETUP = "labs/matrix/1-memory.yaml"
PRINTING = [
    ["run", "labs/L01-anatomy", "-v"],
    ["matrix", SETUP, "--json"],
    ["schema"],
    ["trace", TRACE],
    ["explore", SETUP, "--jobs", "1"],
]
WRITING = [
    ["new", "{}/lab.yaml"],
    ["run", "labs/L01-anatomy", "--junit", "{}/out.xml"],
    ["matrix", SETUP, "--save", "--expected", "{}/matrix.json"],
    ["map", "labs/L01-anatomy/01-one-request.yaml", "--out", "{}/map.svg"],
    ["report", SETUP, "--out", "{}/reports"],
    ["explore", SETUP, "--jobs", "1", "--out", "{}/findings"],
    ["trace", TRACE, "--labs", "{}/labs"],
]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def first(arguments):
    return arguments[0]


@posix
@pytest.mark.parametrize("arguments", PRINTING, ids=first)
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        result = subprocess.run([*LIFECYCLE, *arguments], stdout=closed, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", PRINTING, ids=first)
def test_a_full_disk_is_named(arguments):
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run([*LIFECYCLE, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, "lifecycle: No space left on device.\n")


@pytest.mark.parametrize("arguments", WRITING, ids=first)
def test_a_folder_that_cannot_be_written_is_named(cli, arguments):
    Path("file").touch()  # unlike a read-only folder, this stops root too
    result = cli(*(argument.format("file/folder") for argument in arguments))
    assert (result.code, result.err.startswith("file"), "Traceback" in result.err) == (2, True, False)


@posix
def test_ctrl_c_is_quiet_and_writes_nothing(tmp_path):
    command = [*LIFECYCLE, "run", "-v", "--junit", tmp_path / "out.xml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()  # it has started, and will block on the full pipe
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert (process.returncode, errors.strip(), list(tmp_path.iterdir())) == (130, b"", [])


@pytest.mark.parametrize("encoding", ["ascii", "gbk"])
def test_a_terminal_that_is_not_utf8_still_gets_the_output(encoding):
    def run(*arguments):
        command = [*LIFECYCLE, "run", "labs/L01-anatomy", "--lang", "zh", *arguments]
        return subprocess.run(
            command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": encoding}
        )

    assert "通过".encode(encoding, "backslashreplace") in run("-v").stdout
    assert run("--json").stdout.decode("utf-8").startswith('{\n  "labs"')


def test_help_lists_every_command(cli):
    listed = [line.split()[0] for line in cli("--help").out.partition("Commands:\n")[2].splitlines()]
    assert listed == list(COMMANDS)
