"""Users' waivers store fingerprints: each stays what it is, and covers no later edit."""

import pytest
from faults import FAULTS
from project import ANALYSIS, PLAN, SUMMARY

STORED = {
    "lock-mismatch": "3cad205631b6acdc857144e0d30842e5",
    "lock-malformed": "636cbddbc60d1c86b678b9c33cf1642e",
    "lock-unearned": "3037a4eb0dc8efdda726d814567f32fa",
    "doc-unreadable": "cc996c482bd52a9d7940ff4cb23ac74d",
    "status-unknown": "e06bee3324521bff689fdf30cc4a0843",
    "phase-skipped": "a1b8741b111388dcd64cb380b34d0834",
    "phase-early": "d1596da56966744f735dc1e32b120feb",
    "phase-backfilled": "3a3453a58eab8674963e0b8ba25ca116",
    "phase-unknown": "85255865afd18072c5fb81de8ee99196",
    "code-before-plan": "e34ff452f278ac9034311d04fd88b87d",
    "locked-edited": "f385a43acd244a0511e41eb8881d1ea6",
    "locked-deleted": "29aeb04820d67d05590c9d0684fb6876",
    "locked-moved": "6ebfe502e330d845597a775d34f02e36",
    "addendum-unlocked": "582b18a63aaf70b08625b2f6268839f5",
    "addendum-misnamed": "7755447cc245262dfad43b1e15066a34",
    "diff-unlisted": "d50297a31d48c1ba4b6d1644edf4f342",
    "diff-no-summary": "dda1c5e5727ef72949c5ef5df56f8963",
    "diff-invented": "02a0711a6e955fd013beb502ef82be68",
    "diff-unchanged": "defa349b742467d3a636fb99df749633",
    "diff-broad": "ee005a0cc483fa20f3bcd8ba35d870f8",
    "diff-no-run": "7b824f31a13810f6967da6db1daa4c64",
    "diff-after-lock": "1c7d5142e91e159de9acf9fee156fa98",
    "workflow-changed": "a82331f0b228dd5b5fc0a1e9f5928f65",
    "receipt-invalid": "0411d62e68710316478542eab523d657",
    "receipt-stale": "2f711d8ded8f061488266490910d818c",
    "qa-failed": "5cbba60af5361f9d56052fedf67d703f",
    "qa-unsigned": "78ba77e76ea06308ddcbc71a98848717",
    "run-incomplete": "1aa20b67febd1f3557fe81a034ed8d31",
    "subagent-claim": "7cd8842a7abab3b3ec7863757811a3a3",
    "requirement-untraced": "502ee0b0f55e9b6513e4e89584b2ca76",
    "section-missing": "1ce53871a0de9bbe337dfa5c71f04b5d",
    "addendum-unread": "384267bab9587c6376cc3eb2ea781987",
    "ledger-stale": "7227e7db61ccc9dcde65b8c29f66694d",
    "memory-stale": "7ff869bf7cdf1ca19d0fd61198574af0",
    "evidence-edited": "f118320ec1ee1773f5579c1c6dde6dff",
}


def fingerprint(report, rule):
    (found,) = (found.fingerprint for found in report.findings if found.rule == rule)
    return found


@pytest.mark.parametrize("rule", STORED)
def test_a_stored_fingerprint_still_fits(project, rule):
    FAULTS[rule](project, True)
    assert fingerprint(project.staged() if rule == "code-before-plan" else project.at_merge(), rule) == STORED[rule]


@pytest.mark.parametrize(
    ("rule", "edited"),
    [
        ("lock-mismatch", PLAN),
        ("locked-edited", PLAN),
        ("diff-unlisted", "app/extra.py"),
        ("diff-no-summary", "app/report.py"),
        ("diff-no-run", "app/report.py"),
        ("diff-invented", SUMMARY),
        ("workflow-changed", "AGENTS.md"),
        ("receipt-stale", ANALYSIS),
        ("evidence-edited", None),
    ],
)
def test_a_later_edit_gives_another_fingerprint(project, rule, edited):
    blamed = FAULTS[rule](project, True)
    if edited in (PLAN, ANALYSIS, SUMMARY):
        project.tamper(edited, rehash=rule != "lock-mismatch")
    else:
        project.code(edited or blamed)
    assert fingerprint(project.at_merge(), rule) != STORED[rule]


def test_a_deletion_is_bound_to_what_was_deleted(project):
    project.remove("app/legacy.py")
    first = fingerprint(project.check(), "diff-no-run")
    project.code("app/legacy.py")
    project.land()
    project.remove("app/legacy.py")
    assert fingerprint(project.check(), "diff-no-run") != first
