"""What faults leave behind. Each checker is a pure function of a lab and its history."""

from lifecycle.analysis.anomalies import answers, chain, guardrails, memory, overlap, requests
from lifecycle.analysis.anomalies.entry import Anomaly, Finding
from lifecycle.lab.history import TurnLog

__all__ = ["ANOMALIES", "Anomaly", "Finding", "findings"]

ANOMALIES = {
    entry.name: entry
    for module in (memory, answers, requests, overlap, chain, guardrails)
    for entry in vars(module).values()
    if isinstance(entry, Anomaly)
}


def findings(logs: list[TurnLog]) -> list[list[Finding]]:
    """For each turn, what is new in it: each anomaly once, in the catalogue's order."""
    found: list[dict[str, Finding]] = [{} for _ in logs]
    for name, anomaly in ANOMALIES.items():
        for witness in anomaly.check(logs):
            found[witness[-1].turn].setdefault(name, Finding(name, witness))
    return [list(turn.values()) for turn in found]
