"""A real project's history, where it is at hand."""

from collections import Counter

import pytest

pytestmark = pytest.mark.slow

RUN_14 = ".recursive/run/14-router-runtime-ui-foundation"


def test_the_known_faults_are_found(corpus):
    assert Counter(found.rule for found in corpus.check().errors) == {
        "lock-malformed": 18,
        "locked-edited": 6,
        "phase-early": 5,
    }
    report = corpus.audit()
    assert {found.commit[:7] for found in report.errors if found.rule == "locked-edited"} == {"f81186e"}
    assert {found.run[:2] for found in report.errors} == {"14", "17", "18", "19"}
    record = Counter(found.rule for found in report.findings if found.group == "record")
    assert record == {"memory-stale": 9, "requirement-untraced": 2, "evidence-edited": 2, "ledger-stale": 1}


def test_baseline_and_one_commit_adopt_it(corpus):
    corpus.git("switch", "-qc", "adopt")
    corpus.cli("baseline")
    assert corpus.at_merge().ok
    corpus.tamper(f"{RUN_14}/04-test-summary.md")
    assert [found.path for found in corpus.check().errors] == [f"{RUN_14}/04-test-summary.md"]
