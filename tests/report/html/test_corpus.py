"""The page for a real history."""

import html_pages
from html_pages import PHONE, follow, go, open_finding, overflows, texts

axe, browser, visit = html_pages.axe, html_pages.browser, html_pages.visit
RUN = "14-router-runtime-ui-foundation"


def test_an_auditor_finds_the_rewrite_in_run_14(corpus, axe, visit, tmp_path):
    corpus.cli("audit", "--format", "html", "--output", str(tmp_path / "audit.html"), code=1)
    page = visit(tmp_path / "audit.html")
    assert texts(page, ".verdict div p")[0].startswith("4 of 20 runs are broken. 30 errors")
    assert texts(page, ".highlights h3")[:2] == [
        "6 sealed documents were rewritten or unlocked",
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
    assert len(texts(page.locator(".deed").filter(has_text="Rewritten"), "a")) == 6
    assert axe(page) == []

    page.set_viewport_size(PHONE)
    for view in ("view=", f"view=run&run={RUN}", "view=changes", "view=findings"):
        go(page, view)
        assert not overflows(page), view
    open_finding(page, "03-implementation-summary.md")
    assert not overflows(page)
