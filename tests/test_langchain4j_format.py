"""One lab format for two frameworks: what one lacks is refused on it, with its line."""

import pytest
from msgspec.structs import fields

from lifecycle.aiservices.method import Method, Parameter
from lifecycle.core.errors import InputError
from lifecycle.lab.files import parse
from lifecycle.lab.frameworks import LACKS
from lifecycle.lab.interfaces import call_of

MEMORY = "client: {advisors: [{kind: memory}]}\n"


def refusal(framework, text):
    with pytest.raises(InputError) as raised:
        parse(f"framework: {framework}\n{text}", "lab.yaml")
    return str(raised.value)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("turns: [{user: Hi, returns: int}]", "returns"),
        ("client: {max_round_trips: 100}", "max_round_trips"),  # its default
        ("model: {send_thinking: true}", "send_thinking"),
        ("client: {advisors: [{kind: safeguard, words: [a], rewrite: b}]}", "rewrite"),
        ("turns: [{expect: {callbacks: []}}]", "callbacks"),
        ("turns: [{expect: {memory: {a: [{user: Hi, format: int}]}}}]", "format"),
    ],
)
def test_spring_refuses_langchain4js_keys(text, key):
    expected = f'lab.yaml:2: Spring AI has no "{key}" here. It needs `framework: langchain4j`.'
    assert refusal("spring-ai", text).startswith(expected)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("client: {advisors: [{kind: probe, order: 1}]}", 'no advisor of kind "probe"'),
        ("client: {advisors: [{kind: memory, order: 1}]}", "Guardrails run in list order."),
        ("client: {options: {temperature: 1}}", "Set options in `model.options`."),
        ("memory: {store: sql}", 'no "store" here'),
        ("turns: [{user: Hi, advisors: [{kind: memory}]}]", "Move it to `client`."),
        ("turns: [{user: Hi, view: entity}]", "Use `returns`."),
        ("turns: [{user: Hi, expect: {waits: [0.5]}}]", "random jitter"),
        ("turns: [{}]", "needs a user message"),
        ("turns: [{user: Hi, reads: 0}]", '"reads" is 1, or 0 for a stream'),
        ("turns: [{user: Hi, mode: stream, returns: int}]", "returns a TokenStream"),
        ("client: {advisors: [{kind: memory}, {kind: memory}]}", "has one memory"),
        ("client: {tools: [t, t]}\ntools: {t: {}}", 'two tools named "t"'),
        ("client: {advisors: [{kind: output-guard, words: [a], retry: true, reprompt: b}]}", "Keep one."),
        (
            "client: {advisors: [{kind: output-guard, words: []},"
            " {kind: output-guard, words: [], attempts: 3}]}",
            "one `maxRetries`",
        ),
        ("memory: {initial: {a: [{tool: null}]}}", "no tool message without a result"),
        ("memory: {initial: {a: [{user: Hi, format: int}]}}", 'for messages under "expect"'),
        pytest.param(f"turns: [{{user: Hi, system: {'好' * 22_000}}}]", "at most 65,535 bytes", id="long"),
        pytest.param(
            f"turns: [{{user: Hi, user_params: {dict.fromkeys(range(255), 'v')}}}]", "at most 254", id="wide"
        ),
    ],
)
def test_langchain4j_refuses_what_no_service_can_be(text, problem):
    [line] = refusal("langchain4j", text).splitlines()
    assert line.startswith("lab.yaml:2: ")
    assert problem in line


def test_the_table_names_only_real_keys():
    for parts, keys, _ in (row for rows in LACKS.values() for row in rows):
        for part in parts if isinstance(parts, tuple) else [parts]:
            assert set(keys.split()) <= {"kind", *(field.name for field in fields(part))}


@pytest.mark.parametrize(
    ("text", "method", "arguments"),
    [
        ("turns: [{user: Hi, conversation: a}]", Method(), ["Hi"]),
        (
            MEMORY + "turns: [{user: Hi, conversation: a, mode: stream}]",
            Method(parameters=(Parameter("MemoryId"), Parameter("UserMessage")), returns="stream"),
            ["a", "Hi"],
        ),
        (
            "client: {system: S, user: U, system_params: {x: a}}\n"
            "turns: [{user_params: {y: b}, returns: int}]",
            Method(
                parameters=(Parameter("V", "x"), Parameter("V", "y")), system="S", user="U", returns="int"
            ),
            ["a", "b"],
        ),
    ],
)
def test_a_turn_is_one_interface_method(text, method, arguments):
    lab = parse(f"framework: langchain4j\n{text}").lab
    assert call_of(lab, lab.turns[0]) == (method, arguments)
