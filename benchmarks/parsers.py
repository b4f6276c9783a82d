"""Runs all of the gate's parsers on one input, for fuzzing and for timing."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterable
from pathlib import Path

from recursive_gate.documents import header, lock_repair, notes
from recursive_gate.documents.comparison import compare
from recursive_gate.documents.file_lists import read_listing
from recursive_gate.documents.forms import DEFAULT_REQUIREMENTS, Form, RequirementForm, Trigger
from recursive_gate.documents.outline_limits import read_within_limits
from recursive_gate.documents.parts import Parts
from recursive_gate.documents.reader import read_and_parse, read_document
from recursive_gate.documents.receipts import read_receipt
from recursive_gate.documents.results_reader import read_recorded_tests
from recursive_gate.documents.task_paths import read_task_paths
from recursive_gate.documents.text import DATA_LIMIT, to_text
from recursive_gate.documents.tracing.definitions import read_definitions
from recursive_gate.documents.tracing.statements import read_statements
from recursive_gate.documents.tracing.tasks import read_tasks
from recursive_gate.errors import GateError, Unreadable
from recursive_gate.model import globs
from recursive_gate.model.entry_paths import names_a_file
from recursive_gate.policy.config_file import read_config
from recursive_gate.policy.layouts import bundled_layouts
from recursive_gate.policy.waivers_file import read_waivers
from recursive_gate.views.brief.test_cases import language_of, read_suite

PATHS = globs.PathSelector(["a/b/c.py", "a" * 200 + "/" + "a/" * 50 + "b"])
STORY = Form("story", Trigger.STATUS, ("locked",), lists=("Files Changed",))
REQUIREMENT_FORMS = {DEFAULT_REQUIREMENTS, *(layout.requirements for layout in bundled_layouts())}


def parse_everything(data: bytes) -> None:
    """Parse `data` as every kind of file. Any exception that escapes is a bug.

    Only the errors that the gate turns into findings and messages are suppressed.
    """
    for role in ("requirements", "qa", "addendum"):
        read_document(data, role)
    with contextlib.suppress(Unreadable):
        lock_repair.protected_words(to_text(data))
        text = to_text(data)
        parsed = header.parse(text)
        _read_for_the_brief(parsed, REQUIREMENT_FORMS)
        read_task_paths(text, ("Tasks",))
        compare(Parts(text, STORY), Parts(f"{text}more\n", STORY))
        for extension in ("py", "ts", "go", "rs", "java", "cs", "rb"):
            language = language_of(f"test.{extension}")
            assert language
            read_suite(text, language)
        notes.subagent_claims(parsed)
        notes.watched_paths(parsed)
        for entry in read_listing(parsed, addendum=True).entries:
            names_a_file(entry.text)
            PATHS.select(entry.text)
    if len(data) <= DATA_LIMIT:
        read_receipt(data)
        for read in (read_config, read_waivers):
            with contextlib.suppress(GateError):
                read(data)


def _read_for_the_brief(parsed: header.ParsedDocument, forms: Iterable[RequirementForm]) -> None:
    """Read a document's test results, and its requirements in each of these forms."""
    read_recorded_tests(parsed, is_about_tests=True)
    for form in forms:
        ids = [definition.id for definition in read_definitions(parsed.markdown, form)] or ["R1"]
        read_statements(parsed.markdown, form, ids, is_addendum=True)
        read_tasks(parsed.markdown, form, ids)


def read_as_a_check_does(data: bytes, reading: str) -> None:
    """Read a document and its file lists in one role, or as a "story" with no lock header.

    The reading "edit" compares such a story with a version that has one more word. The
    reading "brief" is what `review` and `trace` add.
    """
    if reading == "brief":
        with contextlib.suppress(Unreadable):
            _read_for_the_brief(header.parse(to_text(data)), [DEFAULT_REQUIREMENTS])
        return
    if reading == "edit":
        if read_within_limits(data, STORY).readable:
            text = to_text(data)
            compare(Parts(text, STORY), Parts(f"{text}more\n", STORY))
        return
    if reading == "story":
        if read_within_limits(data, STORY).readable:
            lists = Parts(to_text(data), STORY).file_lists_text()
            read_listing(header.parse(lists), headings=STORY.lists)
        return
    _, parsed = read_and_parse(data, reading)
    if parsed:
        read_listing(parsed, addendum=reading == "addendum")


if __name__ == "__main__":
    read_as_a_check_does(Path(sys.argv[2]).read_bytes(), sys.argv[1])
