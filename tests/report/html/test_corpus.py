"""The page for a real history."""

import json
import re
from collections import Counter

import html_pages
import pytest
from html_pages import PHONE, follow, go, open_finding, overflows, rows, texts

pytestmark = pytest.mark.slow

axe, browser, visit = html_pages.axe, html_pages.browser, html_pages.visit
RUN = "14-router-runtime-ui-foundation"


def test_an_auditor_finds_the_rewrite_in_run_14(corpus, axe, visit, tmp_path):
    corpus.cli("audit", "--format", "html", "--output", str(tmp_path / "audit.html"), code=1)
    page = visit(tmp_path / "audit.html")
    assert texts(page, ".verdict div p")[0].startswith("4 of 20 runs are broken. 30 errors")
    assert texts(page, ".highlights h3")[:2] == [
        f"6 locked documents were rewritten or unlocked, in {RUN}",
        "18 documents say LOCKED, but have no real hash or time",
    ]
    assert sorted(name[:2] for name in texts(page, ".card.broken strong")) == ["14", "17", "18", "19"]
    assert axe(page) == []

    follow(page, "All findings")
    page.get_by_label("Run", exact=True).select_option(RUN)
    page.get_by_label("Severity").select_option("error")
    assert texts(page, "[role=status]")[0].startswith("6 of ")
    rewrite = open_finding(page, "08-memory-impact.md")
    assert texts(rewrite, "th") == ["\N{MINUS SIGN} As sealed in ae0ce87", "+ As changed in f81186e"]
    line = rewrite.locator("tr").filter(has_text="Re-read the final state and decisions ledger")
    assert (texts(line, "del"), texts(line, "ins")) == (["foundation"], ["plus downstream-streaming"])
    assert axe(page) == []

    follow(page, RUN)
    assert texts(page, ".entry h3")[:2] == [
        "Implement run 14 runtime UI foundation",
        "Complete run 14 runtime UI foundation",
    ]
    assert len(texts(page.locator(".action").filter(has_text="Rewritten"), "a")) == 6
    assert axe(page) == []

    page.set_viewport_size(PHONE)
    for view in ("view=", f"view=run&run={RUN}", "view=changes", "view=findings"):
        go(page, view)
        assert not overflows(page), view
    open_finding(page, "03-implementation-summary.md")
    assert not overflows(page)


def number(text):
    return int(re.search(r"\d[\d,]*", text)[0].replace(",", ""))


def show_all(page):
    page.evaluate("""() => {
        const next = () => [...document.querySelectorAll('button')].find((one) => one.textContent === 'Show all');
        for (let button; (button = next()); ) button.click();
    }""")


def changed_by(corpus, commit):
    lines = corpus.git(
        "diff-tree", "-r", "--no-renames", "--name-status", "--root", "-m", "--first-parent", "--no-commit-id", commit
    ).splitlines()
    return {line[2:]: line[0] for line in lines}


def test_every_row_and_count_agrees_with_git_and_the_json(corpus, visit, tmp_path):
    corpus.cli("audit", "--format", "html", "--output", str(tmp_path / "audit.html"), code=1)
    report = json.loads(corpus.cli("audit", "--format", "json", code=1).stdout)
    page = visit(tmp_path / "audit.html")
    tracked = corpus.git("ls-files").splitlines()
    folders = {path.rpartition("/")[0] for path in tracked if path.endswith("/00-requirements.md")}
    folders = {folder for folder in folders if re.search(r"\.recursive/run/[^/]+$", folder)}

    check_overview(page, report, corpus, folders)
    check_findings(page, report, corpus)
    check_review(page, report, corpus)
    after_the_lock = sum(check_run(page, report, corpus, folder, tracked) for folder in sorted(folders))
    go(page, "view=changes")
    show_all(page)
    assert page.locator("tbody tr").count() == number(texts(page, "nav a")[4]) == after_the_lock


def check_overview(page, report, corpus, folders):
    errors = [found for found in report["findings"] if found["severity"] == "error"]
    broken = {found["folder"] for found in errors}
    banner = texts(page, ".verdict div p")[0]
    assert banner.startswith(f"{len(broken)} of {len(folders)} runs are broken. {len(errors)} errors")
    assert sum(map(int, re.findall(r"(\d+) (?:past )?warning", banner))) == report["counts"]["warnings"]
    assert f"{corpus.git('rev-list', '--count', 'HEAD')} commits" in texts(page, ".scope")[0]
    for tile in page.locator(".check").all():
        group, outcome = texts(tile, ":is(a, b)")[0].lower(), texts(tile, ".outcome")[0]
        own = [found for found in report["findings"] if found["group"] == group]
        counted = Counter(found["severity"] for found in own if found in errors or not found["resolved_in"])
        assert {word: int(times) for times, word in re.findall(r"(\d+) (error|warning)", outcome)} == counted
    for link in page.locator(".highlights > li:has(> .error) h3 a").all():
        rule = re.search(r"rule=([\w-]+)", link.get_attribute("href"))[1]
        paths = {found["path"] for found in errors if found["rule"] == rule}
        assert len(paths) == (1 if link.inner_text().startswith("A ") else number(link.inner_text()))
    cards = {texts(card, "strong")[0]: card for card in page.locator(".card").all()}
    assert sorted(cards) == sorted(folder.rpartition("/")[2] for folder in folders)
    for run, card in cards.items():
        said = re.findall(r"(\d+) (?:past )?(?:error|warning)", " ".join(texts(card, ".quiet")))
        assert sum(map(int, said)) == sum(found["run"] == run for found in report["findings"]), run
        assert bool(texts(card, ".reason")) == any(found["run"] == run for found in errors)


