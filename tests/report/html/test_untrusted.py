"""Nothing in a repository can add markup or script to the page."""

import html_pages
import pytest
from html_pages import PHONE, follow, go, navigate, overflows, texts
from project import FOLDER, PLAN, SUMMARY, WAIVERS

from recursive_gate.report import render
from recursive_gate.report.html.data import commit_url_prefix

pytestmark = pytest.mark.slow

browser, visit = html_pages.browser, html_pages.visit
TAG = "<img src=x onerror=alert(1)>"
TEXT = f"""</script><script>alert(2)</script><!--<script>"'>{TAG} [a](javascript:alert(3)) $script &lt;"""
RUN = f"08-{TAG}\"'&run=#"
AUTHOR = 'a" onfocus="alert(4)" &amp; b'  # Git keeps no angle bracket in a name.
FOREIGN = "body :is(img, iframe, style, object, [onerror], [onfocus], a:not([href^='#'])), main script"


@pytest.fixture
def hostile(project):
    folder = f".recursive/run/{RUN}"
    project.git("remote", "add", "origin", "javascript:alert(5)")
    project.finish(folder=folder)
    project.finish("app/other.py", folder=".recursive/run/__proto__")
    project.land()
    project.lock(PLAN.replace(FOLDER, folder), f"R1: {TEXT}\nsafe\u202eevil\u2028\x1b[2J\n{'w' * 300}\n")
    project.lock(f"{folder}/addenda/02-to-be-plan.{TAG}.addendum-01.md")
    project.lock(
        f"{folder}/addenda/{SUMMARY.rpartition('/')[2][:-3]}.addendum-01.md", f"## Files Changed\n\n- `lib/{TAG}.js`\n"
    )
    project.code(f"app/{TAG}.py", "app/caf\udce9.py")
    project.tamper(".recursive/run/__proto__/01-as-is.md")
    project.cli("waive", "locked-edited", ".recursive/run/__proto__/01-as-is.md", "--reason", TEXT)
    project.git("add", "-A")
    project.git("commit", "-qm", TEXT, "--author", f"{AUTHOR} <author@example.invalid>")
    project.land()
    assert "reason" in project.read(WAIVERS)
    return project.audit(stories=True)


def test_hostile_text_stays_text_even_without_the_content_policy(hostile, visit):
    page = visit(hostile, bypass_csp=True, viewport=PHONE)

    def shown():
        page.evaluate("document.querySelectorAll('details').forEach((row) => { row.open = true })")
        for row in page.locator("details").all():
            row.locator(".facts").wait_for()
        assert page.locator(FOREIGN).count() == 0
        assert page.locator("script").count() == 2
        assert not overflows(page)
        return page.locator("main").inner_text()

    assert RUN in shown()
    follow(page, "Findings")
    findings = shown()
    for text in (f"R1: {TEXT}", AUTHOR, f"app/{TAG}.py", r"safe\u202eevil\u2028\x1b[2J", r"app/caf\xe9.py"):
        assert text in findings
    assert TEXT in texts(page, "[data-level=waived] dd")
    page.get_by_label("Author").select_option(AUTHOR)
    page.reload()
    assert page.get_by_label("Author").input_value() == AUTHOR
    follow(page, "After the lock")
    assert f"02-to-be-plan.{TAG}.addendum-01.md" in shown()
    navigate(page, page.get_by_role("link", name=RUN).first.click)
    assert texts(page, "h1") == [RUN]
    assert TEXT in shown()
    go(page, "view=run&run=__proto__")
    assert texts(page, "h1") == ["__proto__"]
    go(page, f"view=findings&q={TAG}&rule={TAG}")
    assert "No finding matches" in shown()


def test_the_content_policy_refuses_any_other_script(landed, visit, tmp_path):
    text = render(landed.audit(stories=True), "html")
    (tmp_path / "spliced.html").write_text(text.replace("</main>", "</main><script>window.ran = true</script>", 1))
    page = visit(tmp_path / "spliced.html")
    assert texts(page, ".card strong") == ["07-export"]
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in page.noise.pop().replace("-", " ")


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("https://github.com/team/shop", "https://github.com/team/shop/commit/"),
        ("https://gitlab.com/team/web/shop", "https://gitlab.com/team/web/shop/-/commit/"),
        ("https://github.com.example.invalid/team/shop", ""),
        ("https://example.invalid/github.com/shop", ""),
        ("", ""),
    ],
)
def test_only_github_and_gitlab_get_links(remote, address):
    assert commit_url_prefix(remote) == address


def test_commits_link_to_the_remote_without_its_credentials(landed, visit):
    landed.git("remote", "add", "origin", "https://user:not-a-token@github.com/team/shop.git")
    report = landed.audit(stories=True)
    assert "not-a-token" not in render(report, "html")
    link = visit(report).locator(".verdict a.commit").get_attribute("href")
    assert link == f"https://github.com/team/shop/commit/{landed.git('rev-parse', 'HEAD')}"
