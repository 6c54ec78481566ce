"""The example application, built and run for real. Its provider is always ours, on loopback."""

import json
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import httpx
import pytest
from serving import eventually, free_port, playing

from lifecycle.analysis.matrix import run_matrix
from lifecycle.lab import files
from lifecycle.views.data import cell_json

EXAMPLE = Path(__file__).parent.parent / "examples" / "boot-app"
SETUPS = {
    "traced": files.parse("""
        model: {retry: {}}
        tools: {weather: {result: sunny}}
        client:
          tools: [weather]
          advisors: [{kind: memory}, {kind: safeguard, words: [password], reply: I cannot help with that.}]
    """),
    "remedies": files.parse(
        next((files.BUNDLED / "matrix").glob("*recommended.yaml"))
        .read_text("utf-8")
        .replace("store: sql", "")
    ),
}
LIMIT = 20
CURED = {"half-turn", "fragment-stored", "silent-failure", "poisoned-history"}


class Running(NamedTuple):
    port: int
    provider: int


@pytest.fixture(scope="module")
def apps(java, tmp_path_factory):
    """The stock chain, which also exports its spans, and the one with the remedies."""
    built = subprocess.run(
        [shutil.which("mvn"), "-B", "-q", "spotless:check", "package"], cwd=EXAMPLE, capture_output=True
    )
    assert built.returncode == 0, built.stdout
    folder = tmp_path_factory.mktemp("boot")
    jar = shutil.copy(EXAMPLE / "target" / "boot-app.jar", folder)
    running = {profile: Running(free_port(), free_port()) for profile in SETUPS}
    with ExitStack() as stack:
        for profile, app in running.items():
            settings = {
                "server.port": app.port,
                "spring.profiles.active": profile,
                "spring.ai.deepseek.base-url": f"http://127.0.0.1:{app.provider}",
                "management.tracing.opentelemetry.export.schedule-delay": "500ms",
                "logging.file.name": folder / f"{profile}.log",
            }
            command = [
                "java",
                "-XX:TieredStopAtLevel=1",
                "-jar",
                jar,
                *(f"--{k}={v}" for k, v in settings.items()),
            ]
            stack.callback(stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL)).kill)
        for app in running.values():
            eventually(lambda app=app: listens(app.port), 120)
        yield running


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def matrices(apps, tmp_path_factory):
    folder = tmp_path_factory.mktemp("matrices")

    def matrix(profile):
        app, file = apps[profile], folder / f"{profile}.yaml"
        description = (EXAMPLE / "app.yaml").read_text("utf-8").replace("8080", str(app.port))
        file.write_text(f"{description}port: {app.provider}\nlimit: {LIMIT}\nparallel: 8\n", "utf-8")
        command = [sys.executable, "-m", "lifecycle", "matrix", file, "--engine", "app", "--json"]
        done = subprocess.run(command, capture_output=True)
        assert done.returncode == 0, done.stderr
        return {(cell["fault"], cell["mode"]): cell for cell in json.loads(done.stdout)["cells"]}

    with ThreadPoolExecutor() as pool:
        return dict(zip(apps, pool.map(matrix, apps), strict=True))


def test_serve_shows_the_applications_requests_and_diagnoses_its_spans(apps, tmp_path):
    app = apps["traced"]
    lab = "turns: [{provider: [{status: 429}, {reply: [It is, ' sunny'], finish: length}, {reply: Bye}]}]"
    with (
        playing(tmp_path, lab, port=app.provider) as server,
        httpx.Client(trust_env=False, timeout=60) as http,
    ):
        responses = [
            http.post(
                f"http://127.0.0.1:{app.port}{path}", json={"message": text, "conversationId": "served"}
            )
            for path, text in [("/chat", "天气?"), ("/chat/stream", "天气?"), ("/chat", "Thanks")]
        ]

        def findings():
            traces = [trace for trace in server.journal("trace") if trace["conversation"] == "served"]
            return len(traces) == 3 and [
                {finding["name"] for finding in trace["findings"]} for trace in traces
            ]

        first, second, _ = eventually(findings, 60)
        anomalies = [entry["anomalies"] for entry in server.journal()]
    assert [response.status_code for response in responses] == [500, 200, 200]
    assert (responses[1].text, responses[2].json()) == ("data:It is\n\ndata: sunny\n\n", {"answer": "Bye"})
    assert anomalies == [
        [],
        ["half-turn", "duplicate-question"],
        ["half-turn", "duplicate-question", "fragment-stored"],
    ]
    assert {"provider-error", "half-turn"} <= first
    assert "finish-length" in second


@pytest.mark.parametrize("profile", SETUPS)
def test_the_black_box_matrix_agrees_with_the_twins(matrices, twin, profile):
    compared = 0
    for theirs in (cell_json(cell, False) for cell in run_matrix([SETUPS[profile]], twin)):
        ours, name = matrices[profile][theirs["fault"], theirs["mode"]], (theirs["fault"], theirs["mode"])
        if ours["status"] == "unreachable":
            continue
        waited = sum(sum(turn["waits"]) + turn["stalled"] for turn in theirs["turns"])
        assert ours["status"] == ("timed-out" if waited > LIMIT else "ran"), name
        for seen, simulated in zip(ours["turns"], theirs["turns"], strict=False):
            compared += 1
            assert (seen["outcome"], seen["text"]) == (simulated["outcome"], simulated["text"]), name
            assert len(seen["requests"]) == len(simulated["requests"]), name
            # What strays into another conversation is out of sight, and so is its being a fragment.
            shown = {key: simulated["memory"][key] for key in ("a", *(seen["memory"] or ()))}
            assert seen["memory"] in (None, shown), name
            hidden = seen["unknown"] + ["fragment-stored"] * ("stray-answer" in simulated["anomalies"])
            decided = [anomaly for anomaly in simulated["anomalies"] if anomaly not in hidden]
            assert sorted(seen["anomalies"]) == sorted(decided), name
    assert compared >= 3 * 40


def test_the_remedies_cure_what_they_should(matrices):
    stock, cured = (
        {name for cell in cells.values() for name in cell["anomalies"]} for cells in matrices.values()
    )
    assert stock == CURED | {"no-conversation-id", "endless-tool-loop"}
    assert cured == {"endless-tool-loop"}
    # Cured, and not merely out of sight.
    for place, cell in matrices["traced"].items():
        assert not CURED & set(cell["anomalies"]) & set(matrices["remedies"][place]["unknown"]), place
