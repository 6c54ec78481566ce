"""One traced request through the twin, beside the same request through Python's usual stacks.

python benchmarks/peers.py      (needs the `bench` extra)

Each side sends 12 messages through three pass-through layers to an httpx mock transport, which returns
the same bytes, and hands its spans to an in-memory exporter. Each runs in a process of its own,
because the peers' instrumentation patches their libraries.
"""

import os
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

import msgspec
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from lifecycle.lab.schema import Step
from lifecycle.provider.frames import frames_of

URL, MODEL = "http://deepseek.invalid", "deepseek-chat"
CHUNKS = ["word "] * 200
MESSAGES = [
    {"role": "system", "content": "Be brief."},
    *({"role": ("user", "assistant")[at % 2], "content": "earlier words " * 8} for at in range(10)),
    {"role": "user", "content": "Sum it up."},
]
REPLIES = {
    stream: [frame.data for frame in frames_of(Step(reply=CHUNKS), "r1", MODEL, 12, stream=stream)]
    for stream in (False, True)
}


def mocked(httpx):
    def answer(request):
        body = msgspec.json.decode(request.content)
        assert len(body["messages"]) == len(MESSAGES)
        stream = bool(body.get("stream"))
        kind = "text/event-stream" if stream else "application/json"
        return httpx.Response(200, headers={"content-type": kind}, content=iter(REPLIES[stream]))

    return httpx.MockTransport(answer)


def traced(exporter):
    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    return provider


def twin(exporter, stream):
    import httpx

    from lifecycle.chain.advisors.base import BaseAdvisor
    from lifecycle.chain.client import ChatClient
    from lifecycle.chain.spec import Spec
    from lifecycle.core.hook import Scope
    from lifecycle.core.messages import Message
    from lifecycle.core.telemetry import trace_of
    from lifecycle.deepseek.api import DeepSeekApi
    from lifecycle.deepseek.model import DeepSeekModel

    advisors = [type(f"Pass{at}", (BaseAdvisor,), {"name": f"pass{at}"})() for at in range(3)]
    client = ChatClient(DeepSeekModel(DeepSeekApi(mocked(httpx))), Spec(advisors=advisors))

    def ask():
        scope = Scope()
        prompted = client.prompt(Spec(messages=[Message(m["role"], m["content"]) for m in MESSAGES]), scope)
        text = "".join(prompted.stream().content()) if stream else prompted.call().content()
        exporter.export(trace_of(scope.hook.spans))
        return text

    return ask


def langchain(exporter, stream):
    import httpx2
    from langchain.agents import create_agent
    from langchain.agents.middleware import AgentMiddleware
    from langchain_deepseek import ChatDeepSeek
    from openinference.instrumentation.langchain import LangChainInstrumentor

    LangChainInstrumentor().instrument(tracer_provider=traced(exporter))
    passing = {"wrap_model_call": lambda self, request, handler: handler(request)}
    layers = [type(f"Pass{at}", (AgentMiddleware,), passing)() for at in range(3)]
    model = ChatDeepSeek(
        model=MODEL, api_key="none", api_base=URL, http_client=httpx2.Client(transport=mocked(httpx2))
    )
    agent = create_agent(model, tools=[], middleware=layers)
    return lambda: agent.invoke({"messages": MESSAGES})["messages"][-1].content


def openai(exporter, stream):
    """It has no middleware, so it is spared the three layers."""
    import httpx2
    from openai import OpenAI
    from opentelemetry.instrumentation.genai.openai import OpenAIInstrumentor

    OpenAIInstrumentor().instrument(tracer_provider=traced(exporter))
    create = OpenAI(
        api_key="none", base_url=URL, http_client=httpx2.Client(transport=mocked(httpx2))
    ).chat.completions.create
    return lambda: "".join(
        chunk.choices[0].delta.content for chunk in create(model=MODEL, messages=MESSAGES, stream=True)
    )


def measure(side, stream):
    """The median milliseconds over three seconds of requests, and the spans of one request."""
    for name in [name for name in os.environ if name.startswith(("OTEL_", "LANGSMITH_", "LANGCHAIN_"))]:
        del os.environ[name]
    exporter = InMemorySpanExporter()
    ask = side(exporter, stream)
    ask()
    times, end = [], time.perf_counter() + 3
    while (start := time.perf_counter()) < end:
        exporter.clear()
        text = ask()
        times.append(time.perf_counter() - start)
        assert text == "".join(CHUNKS)
        assert exporter.get_finished_spans()
    return statistics.median(times) * 1000, len(exporter.get_finished_spans())


def main():
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for work, peer, stream in (("call", langchain, False), ("200-chunk stream", openai, True)):
            (ours, our_spans), (theirs, their_spans) = pool.map(measure, (twin, peer), (stream, stream))
            print(
                f"{work}: twin {ours:.2f} ms ({our_spans} spans), "
                f"{peer.__name__} {theirs:.2f} ms ({their_spans} spans): {theirs / ours:.1f} times"
            )


if __name__ == "__main__":
    main()