def check_findings(page, report, corpus):
    go(page, "view=findings")
    show_all(page)
    shown = []
    for group in page.locator(".group").all():
        (rule,) = texts(group, ".group-head .mono")
        shown += [[rule, path] for path in texts(group, ".path")]
    wanted = []
    for found in report["findings"]:
        name = found["path"].removeprefix(f"{found['folder']}/")
        wanted.append([found["rule"], f"{name}:{found['line']}" if found["line"] else name])
    assert sorted(shown) == sorted(wanted)
    for found in (found for found in report["findings"] if found["diff"]):
        go(page, f"view=findings&open={found['fingerprint']}")
        versions = [f"{found[key]}:{found['path']}" for key in ("sealed_in", "commit")]
        words = corpus.git("diff", "--minimal", "--word-diff=porcelain", "--word-diff-regex=[^ ,]+", *versions)
        for tag, sign in (("del", "-"), ("ins", "+")):
            by_git = " ".join(line for line in words.splitlines() if line.startswith(sign))
            marked = re.findall(r"`/[^`\s]+`", " ".join(texts(page, f".rewrite {tag}")))
            assert marked or tag == "del"
            assert [path for path in marked if path not in by_git] == [], (found["path"], tag)


def check_review(page, report, corpus):
    review = report["review"]
    go(page, "view=review")
    show_all(page)
    # The JSON keeps every item. People are spared prose that had no run, and two routine warnings.
    shown = {re.sub(r":\d+$", "", path).rpartition("/")[2] for path in texts(page, ".attention .path")}
    names = {item["path"].rpartition("/")[2]: item["kind"] for item in review["attention"]}
    assert shown <= names.keys()
    routine = [found for found in report["findings"] if found["rule"] in ("memory-stale", "workflow-changed")]
    routine_names = {found["path"].rpartition("/")[2] for found in routine}
    for name in names.keys() - shown:
        assert names[name] == "no-run" or (names[name] == "warning" and name in routine_names)
    assert number(texts(page, "nav a")[1]) == page.locator(".attention > li").count()
    assert sorted(texts(page, ".reviewed h3")) == sorted(run["id"] for run in review["runs"])
    assert [(path.partition(" was ")[0], change.lower(), run) for path, change, run, *_ in rows(page, "Files")] == [
        (file["path"], file["change"], file["run"] or "No run") for file in review["files"]
    ]
    for commit, subject, files in rows(page, "Commits with no run"):
        assert subject == corpus.git("log", "-1", "--format=%s", commit[:7])
        assert 0 < number(files) <= len(changed_by(corpus, commit[:7]))


def check_run(page, report, corpus, folder, tracked):
    """Returns how many things happened after a lock."""
    run = folder.rpartition("/")[2]
    go(page, f"view=run&run={run}")
    show_all(page)
    documents = rows(page, "Documents")
    phases = {path for path in tracked if re.fullmatch(rf"{re.escape(folder)}/0[^/]*\.md", path)}
    assert phases <= {f"{folder}/{name}" for name, _, _ in documents} <= set(tracked)
    for name, state, sealed in documents:
        if sealed != "Not sealed":
            is_changed = bool(corpus.git("diff", "--name-only", sealed[:7], "HEAD", "--", f"{folder}/{name}"))
            assert state == ("Rewritten" if is_changed else "Sealed"), (run, name)

    history = corpus.git("rev-list", "--topo-order", "--reverse", "--abbrev-commit", "--abbrev=7", "HEAD").split()
    commits = texts(page, ".entry > p .commit")
    assert commits == [commit for commit in history if commit in commits]
    code = {}
    for commit, entry in zip(commits, page.locator(".entry").all(), strict=True):
        changed = changed_by(corpus, commit) if commit != history[0] else {}
        for deed in texts(entry, ".action"):
            if deed.startswith("Code"):
                assert number(deed) <= len(changed)
                code |= {path: code.get(path, "") + status for path, status in changed.items()}
            elif changed and not deed.startswith("Resolved"):
                assert {f"{folder}/{name}" for name in re.findall(r"\S+\.md", deed)} <= changed.keys(), (run, deed)

    files = rows(page, "Listed against changed files")
    own = [found for found in report["findings"] if found["folder"] == folder]
    results = {path: result for path, _, _, result in files}
    for rule, result in (
        ("diff-unlisted", ("Not listed", "A change is not listed")),
        ("diff-unchanged", "Listed"),
        ("diff-invented", "Listed"),
    ):
        for path in (path for found in own if found["rule"] == rule for path in found["files"] or [found["path"]]):
            assert results[path].startswith(result) and results[path] != "Listed and changed", (run, path)
    for path, change, _, _ in files:
        outside = re.fullmatch(r"(\w)\w+ in (\w+), which is tied to no run", change)
        if outside:
            assert path in changed_by(corpus, outside[2]) and outside[2] not in commits, (run, path)
        else:
            assert change == "Not in the run's commits" or change[0] in code[path], (run, path)
    reviewed = {file["path"] for file in report["review"]["files"] if file["run"] == run}
    assert reviewed <= results.keys()
    lines = page.locator(".action").filter(has_text=re.compile("^(Addendum sealed|Rewritten|Deleted|Restored|Moved)"))
    return lines.locator("li").count()
