"""Opens reports in a headless browser, and fails a test whose page logs, throws or asks for more.

The browser is Chromium, or Firefox with RECURSIVE_GATE_TEST_BROWSER=firefox.
"""

import os
import runpy
from pathlib import Path

import pytest
from project import ROOT, TOOLS, Project
from tools import absent

from recursive_gate.report import render

WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
IS_FIREFOX = os.environ.get("RECURSIVE_GATE_TEST_BROWSER") == "firefox"


def chromium_only(feature):
    """Marks a test that needs something which Playwright cannot make Firefox do."""
    return pytest.mark.skipif(IS_FIREFOX, reason=f"Playwright cannot {feature} in Firefox")


@pytest.fixture(scope="module")
def browser(tool):
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        absent("playwright is not installed")
    program = tool("firefox-esr" if IS_FIREFOX else "chromium")
    # Neither browser can look up a host.
    with sync_playwright() as playwright:
        if IS_FIREFOX:
            # This channel drives an ordinary Firefox, over WebDriver BiDi.
            launched = playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=program,
                firefox_user_prefs={"network.dns.disabled": True},
            )
        else:
            launched = playwright.chromium.launch(
                executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND"]
            )
        yield launched
        launched.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Takes a report or a page's file, and returns the open page. Its `noise` must be empty when the test ends."""
    pages = []

    def open_page(source, fragment="", **options):
        if not isinstance(source, Path):
            text, source = render(source, "html"), tmp_path / f"report-{len(pages)}.html"
            source.write_text(text, encoding="ascii")
        page = browser.new_page(**{"viewport": WIDE, "offline": True, **options})
        pages.append(page)
        page.set_default_timeout(20_000)
        page.noise = noise = []
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(error.stack))
        page.on("dialog", lambda dialog: (noise.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(source.as_uri()) or noise.append(request.url))
        page.goto(source.as_uri() + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert [line for page in pages for line in page.noise] == []


@pytest.fixture(scope="module")
def axe():
    """Lists a page's serious and critical violations."""
    script = TOOLS / "node_modules" / "axe-core" / "axe.min.js"
    if not script.exists():
        absent(f"axe-core is not installed; run: npm install --prefix {TOOLS} axe-core")
    source = script.read_text(encoding="utf-8")

    def violations(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(source)
        found = page.evaluate("axe.run({resultTypes: ['violations']}).then((results) => results.violations)")
        serious = [rule for rule in found if rule["impact"] in ("serious", "critical")]
        return [(rule["id"], node["html"], node["failureSummary"]) for rule in serious for node in rule["nodes"][:3]]

    return violations


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The repository in the README's screenshot."""
    return Project(
        runpy.run_path(ROOT / "docs" / "demo.py")["build"](tmp_path_factory.mktemp("demo") / "storefront").top
    )


def texts(within, selector):
    """The visible text of each match, on one line."""
    return [" ".join(text.split()) for text in within.locator(selector).all_inner_texts()]


def rows(page, heading):
    """The text of each cell, row by row, of the table in that section."""
    title = page.get_by_role("heading", name=heading, exact=True)
    table_rows = page.locator("section").filter(has=title).locator("tbody tr")
    return table_rows.evaluate_all(
        r"""(all) => all.map((row) => [...row.cells].map(
            (cell) => cell.innerText.replace(/\s+/g, " ").trim()))"""
    )


def navigate(page, action):
    """Does something that changes the address, and waits until the page has drawn the new view."""
    page.evaluate("() => { window.drawn = new Promise((done) => addEventListener('hashchange', done, {once: true})) }")
    action()
    page.evaluate("window.drawn.then(() => null)")


def follow(page, name):
    navigate(page, page.get_by_role("link", name=name).first.click)


def go(page, fragment):
    navigate(page, lambda: page.evaluate("(fragment) => { location.hash = fragment }", fragment))


def open_finding(page, text):
    row = page.locator("details.finding").filter(has_text=text).first
    row.locator("summary").click()
    row.locator(".facts").wait_for()
    return row


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
