"""Diagnoses spans as an exporter sends them, a batch at a time, in bounded memory."""

import io
import time
from collections import OrderedDict, deque
from collections.abc import Callable

from lifecycle.analysis.traces.diagnose import Diagnoser
from lifecycle.analysis.traces.files import exports, refuse
from lifecycle.analysis.traces.requests import Request, requests_in
from lifecycle.analysis.traces.spans import Span

MAX_BODY = 32 * 2**20  # once unzipped
MAX_SPANS = 50_000
# Boot exports every 5 s. A client's span ends last, or nearly so: what is still missing after this is lost.
STRAGGLERS = 15
# Without the client's span the request may still be running: default retries wait 19 minutes in all.
PATIENCE = 30 * 60


class Receiver:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._waiting: OrderedDict[str, tuple[float, list[Span]]] = OrderedDict()
        self._count = 0
        self._tools: deque[Span] = deque(maxlen=1000)
        self._diagnoser = Diagnoser(lambda start, end: [t for t in self._tools if start <= t.end <= end])

    def feed(self, body: bytes, content_type: str = "") -> list[Request]:
        """The requests that this export completes. Its content decides the format, as it does for a file."""
        touched = {}
        for traces in list(exports(io.BytesIO(body), "the request body", refuse, MAX_BODY)):
            for trace_id, spans in traces.items():
                self._tools.extend(span for span in spans if span.role == "tool" and not span.parent)
                _, held = self._waiting.pop(trace_id, (0, []))
                held += spans
                self._waiting[trace_id] = (self._clock(), held)
                self._count += len(spans)
                touched[trace_id] = held
        done = [trace_id for trace_id, spans in touched.items() if self._complete(spans)]
        requests = self._release(done)
        while self._count > MAX_SPANS:
            requests += self._release([next(iter(self._waiting))])
        return requests

    def flush(self, everything: bool = False) -> list[Request]:
        """The requests whose missing spans are no longer worth waiting for."""
        now, done = self._clock(), []
        for trace_id, (since, spans) in self._waiting.items():
            ended = any(span.role == "client" or span.role == "server" for span in spans)
            if everything or now - since > (STRAGGLERS if ended else PATIENCE):
                done.append(trace_id)
        return self._release(done)

    def _complete(self, spans: list[Span]) -> bool:
        # A trial on the side: the real diagnoser remembers half turns.
        trial = Diagnoser(self._diagnoser.loose)
        requests = list(trial.trace("", spans))
        # A stream's advisors end just after its client span, and mostly before the span around them all.
        ids = {"", *(span.id for span in spans)}
        early = any(one.partial or (one.mode == "stream" and one.root.parent not in ids) for one in requests)
        return bool(requests) and not early

    def _release(self, trace_ids: list[str]) -> list[Request]:
        requests: list[Request] = []
        for trace_id in trace_ids:
            _, spans = self._waiting.pop(trace_id)
            self._count -= len(spans)
            requests += requests_in(trace_id.lower(), spans, self._diagnoser.loose)
        return [self._diagnoser.request(one) for one in sorted(requests, key=lambda one: one.root.start)]
