"""`run --live`: the twin's chain in front of a real endpoint, for the turns that have no script."""

import os
import time

import httpx
import msgspec
from httpx_sse import EventSource

from lifecycle.core.errors import Aborted, InputError
from lifecycle.core.events import Exchange
from lifecycle.core.http import LOOPBACK, PATH, web_address
from lifecycle.core.wire import CompletionRequest
from lifecycle.lab.schema import Lab, Step
from lifecycle.provider.frames import error_frame, frames_of
from lifecycle.provider.script import Ending, Provider, Reply, view_of

KEY_VARIABLE = "DEEPSEEK_API_KEY"
MAX_REQUESTS = 12  # in one turn. Each costs money, and nothing in Spring AI limits the tool rounds.
_TIMEOUT = 600  # DeepSeek gives up on a request after ten minutes
_PAUSE = 1.0  # before a retry. The twin only counts its waits, which a real service would feel.


class Endpoint:
    """It alone holds the key. The twin never sees it, so no span or record can."""

    def __init__(self, base_url: str) -> None:
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key and self._key.isascii() and self._key.isprintable()):
            raise InputError(f"--live needs a key in the environment variable {KEY_VARIABLE}.")
        url = web_address(base_url)
        if url is None or not (url.scheme == "https" or url.host in LOOPBACK):
            raise InputError("--base-url must be an https:// address, or an http:// one on this machine.")
        url = url.copy_with(path=url.path.removesuffix(PATH))
        self._host = url.netloc.decode()
        self._http = httpx.Client(
            base_url=url,
            headers={"authorization": f"Bearer {self._key}", "content-type": "application/json"},
            timeout=httpx.Timeout(_TIMEOUT, connect=10),
            trust_env=url.host not in LOOPBACK,
        )

    def close(self) -> None:
        self._http.close()

    def provider(self, lab: Lab) -> Provider:
        return _LiveProvider(lab, self)

    def ask(self, body: bytes, exchange: Exchange) -> Reply:
        """The reply is read to its end first, and then played as a scripted one is."""
        status: int | None = None
        payloads: list[str] = []
        ending: Ending = "complete"
        try:
            with self._http.stream("POST", "chat/completions", content=body) as response:
                status = response.status_code
                if status == 200 and "text/event-stream" in response.headers.get("content-type", ""):
                    payloads.extend(event.data for event in EventSource(response).iter_sse())
                else:
                    response.read()
                    payloads.append(response.text)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            raise InputError(f"--live cannot connect to {self._host}.") from None
        except httpx.RequestError as error:
            ending = "timeout" if isinstance(error, httpx.TimeoutException) else "reset"
        payloads = [payload.replace(self._key, "[key]") for payload in payloads]
        if status == 200:
            frames = frames_of(Step(raw=payloads), "", None, 0, stream=exchange.stream)
        else:
            # The refusal of a key quotes a part of it.
            frames = [error_frame("The key was refused", None if status in (401, 403) else "".join(payloads))]
        return Reply(exchange, status, frames, ending)


class _LiveProvider(Provider):
    def __init__(self, lab: Lab, endpoint: Endpoint) -> None:
        super().__init__(lab)
        self._endpoint = endpoint
        self._live: dict[int, list[Reply]] = {
            at: [] for at, turn in enumerate(lab.turns) if not turn.provider
        }

    def answer(self, turn: int, body: bytes) -> Reply:
        if (replies := self._live.get(turn)) is None:
            return super().answer(turn, body)
        if len(replies) == MAX_REQUESTS:
            raise Aborted(f"turn {turn + 1} was stopped after {MAX_REQUESTS} live requests")
        if replies and (replies[-1].status != 200 or replies[-1].ending != "complete"):
            time.sleep(_PAUSE)
        wire = msgspec.json.decode(body, type=CompletionRequest)
        exchange = Exchange(turn=turn, request=view_of(wire), stream=bool(wire.stream))
        replies.append(self._endpoint.ask(body, exchange))
        return replies[-1]
