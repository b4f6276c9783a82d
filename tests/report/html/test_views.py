"""What a reader sees and can do, on the demo repository."""

import html_pages
import pytest
from html_pages import PHONE, WIDE, follow, go, navigate, open_finding, overflows, texts

from recursive_gate.report import render

pytestmark = pytest.mark.slow

axe, browser, demo, visit = html_pages.axe, html_pages.browser, html_pages.demo, html_pages.visit
LOGIN = "03-account-login"


@pytest.fixture(scope="module")
def audit(demo):
    return demo.audit(stories=True)


def short(demo, subject):
    return demo.git("log", "-1", "--format=%H", "--grep", subject)[:7]


def test_the_first_screen_has_the_verdict_the_checks_and_what_matters_most(audit, visit):
    page = visit(audit)
    assert page.title() == "Audit failed · storefront"
    assert texts(page, ".verdict div p")[0].startswith("1 of 8 runs is broken. 2 errors, ")
    assert texts(page, ".check :is(a, b)") == ["Hashes", "Order", "Addenda", "Diff", "Record"]
    assert texts(page, ".outcome")[:3] == ["OK", "OK", "1 error"]
    assert texts(page, ".highlights h3")[:2] == [
        "A locked document was rewritten or unlocked",
        "A changed file is in no file list",
    ]
    assert texts(page, ".excerpt :is(del, ins)") == ["lock the account", "log a warning"]
    last = page.locator(".highlights > li").nth(1).bounding_box()
    assert last["y"] + last["height"] <= WIDE["height"]


def test_the_board_puts_each_run_under_its_phase_with_its_mark(audit, visit):
    page = visit(audit)
    lanes = {
        lane.get_attribute("aria-label"): texts(lane, ".card :is(strong, .badge)")
        for lane in page.locator(".lane").all()
    }
    finished = lanes.pop("Finished")
    assert lanes == {
        "Requirements": ["08-returns", "Clean"],
        "Analysis": ["07-gift-cards", "Clean"],
        "Plan": ["06-stock-alerts", "Clean"],
        "Implementation": [],
        "Verification": ["05-discount-codes", "Clean"],
        "Closeout": [],
    }
    assert finished[::2] == ["03-account-login", "02-card-payments", "04-order-export", "01-product-search"]
    assert finished[1::2] == ["Broken", "Waived", "Clean", "Clean"]
    page.get_by_label("State").select_option("broken")
    page.get_by_role("searchbox").fill("LOGIN")
    assert texts(page, ".card strong") == ["03-account-login"]


def test_a_timeline_tells_of_seals_a_deletion_and_its_repair(audit, demo, visit):
    page = visit(audit)
    follow(page, "04-order-export")
    assert texts(page, ".action") == [
        "Sealed 00-requirements.md",
        "Sealed 01-as-is.md 02-to-be-plan.md",
        "Sealed 03-implementation-summary.md",
        "Deleted 01-as-is.md",
        "Restored 01-as-is.md",
        "Resolved locked-deleted in 01-as-is.md",
        "Sealed 04-test-summary.md 05-manual-qa.md",
        "Code 2 files changed",
    ]
    restored = f"2026-03-07 05:57 Restore the sealed analysis {short(demo, 'Restore the')} · maintainer"
    assert texts(page, ".timeline > li")[4].startswith(restored)
    go(page, "view=run&run=01-product-search")
    assert "Addendum sealed addenda/02-to-be-plan.addendum-01.md" in texts(page, ".action")


def test_a_run_shows_listed_against_changed_files_and_leads_to_its_rewrite(audit, demo, visit):
    page = visit(audit, "#view=run&run=03-account-login")
    assert texts(page, "section:last-of-type tbody tr")[:2] == [
        "shop/settings.py Modified In no list Not listed",
        "shop/login.py Added By name Listed and changed",
    ]
    follow(page, "02-to-be-plan.md")
    assert texts(page, ".rewrite th")[1] == f"+ As changed in {short(demo, 'Align the plan')}"
    assert texts(page, ".rewrite del")[-1] == "lock the account"
    assert texts(page, ".rewrite ins")[-1] == "log a warning"
    sealed, changed = (page.locator(f".rewrite {tag}").last.bounding_box() for tag in ("del", "ins"))
    assert sealed["y"] == changed["y"] and sealed["x"] < WIDE["width"] / 2 < changed["x"]


def test_after_the_lock_says_who_changed_what(audit, visit):
    page = visit(audit)
    follow(page, "After the lock")
    assert texts(page, "td:first-child") == ["Restored", "Deleted", "Rewritten", "Rewritten", "Addendum sealed"]
    page.get_by_label("Author").select_option("maintainer")
    assert texts(page, "td:nth-child(2)") == [
        "01-as-is.md in 04-order-export",
        "01-as-is.md Waived in 02-card-payments",
    ]


