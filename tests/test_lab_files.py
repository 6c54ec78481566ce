"""Lab files as people type and save them."""

import json
import re
from pathlib import Path

import jsonschema
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifecycle.core.errors import InputError
from lifecycle.lab import files
from lifecycle.lab.schema import Lab, Step, Turn

STARTER = (Path(files.__file__).parent / "starters" / "spring-ai.yaml").read_text("utf-8")
CHINESE = "title: 你好\nturns:\n  - user: 天气如何？\n    provider: [{reply: 晴}]\n    expect: {text: 晴}\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "turns:\n  - provider:\n      - stauts: 500",
            'x:3: unknown key "stauts" in entry 1 of "provider". Did you mean "status"?',
        ),
        ("turns:\n  - reads: twice", 'x:2: "reads" must be a whole number from 0 to 100, not "twice".'),
        ("title: a\ntitle: b", 'x:2: duplicate key "title"; it is also on line 1. Keep one.'),
        (
            "tools: {weather: {}}\nclient:\n  tools: [wether]",
            'x:3: the tool "wether" is not defined. Did you mean "weather"?',
        ),
        ("client:\n  advisors: [{kind: memroy}]", 'Did you mean "memory"?'),
        ("turns:\n  - provider: [{reply: Hi, there}]", "Put quotes around text that holds a comma."),
        ("turns:\n\t- user: a", "Indent with spaces, not tabs."),
        ("turns:\n  - user：你好\n    mode: call", "U+FF1A"),
        ("title: !!python/object/apply:os.getcwd []", "is not allowed"),
        ("client:\n  advisors: [{kind: ｍｅｍｏｒｙ}]", 'Did you mean "memory"?'),
        ("```yaml\ntitle: a\n```", "Remove the Markdown fence"),
        ("client: {advisors: [memory]}", "Write {kind: memory}."),
        ("advisors: []", 'It belongs under "client".'),
        ("turns:\n  - user：你好", "U+FF1A"),
        ("turns: [" + "".join(f"{{conversation: c{at}}}, " for at in range(1001)) + "]", "is over 1,000,000"),
        ("title: a\n---\ntitle: b", "A file holds one document."),
        ("# nothing", "x:1: the file is empty."),
        ("title: a\x1b[0m", "x:1: the control character U+001B"),
        ("covers: " + "[" * 50 + "]" * 50, "nested more than 40 levels deep"),
        ("covers: " + "[" * 100_000, "nest"),
        ("turns: [{provider: [{times: 100001}]}]", "from 1 to 100000 or forever"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_names_its_line_and_a_fix(text, message):
    with pytest.raises(InputError) as caught:
        files.parse(text, "x")
    assert message in str(caught.value)


def test_aliases_cannot_expand_without_limit():
    chunks, steps, turns = (", ".join([item] * 200) for item in ("x", "*s", "*t"))
    with pytest.raises(InputError, match="aliases expanded"):
        files.parse(f"turns: [&t {{provider: [&s {{reply: [{chunks}]}}, {steps}]}}, {turns}]")


@pytest.mark.parametrize("typed", ["No", "007", "12:30", "1e3", "2026-01-01", "1.10", "0x1F", "true"])
def test_text_stays_as_it_was_typed(typed):
    lab = files.parse(f"turns:\n  - conversation: {typed}\n    provider:\n      - reply: {typed}").lab
    assert (lab.turns[0].conversation, lab.turns[0].provider[0].reply) == (typed, typed)


@pytest.mark.parametrize(
    "saved", [CHINESE.replace("\n", "\r\n").encode(), CHINESE.encode("utf-8-sig")], ids=["crlf", "bom"]
)
def test_a_windows_file_is_the_same_lab(tmp_path, saved):
    (path := tmp_path / "我的 实验.yaml").write_bytes(saved)
    loaded, clean = files.load(path), files.parse(CHINESE)
    assert (loaded.lab, loaded.digest) == (clean.lab, clean.digest)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_another_encoding_is_named_as_the_cause(tmp_path, encoding):
    (path := tmp_path / "lab.yaml").write_bytes(CHINESE.encode(encoding))
    with pytest.raises(InputError, match=r"lab.yaml:1: the file is not UTF-8"):
        files.load(path)


def test_a_key_left_empty_is_empty():
    assert files.parse("title:\nclient:\nturns:").lab == Lab()


def test_a_huge_file_is_refused(tmp_path):
    (path := tmp_path / "lab.yaml").write_bytes(b"#" * (files.MAX_BYTES + 1))
    with pytest.raises(InputError, match="at most 8 MiB"):
        files.load(path)


@given(st.text(), st.lists(st.text(), max_size=3))
def test_a_dumped_lab_reads_back(title, chunks):
    lab = Lab(title=title, turns=[Turn(provider=[Step(reply=chunks)])])
    assert files.parse(files.dump(lab)).lab == lab


@settings(max_examples=400)
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(STARTER)),
            st.integers(0, 12),
            st.text("{}[]:,-&*!|>'\"#?<\n \ta1~", max_size=4),
        ),
        min_size=1,
        max_size=4,
    )
)
def test_a_damaged_lab_loads_or_is_refused_with_its_line(edits):
    text = STARTER
    for at, length, typed in edits:
        text = text[:at] + typed + text[at + length :]
    try:
        lab = files.parse(text, "x").lab
    except InputError as error:
        message = str(error)
    else:
        assert files.parse(files.dump(lab)).lab == lab
        return
    assert re.match(r"x:\d+: ", message)


def test_the_json_schema_accepts_the_bundled_labs_and_refuses_a_wrong_key(cli):
    validator = jsonschema.Draft202012Validator(json.loads(cli("schema").out))
    assert all(validator.is_valid(msgspec.to_builtins(file.lab)) for file in files.bundled_labs())
    assert not validator.is_valid({"turns": [{"usr": "Hello"}]})
