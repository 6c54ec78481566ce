"""Counts findings over any number of requests, and keeps one request for each distinct failure."""

from collections import Counter
from collections.abc import Hashable

from lifecycle.analysis.traces.requests import Request

MAX_FAILURES = 200

# Their subjects are a trace id and whatever name the model made up.
_ANY_SUBJECT = ("half-turn-sent-later", "unknown-tool")


class Summary:
    def __init__(self) -> None:
        self.requests = 0
        self.affected = 0
        self.findings: Counter[str] = Counter()  # in how many requests
        self.seen: set[str] = set()  # the names that were not always inferred
        self.unknown: Counter[str] = Counter()
        self.failures: dict[Hashable, Request] = {}
        self.overflowed = False

    def add(self, request: Request) -> bool:
        """True if no earlier request failed in this way: in this mode and chain, with these findings."""
        self.requests += 1
        for name in request.unknown:
            self.unknown[name] += 1
        if not request.findings:
            return False
        self.affected += 1
        for name in {finding.name for finding in request.findings}:
            self.findings[name] += 1
        self.seen.update([finding.name for finding in request.findings if finding.certainty == "seen"])
        what = [finding.name if finding.name in _ANY_SUBJECT else finding for finding in request.findings]
        key = (request.root.name, request.root.chain, *what)
        if key in self.failures:
            return False
        if len(self.failures) == MAX_FAILURES:
            self.overflowed = True
            return False
        self.failures[key] = request
        return True

    def ranked(self) -> list[tuple[str, int]]:
        return sorted(self.findings.items(), key=lambda item: (-item[1], item[0]))