def test_a_waiver_shows_its_reason_and_never_the_redacted_text(audit, visit):
    assert "pay.internal.example" not in render(audit, "html")
    page = visit(audit, "#view=findings&severity=waived")
    assert texts(open_finding(page, "01-as-is.md"), "dd")[-1] == "Removes an internal host name"
    assert page.locator(".rewrite").count() == 0


def test_filters_combine_and_the_address_keeps_them(audit, visit):
    page = visit(audit, "#view=findings")
    page.get_by_label("Severity").select_option("error")
    assert texts(page, ".path") == ["02-to-be-plan.md:14", "shop/settings.py"]
    page.get_by_label("Rule").select_option("addenda")
    page.get_by_label("Author").select_option("coding agent")
    assert texts(page, ".path") == ["02-to-be-plan.md:14"]
    page.get_by_label("Run", exact=True).select_option("03-account-login")
    page.get_by_role("searchbox").fill("warning five")
    open_finding(page, "02-to-be-plan.md")
    before = texts(page, "main")
    page.reload()
    assert texts(page, "main") == before
    assert page.get_by_role("searchbox").input_value() == "warning five"
    follow(page, "03-account-login")
    navigate(page, page.go_back)
    assert texts(page, "main") == before
    page.get_by_role("button", name="Clear filters").click()
    assert texts(page, "[role=status]") == [f"{len(audit.findings)} findings"]
    assert page.url.endswith("#view=findings")


def test_a_link_to_what_the_report_lacks_says_so(audit, visit):
    page = visit(audit, "#view=findings&author=nobody")
    assert texts(page, ".results") == ["No finding matches these filters."]
    go(page, "view=run&run=constructor")
    assert texts(page, "h1") == ["No such run"]
    go(page, "view=__proto__&q=%E0%A4%A")
    assert texts(page, "h1") == ["Audit failed"]


def test_the_keyboard_reaches_a_rewrite(audit, visit):
    page = visit(audit)
    for _ in range(4):
        page.keyboard.press("Tab")
    navigate(page, lambda: page.keyboard.press("Enter"))
    assert texts(page, ":focus") == ["Findings"]
    page.keyboard.type("/align")
    assert page.get_by_role("searchbox").input_value() == "align"
    for _ in range(6):  # Past four menus and the button that clears them.
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator(".rewrite ins").last.inner_text() == "log a warning"


@html_pages.chromium_only("set the colour scheme or print")
def test_the_theme_follows_the_system_and_its_button_but_print_is_light_and_open(audit, visit):
    page = visit(audit, "#view=findings", color_scheme="dark")

    def is_dark():
        return page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128")

    assert is_dark()
    for expected in (False, True):
        page.get_by_role("button", name="light and dark").click()
        assert is_dark() == expected
    page.emulate_media(media="print")
    assert not is_dark() and not page.locator("nav").is_visible()
    page.evaluate("addEventListener('beforeprint', () => { window.printed = document.body.innerText })")
    page.pdf()
    assert "log a warning" in page.evaluate("printed")
    assert page.locator("details[open]").count() == 0


@pytest.mark.parametrize(("viewport", "scheme"), [(WIDE, "dark"), (PHONE, "light")], ids=["wide dark", "phone light"])
def test_every_view_fits_and_is_accessible(audit, axe, visit, viewport, scheme):
    page = visit(audit, viewport=viewport, color_scheme=scheme)
    rewrite = next(found for found in audit.findings if found.diff).fingerprint
    for view in (
        "q=0",
        f"view=findings&open={rewrite}",
        "view=changes",
        "view=review",
        "view=unfinished",
        f"view=run&run={LOGIN}",
    ):
        go(page, view)
        assert not overflows(page), view
        assert axe(page) == [], view


def test_a_broken_card_says_why_and_is_found_by_its_words(audit, visit):
    page = visit(audit)
    assert texts(page, ".card .reason") == [
        "A locked document was rewritten or unlocked, and more",
    ]
    for words, found in (("broken unlocked", LOGIN), ("waived", "02-card-payments"), ("1 addendum", None)):
        page.get_by_role("searchbox").fill(words)
        assert texts(page, ".card strong") == [found or "01-product-search"]


def test_a_search_finds_a_rewrite_by_the_commit_that_sealed_it(audit, visit):
    rewrite = next(found for found in audit.errors if found.diff)
    page = visit(audit, f"#view=findings&severity=error&q={rewrite.sealed_in[:7]}")
    assert texts(page, ".path") == ["02-to-be-plan.md:14"]
    go(page, f"view=changes&q={rewrite.sealed_in[:7]}")
    assert texts(page, "td:first-child") == ["Rewritten"]


def test_every_control_on_a_phone_has_room_for_a_finger(audit, visit):
    page = visit(audit, viewport=PHONE)
    for view in ("q=0", "view=findings&q=e", "view=review", f"view=run&run={LOGIN}"):
        go(page, view)
        controls = page.locator(":is(button, input, select, summary, nav a, .kinds a):visible")
        sizes = controls.evaluate_all("(all) => all.map((one) => Math.min(one.offsetWidth, one.offsetHeight))")
        assert min(sizes) >= 44, view
