"""Building and running the harness, when things go wrong."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from lifecycle.analysis.runs import run_lab
from lifecycle.core.errors import InputError
from lifecycle.engines.jvm import build
from lifecycle.engines.jvm.engine import Jvm
from lifecycle.lab.files import parse

ODD = Path(__file__).parent / "java" / "Odd.java"
TURNS = "turns: [{user: Hello, provider: [{reply: Hi}], expect: {text: Hi}}]"


def with_advisor(name):
    return f"client: {{advisors: [{{kind: java, class: odd.Odd.{name}}}]}}\n{TURNS}"


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LIFECYCLE_CACHE", str(folder := tmp_path / "缓存 folder"))
    return folder


@pytest.mark.parametrize("missing", ["java", "javac", "mvn"])
def test_a_missing_tool_gets_one_message(cli, empty_cache, monkeypatch, missing):
    monkeypatch.setattr(shutil, "which", lambda name, path=None: None if name == missing else name)
    Path("lab.yaml").write_text(TURNS)
    code, out, err = cli("run", "lab.yaml", "--engine", "jvm")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert f"JDK (17 or later) and Maven, and `{missing}` was not found" in err


def test_a_failed_build_gives_its_cause_and_leaves_nothing(java, empty_cache, tmp_path, monkeypatch):
    (broken := tmp_path / "Broken.java").write_text("class Broken {")
    monkeypatch.setattr(build, "sources", lambda framework: [broken])
    with pytest.raises(InputError, match=r"(?s)could not build.*Broken\.java"):
        build.built("spring-ai")
    assert [path for path in empty_cache.iterdir() if path.is_dir()] == []


def test_two_first_runs_build_once_and_later_runs_need_no_maven(java, empty_cache, tmp_path, monkeypatch):
    (lab := tmp_path / "lab.yaml").write_text(TURNS)
    command = [sys.executable, "-m", "lifecycle", "run", lab, "--engine", "jvm"]
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: subprocess.run(command, capture_output=True, text=True), range(2)))
    assert [run.returncode for run in runs] == [0, 0]
    assert sum("Building" in run.stderr for run in runs) == 1
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    assert (build.built("spring-ai") / "classes" / "harness" / "Main.class").is_file()


def test_labs_go_on_after_a_crash_and_a_hang(java):
    with closing(Jvm(classpath=str(ODD), patience=10)) as jvm:
        crashed, hung, after = (
            run_lab(parse(with_advisor(name)), jvm) for name in ("Exits", "Hangs", "Prints")
        )
    assert (crashed.verdict, crashed.problems) == (
        "broken",
        ["<lab>: the JVM ended with status 7: last words"],
    )
    assert hung.verdict == "broken"
    assert "it hung: nothing happened for 10 s, in odd.Odd$Hangs.act" in hung.problems[0]
    assert after.verdict == "passed"


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (getattr(signal, "SIGKILL", 9), -9)])
def test_no_jvm_outlives_the_command(java, tmp_path, stop, code):
    build.built("spring-ai")
    (lab := tmp_path / "lab.yaml").write_text(with_advisor("Hangs"))
    command = [sys.executable, "-m", "lifecycle", "run", lab, "--engine", "jvm", "--classpath", ODD]
    # A background job inherits SIGINT as ignored.
    with psutil.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        while not (jvms := [child for child in process.children() if is_harness(child)]):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(stop)
        assert process.wait(30) == code
        assert b"Traceback" not in process.stderr.read()
    deadline = time.monotonic() + 30
    while is_harness(jvms[0]):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_harness(process):
    try:
        return "harness.Main" in process.cmdline()
    except psutil.NoSuchProcess:
        return False
