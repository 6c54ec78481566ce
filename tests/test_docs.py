"""The manual's examples run as shown, in order, in an empty folder."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from lifecycle.lab import schema

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8"))


def name(page):
    return page.name


@pytest.mark.parametrize(
    "page", [page for page in PAGES if {"console", "python"} & dict(blocks(page)).keys()], ids=name
)
def test_the_examples_work(page, cli, request):
    """A YAML block that opens with `# NAME.yaml` is a file. Output that is shown must appear."""
    shutil.copytree(ROOT / "examples" / "own-advisor", "examples/own-advisor")
    shutil.copy(ROOT / "tests" / "traces" / "call-429.jsonl", "traces.jsonl")
    names = {}
    for language, text in blocks(page):
        if language == "python":
            exec(text, names)
        elif file := re.match(r"# (\S+\.yaml)\n", text):
            Path(file[1]).write_text(text, "utf-8")
        for session in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:] if language == "console" else ():
            command, *shown = session.splitlines()
            program, *arguments = shlex.split(command, comments=True)
            if {"jvm", "verify"} & set(arguments):
                request.getfixturevalue("java")
            result = cli(*arguments)
            finds_something = arguments[0] in ("explore", "trace")
            assert (program, result.code, result.err * bool(result.code > 1)) == (
                "lifecycle",
                finds_something,
                "",
            ), command
            output = " ".join((result.out + result.err).split())
            parts = [" ".join(part.split()) for line in shown for part in line.split("...")]
            assert [part for part in parts if part not in output] == [], command


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_key_of_the_lab_format_is_documented():
    manual = " ".join(
        (ROOT / "docs" / page).read_text("utf-8") for page in ("lab-format.md", "langchain4j.md")
    )
    parts = [
        part for part in vars(schema).values() if isinstance(part, type) and issubclass(part, schema.Part)
    ]
    keys = {
        key for part in parts for key in (*part.__struct_encode_fields__, part.__struct_config__.tag) if key
    }
    assert (
        sorted(key for key in keys - {"AdvisorBase"} if not re.search(rf"[`{{ .]{key}[`:,}}]", manual)) == []
    )
