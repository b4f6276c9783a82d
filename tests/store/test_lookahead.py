"""A second process may read documents and their lists. It changes no verdict, whether it works or not."""

import os
import sys

import pytest
from project import CONFIG, FOLDER, PLAN, QA, errors, rehashed

from recursive_gate.store import lookahead, texts

pytestmark = pytest.mark.slow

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
    monkeypatch.setattr(texts, "_MIN_LOOKAHEAD_DOCUMENTS", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    return report


def await_answers(monkeypatch):
    """Has the gate wait until the second process has ended. Returns the list that gets the names of its answers."""
    answers = []

    class Awaited(lookahead.Lookahead):
        def __init__(self, jobs):
            super().__init__(jobs)
            self.thread.join(60)
            assert not self.thread.is_alive()
            answers.extend(self.ready)

    monkeypatch.setattr(lookahead, "Lookahead", Awaited)
    return answers


def test_it_reads_the_lists_as_the_gate_does_and_runs_nothing_of_the_repository(project, expected, monkeypatch):
    for module in ("pickle.py", "recursive_gate/__init__.py"):
        project.write(module, "raise SystemExit\n")
    monkeypatch.chdir(project.path)
    answers = await_answers(monkeypatch)
    assert project.audit(cache=False) == expected and len(answers) == ANSWERS


@pytest.mark.parametrize("on_disk", ["edited", "longer", "missing", "a folder"])
def test_a_file_on_disk_that_is_not_the_blob_says_nothing(project, expected, monkeypatch, on_disk):
    text = project.read(QA)
    project.remove(QA)
    if on_disk == "edited":
        project.write(QA, rehashed(text.replace("app/report.py", "app/legacy.py")))
    if on_disk == "longer":
        project.write(QA, text + "- `app/legacy.py`\n")
    if on_disk == "a folder":
        project.write(f"{QA}/inside.md", text)
    answers = await_answers(monkeypatch)
    assert project.audit(cache=False) == expected and len(answers) == ANSWERS - 2


def test_for_a_check_it_reads_every_document_on_disk(project, expected, monkeypatch):
    project.tamper()
    project.commit()
    answers = await_answers(monkeypatch)
    assert errors(project.check(cache=False)) == [("locked-edited", PLAN)]
    assert len(answers) == len(list((project.path / FOLDER).glob("*.md")))


def test_a_bare_repository_does_without_it(project, expected):
    project.git("switch", "-q", "main")
    assert errors(project.clone("bare.git", "--bare").audit(cache=False)) == errors(expected)


@pytest.mark.parametrize("executable", ["no-such-python", "false"])
def test_an_audit_does_without_it(project, expected, monkeypatch, executable):
    monkeypatch.setattr(sys, "executable", executable)
    assert project.audit(cache=False) == expected
