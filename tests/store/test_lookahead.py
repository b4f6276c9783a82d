"""A second process may read documents and their lists. It changes no verdict, whether it works or not."""

import os
import sys
import time

import pytest
from project import CONFIG, QA, errors

from recursive_gate.store import lookahead, texts

ANSWERS = 6  # The summary, the tests and the QA, each as a document and as a list.


@pytest.fixture
def expected(project, monkeypatch):
    """The audit of a run that lists one of its two files in its QA, under a heading of the project's own."""
    project.write(CONFIG, "file-list-headings: [Touched up]\n")
    project.land()
    project.finish("app/report.py", "app/legacy.py", summary="")
    project.lock(QA, "\n## Touched up\n\n- `app/report.py`\n")
    project.land()
    report = project.audit(cache=False)
    assert errors(report) == [("diff-unlisted", "app/legacy.py")]
    monkeypatch.setattr(texts, "_MANY_DOCUMENTS", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    return report


def test_it_reads_the_lists_as_the_gate_does_and_runs_nothing_of_the_repository(project, expected, monkeypatch):
    answers = []

    class Awaited(lookahead.Lookahead):
        def __init__(self, jobs):
            super().__init__(jobs)
            deadline = time.monotonic() + 30
            while len(self.ready) < ANSWERS and time.monotonic() < deadline:
                time.sleep(0.01)
            answers.extend(self.ready)

    for module in ("pickle.py", "recursive_gate/__init__.py"):
        project.write(module, "raise SystemExit\n")
    monkeypatch.chdir(project.path)
    monkeypatch.setattr(lookahead, "Lookahead", Awaited)
    assert project.audit(cache=False) == expected and len(answers) == ANSWERS


@pytest.mark.parametrize("executable", ["no-such-python", "false"])
def test_an_audit_does_without_it(project, expected, monkeypatch, executable):
    monkeypatch.setattr(sys, "executable", executable)
    assert project.audit(cache=False) == expected


def test_an_audit_reads_what_is_too_much_to_share(project, expected, monkeypatch):
    monkeypatch.setattr(texts, "_BYTES_SHARED", 500)
    assert project.audit(cache=False) == expected
