"""The page and the maps, in real Chromium."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

MARKUP = '</script><img src=x onerror="document.title=1"> & `|*\\N" \x1b[31m 中文'

# Every pair of texts that touch, and every text that leaves its box.
COLLISIONS = """() => {
  const texts = [...document.querySelectorAll("svg text")].filter((text) => text.textContent.trim());
  const ink = (text) => {
    const { left, right, top, bottom, height } = text.getBoundingClientRect();
    return { left, right, top: top + height * 0.2, bottom: bottom - height * 0.2 };
  };
  const boxes = texts.map(ink);
  const touch = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return texts.filter((text, at) => {
    const frame = text.closest(".node").querySelector("path").getBoundingClientRect();
    return boxes[at].right > frame.right || boxes.slice(0, at).some((other) => touch(other, boxes[at]));
  }).map((text) => text.textContent);
}"""


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1600, "height": 1000}, locale="en-US", offline=True)
    page, trouble = context.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
    yield page
    context.close()
    assert trouble == []


@pytest.fixture
def url(report_folder):
    return (report_folder / "index.html").as_uri()


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("framework", ["spring-ai", "langchain4j"])
def test_no_text_on_a_map_overlaps(page, url, framework, lang):
    page.goto(f"{url}?lang={lang}#map/{framework}")
    assert page.locator("svg text").count() > 100
    assert page.evaluate(COLLISIONS) == []


def test_a_stage_answers_the_five_questions_by_keyboard(page, url):
    page.goto(url)
    stage = page.locator("svg a", has_text="Memory: write 2")
    stage.focus()
    page.keyboard.press("Enter")
    expect(page.locator("dialog table").first.locator("tbody tr")).to_have_count(5)
    assert page.url == f"{url}#stage/spring-ai/memory-after"
    page.keyboard.press("Escape")
    expect(page).to_have_url(f"{url}#map")
    expect(stage).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_be_visible()


def test_a_fault_opens_call_beside_stream_with_a_remedy_and_a_command_that_works(page, url, cli):
    page.goto(url)
    page.locator("svg a", has_text="The guard refuses the question").click()
    call, stream = page.locator("dialog section").nth(0), page.locator("dialog section").nth(1)
    expect(stream).to_contain_text("--mode stream")
    for told in (
        "Put the guard outside memory",
        "What each advisor changed",
        "Requests as sent",
        "Memory before",
    ):
        expect(call).to_contain_text(told)
    assert call.locator(".step i").count() > 10
    replayed = cli(*call.locator("code", has_text="lifecycle").inner_text().split()[1:])
    assert (replayed.code, "poisoned-history" in replayed.out) == (0, True)


def test_the_matrix_filters_and_its_link_keeps_the_filter(page, url):
    page.goto(f"{url}#matrix/spring-ai")
    for name, value in {"anomaly": "poisoned-history", "setup": "guard", "mode": "call"}.items():
        page.select_option(f"select[name={name}]", value)
    page.reload()
    expect(page.locator(".grid td a")).to_have_count(1)
    page.get_by_role("link", name="中文").click()
    expect(page.locator(".grid td a")).to_contain_text("历史被污染")
    page.locator(".grid td a").click()
    expect(page.locator("dialog h2")).to_contain_text("防护拒绝了问题")


@pytest.mark.parametrize(
    "view", ["map/spring-ai", "map/langchain4j", "matrix/langchain4j", "labs", "claims", "comparison"]
)
def test_every_link_leads_somewhere(page, url, view):
    page.goto(f"{url}#{view}")
    links = page.locator("main a").evaluate_all(
        "all => all.map((a) => a.getAttribute('href') ?? a.href.baseVal)"
    )
    assert links
    assert page.evaluate("links => links.filter((link) => !(link in panels))", links) == []


def test_a_users_text_stays_text_in_every_view(page, cli):
    turn = {
        "user": MARKUP,
        "conversation": MARKUP,
        "provider": [{"reply": MARKUP}],
        "expect": {"text": "other"},
    }
    advisors = [{"kind": "memory"}, {"kind": "probe", "name": MARKUP}]
    lab = {
        "title": MARKUP,
        "about": MARKUP,
        "client": {"advisors": advisors},
        "turns": [turn, {"user": "Q", "reads": 0}],
    }
    name = "a <b> & 'c' #1.yaml"
    Path(name).write_text(json.dumps(lab), "utf-8")
    shown = MARKUP.replace("\x1b", "\\x1b")
    results = [
        cli("report", name, "--junit", "out.xml"),
        cli("run", name),
        cli("matrix", name),
        cli("map", name),
    ]
    assert [result.code for result in results] == [1, 1, 0, 1]
    assert not any("\x1b" in result.out + result.err for result in results)
    assert ElementTree.parse("out.xml").find("testcase").get("name") == shown
    assert shown in "".join(ElementTree.parse("map.svg").getroot().itertext()).replace("\n", "")
    assert "<img" not in Path("reports/report.md").read_text("utf-8").replace("\\<", "")
    page.goto(Path("reports/index.html").absolute().as_uri() + "#labs")
    page.get_by_role("link", name=shown).click()
    expect(page.locator("dialog h2")).to_have_text(shown)
    expect(page.locator("dialog .lines").last).to_be_attached()
    assert page.locator("img").count() == 0
