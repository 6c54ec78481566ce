"""The one request that both frameworks make, and addresses that users give."""

import httpx

from lifecycle.core.errors import JavaError
from lifecycle.core.events import Mark
from lifecycle.core.hook import Scope

LOOPBACK = ("localhost", "127.0.0.1", "::1")
PATH = "/chat/completions"
# The twin talks to a transport, not to a client: Java's clients have no cookies or redirects either.
URL = httpx.URL(f"http://deepseek.invalid{PATH}")


def post(transport: httpx.BaseTransport, body: bytes) -> httpx.Response:
    """Returns once the headers are in. The caller reads the body and closes it."""
    response = transport.handle_request(httpx.Request("POST", URL, stream=httpx.ByteStream(body)))
    response.encoding = "utf-8"
    return response


def open_exchange(parent: Scope) -> Scope:
    return parent.open("http", "http post", {"method": "POST", "uri": PATH}, Mark(name="http"))


def io_error(error: httpx.TransportError) -> JavaError:
    """As the JDK's HTTP client throws it."""
    timed_out = isinstance(error, httpx.TimeoutException)
    return JavaError("HttpTimeoutException" if timed_out else "IOException", str(error))


def web_address(text: str) -> httpx.URL | None:
    """None unless it is a whole http or https address."""
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        return None
    return url if url.scheme in ("http", "https") and url.host else None
