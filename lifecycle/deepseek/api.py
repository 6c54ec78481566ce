"""`DeepSeekApi`: one HTTP exchange, as `RestClient` (call) or `WebClient` (stream) makes it."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager

import httpx
from httpx_sse import EventSource

from lifecycle.core.errors import JavaError
from lifecycle.core.hook import Scope
from lifecycle.core.http import PATH, io_error, open_exchange, post
from lifecycle.core.wire import Completion
from lifecycle.deepseek.codec import decode_completion
from lifecycle.deepseek.retry import RetryPolicy
from lifecycle.deepseek.sse import read_chunks

_SUBCLASSES = {
    400: "BadRequest", 401: "Unauthorized", 403: "Forbidden", 404: "NotFound", 405: "MethodNotAllowed",
    406: "NotAcceptable", 409: "Conflict", 410: "Gone", 415: "UnsupportedMediaType",
    422: "UnprocessableEntity", 429: "TooManyRequests", 500: "InternalServerError", 501: "NotImplemented",
    502: "BadGateway", 503: "ServiceUnavailable", 504: "GatewayTimeout",
}  # fmt: skip
# The codes in Spring's HttpStatus.
_KNOWN = frozenset((*range(400, 427), 428, 429, 431, 451, *range(500, 512)))


class DeepSeekApi:
    def __init__(self, http: httpx.BaseTransport, policy: RetryPolicy | None = None) -> None:
        self._http = http
        self._policy = policy or RetryPolicy()

    def complete(self, body: bytes, scope: Scope) -> Completion | None:
        """The retry is here, so advisors, memory writes and earlier tool rounds are not repeated."""
        return self._policy.run(lambda: self._attempt(body, scope), scope)

    def stream(self, body: bytes, parent: Scope) -> Generator[Completion, None, None]:
        """No retry and no error handler: even a 503 reaches the caller at once."""
        with self._exchange(body, parent, "WebClientRequestException") as response:
            status = f"{response.status_code} {response.reason_phrase} from POST {PATH}"
            if response.is_error:
                raise JavaError(_web_client_error(response.status_code), status)
            try:
                yield from read_chunks(event.data for event in EventSource(response).iter_sse())
            except httpx.TransportError as error:
                message = f"{status}, but response failed with cause: {error}"
                raise JavaError("WebClientResponseException", message, io_error(error)) from None

    def _attempt(self, body: bytes, parent: Scope) -> Completion | None:
        with self._exchange(body, parent, "ResourceAccessException") as response:
            # Once the headers are in, a failure is no longer one of the kinds that are retried.
            try:
                response.read()
                if not response.is_error:
                    return decode_completion(response.text, chunk=False) if response.content else None
            except (httpx.TransportError, JavaError) as error:
                cause = error if isinstance(error, JavaError) else io_error(error)
                raise JavaError("RestClientException", "Error while extracting response", cause) from None
            raise self._policy.error_for(response.status_code, response.text)

    @contextmanager
    def _exchange(self, body: bytes, parent: Scope, no_response: str) -> Iterator[httpx.Response]:
        """The span stays open until the body ends."""
        with open_exchange(parent) as scope:
            try:
                response = post(self._http, body)
            except httpx.TransportError as error:
                scope.annotate({"status": "CLIENT_ERROR"})
                raise JavaError(
                    no_response, f'I/O error on POST request for "{PATH}"', io_error(error)
                ) from None
            scope.annotate({"status": str(response.status_code)})
            with closing(response):
                yield response


def _web_client_error(status: int) -> str:
    if status in _SUBCLASSES:
        return f"WebClientResponseException${_SUBCLASSES[status]}"
    return "WebClientResponseException" if status in _KNOWN else "UnknownHttpStatusCodeException"
