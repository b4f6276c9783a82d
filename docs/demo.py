"""Builds a small repository with some history, and takes the README's screenshot of its audit.

python docs/demo.py [--keep FOLDER] [--screenshot FILE]
"""

from __future__ import annotations

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

AGENT, MAINTAINER = "coding agent", "maintainer"
REQUIREMENTS, ANALYSIS, PLAN = "00-requirements.md", "01-as-is.md", "02-to-be-plan.md"
SUMMARY, TESTS, QA = "03-implementation-summary.md", "04-test-summary.md", "05-manual-qa.md"
# The requirements that are left undone, each with the reason that its summary gives.
DEFERRED = {"rank exact matches first": "the database has no index for it yet"}
# The reader's own git settings must not reach the demo, so that its commits are the same
# everywhere.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
ENVIRONMENT |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class Demo:
    """A repository in which one run at a time is worked on, on a branch of its own."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self.now = datetime(2026, 3, 2, 9, tzinfo=UTC)
        self.run = ""
        self.needs: tuple[str, ...] = ()
        top.mkdir(parents=True)
        self.git("init", "-q", "-b", "main")
        self.code("README.md", "shop/app.py", "shop/settings.py")
        self.commit("Start the storefront", MAINTAINER)

    def git(self, *args: str, author: str = AGENT) -> None:
        person = {"NAME": author, "EMAIL": "demo@example.invalid", "DATE": self.now.isoformat()}
        signed = {
            f"GIT_{role}_{key}": value
            for role in ("AUTHOR", "COMMITTER")
            for key, value in person.items()
        }
        subprocess.run(["git", *args], cwd=self.top, env=ENVIRONMENT | signed, check=True)

    def gate(self, *args: str, expect: int = 0) -> None:
        command = [sys.executable, "-m", "recursive_gate", *args]
        done = subprocess.run(
            command, cwd=self.top, env=ENVIRONMENT, capture_output=True, text=True
        )
        if done.returncode != expect:
            raise SystemExit(done.stdout + done.stderr)

    def commit(self, subject: str, author: str = AGENT) -> None:
        self.now += timedelta(hours=5, minutes=17)
        self.git("add", "-A")
        self.git("commit", "-qm", subject, author=author)

    def start(self, run: str, *needs: str) -> None:
        self.run, self.needs = run, needs
        self.git("switch", "-qc", run)

    def land(self) -> None:
        self.now += timedelta(hours=2)
        self.git("switch", "-q", "main")
        self.git("merge", "-q", "--no-ff", "-m", f"Merge {self.run}", self.run, author=MAINTAINER)

    def path(self, name: str) -> str:
        return f".recursive/run/{self.run}/{name}"

    def write(self, path: str, text: str) -> None:
        (self.top / path).parent.mkdir(parents=True, exist_ok=True)
        (self.top / path).write_text(text, encoding="utf-8", newline="\n")

    def code(self, *paths: str) -> None:
        for path in paths:
            self.write(path, f"# {path}, as of {self.now:%Y-%m-%d %H:%M}\n")

    def document(self, name: str, extra: str = "", *, locked: bool = True) -> None:
        status = (
            f"Status: `LOCKED`\nLockedAt: `{self.now:%Y-%m-%dT%H:%M:%SZ}`\n"
            if locked
            else "Status: `DRAFT`\n"
        )
        header = f"Run: `/{self.path('')}`\nPhase: `{Path(name).stem}`\n{status}"
        needs = "".join(f"- R{number}: {need}\n" for number, need in enumerate(self.needs, 1))
        body = f"\n## TODO\n\n- [x] Cover every requirement\n\n## Requirements\n\n{needs}{extra}"
        body += "\n## Coverage Gate\n\nCoverage: PASS\n\n## Approval Gate\n\nApproval: PASS\n"
        lock = (
            f"LockHash: `{hashlib.sha256((header + body).encode()).hexdigest()}`\n"
            if locked
            else ""
        )
        self.write(self.path(name), header + lock + body)

    def plan(self, found: str = "") -> None:
        self.document(REQUIREMENTS)
        self.commit(f"Lock the requirements of {self.run}", MAINTAINER)
        self.document(ANALYSIS, found)
        self.document(PLAN)
        self.commit("Lock the analysis and the plan")

    def implement(self, subject: str, *files: str) -> None:
        self.code(*files)
        file_list = "".join(f"- `{file}`\n" for file in files)
        statuses = ""
        for number, need in enumerate(self.needs, 1):
            if need in DEFERRED:
                statuses += f"- R{number} | Status: deferred | Rationale: {DEFERRED[need]}\n"
            else:
                statuses += f"- R{number} | Status: verified | Changed Files: `{files[0]}`\n"
        self.document(
            SUMMARY,
            f"\n## Files Changed\n\n{file_list}\n## Requirement Completion Status\n\n{statuses}",
        )
        self.commit(subject)

    def verify(self) -> None:
        self.document(TESTS)
        self.document(QA)
        self.commit("Lock the test summary and QA")


def build(top: Path) -> Demo:
    demo = Demo(top)
    for chapter in (_by_the_book, _waived_redaction, _rewritten_plan, _repaired_edit, _under_way):
        chapter(demo)
    return demo


def _by_the_book(demo: Demo) -> None:
    demo.start("01-product-search", "find products by name", "rank exact matches first")
    demo.plan()
    demo.document(
        "addenda/02-to-be-plan.addendum-01.md", "\nRanking uses the database's own index.\n"
    )
    demo.commit("Amend the plan: rank in the database")
    demo.implement("Add product search", "shop/search.py", "shop/app.py", "tests/test_search.py")
    demo.verify()
    demo.land()


def _waived_redaction(demo: Demo) -> None:
    demo.start("02-card-payments", "take card payments through the sandbox")
    demo.plan(found="\nThe sandbox is at pay.internal.example.\n")
    demo.implement("Take card payments", "shop/payments.py", "tests/test_payments.py")
    demo.verify()
    demo.land()
    demo.document(ANALYSIS, "\nThe sandbox is on an internal host.\n")
    demo.gate(
        "waive", "locked-edited", demo.path(ANALYSIS), "--reason", "Removes an internal host name"
    )
    demo.commit("Redact a host name from the analysis", MAINTAINER)


def _rewritten_plan(demo: Demo) -> None:
    sign_in = "sign in with an email address and a password"
    demo.start("03-account-login", sign_in, "lock the account after five failed attempts")
    demo.plan()
    demo.needs = (sign_in, "log a warning after five failed attempts")
    demo.document(PLAN)
    demo.commit("Align the plan with the implementation")
    demo.code("shop/settings.py")
    demo.implement("Add login", "shop/login.py", "shop/sessions.py", "tests/test_login.py")
    demo.verify()
    demo.land()


def _repaired_edit(demo: Demo) -> None:
    demo.start("04-order-export", "export every order as CSV")
    demo.plan()
    demo.implement("Export orders", "shop/export.py", "tests/test_export.py")
    demo.git("rm", "-q", demo.path(ANALYSIS))
    demo.commit("Tidy the run folder")
    demo.git("checkout", "-q", "HEAD~", "--", demo.path(ANALYSIS))
    demo.commit("Restore the sealed analysis", MAINTAINER)
    demo.verify()
    demo.land()


def _under_way(demo: Demo) -> None:
    demo.start("05-discount-codes", "apply one discount code to an order")
    demo.plan()
    demo.implement("Apply discount codes", "shop/discounts.py", "tests/test_discounts.py")
    demo.document(TESTS)
    demo.commit("Lock the test summary")
    demo.land()

    demo.start("06-stock-alerts", "email the buyer when an item is back in stock")
    demo.plan()
    demo.land()

    demo.start("07-gift-cards", "pay for part of an order with a gift card")
    demo.document(REQUIREMENTS)
    demo.document(ANALYSIS, locked=False)
    demo.commit("Begin the analysis of gift cards")
    demo.land()

    demo.start("08-returns", "print a return label")
    demo.document(REQUIREMENTS, locked=False)
    demo.commit("Draft the requirements for returns", MAINTAINER)
    demo.land()


def photograph(page_file: Path, screenshot: Path) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            viewport={"width": 1280, "height": 800}, device_scale_factor=1.25, color_scheme="light"
        )
        page.goto(page_file.as_uri())
        page.locator(".card").first.wait_for()
        page.screenshot(path=screenshot, full_page=True)
        browser.close()


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Build the demo repository and take a screenshot of its audit."
    )
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="leave storefront/ and audit.html in FOLDER"
    )
    parser.add_argument(
        "--screenshot", type=Path, metavar="FILE", default=Path(__file__).with_name("audit.png")
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        if (folder / "storefront").exists():
            parser.error(f"{folder / 'storefront'} already exists")
        build(folder / "storefront").gate(
            "audit", "--format", "html", "--output", str(folder / "audit.html"), expect=1
        )
        photograph(folder / "audit.html", options.screenshot)
    print(f"wrote {options.screenshot}")


if __name__ == "__main__":
    main()
