"""The one request that both frameworks make."""

import httpx

PATH = "/chat/completions"
# The twin talks to a transport, not to a client: Java's clients have no cookies or redirects either.
URL = httpx.URL(f"http://deepseek.invalid{PATH}")


def post(transport: httpx.BaseTransport, body: bytes) -> httpx.Response:
    """Returns once the headers are in. The caller reads the body and closes it."""
    response = transport.handle_request(httpx.Request("POST", URL, stream=httpx.ByteStream(body)))
    response.encoding = "utf-8"
    return response
