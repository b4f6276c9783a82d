"""Points out tests that were removed, and code that changed after it was tested."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from recursive_gate.documents.document import DELETED
from recursive_gate.files import basename
from recursive_gate.model.review import Attention, Kind
from recursive_gate.rules.diff.file_kinds import has_test_name, is_test
from recursive_gate.rules.diff.untested import find_untested_files
from recursive_gate.views.brief.context import BriefContext


def removed_tests(context: BriefContext) -> Iterable[Attention]:
    """Return an item for each test file that was deleted, or renamed so that it is no test."""
    # Several runs may share a file, and it is reported once.
    items: dict[str, Attention] = {}
    for file in context.files:
        if file.change == DELETED and is_test(file.path):
            path = file.path
            message = "this test file was deleted"
        elif file.old_path and _stops_being_a_test(file.old_path, file.path):
            path = file.old_path
            message = f"this test file became `{file.path}`, which is not named like a test"
        else:
            continue
        items.setdefault(path, Attention(Kind.TESTS_REMOVED, path, message, file.folder))
    return items.values()


def _stops_being_a_test(old_path: str, new_path: str) -> bool:
    # Test runners go by names, so tests/test_a.py stops being a test when it becomes tests/a.py.
    if has_test_name(old_path):
        return not has_test_name(new_path)
    return is_test(old_path) and not is_test(new_path)


def untested_files(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each file that changed after its run last reported results."""
    # Maps a path and a run's folder to the name of the document with the last results.
    last_results: dict[tuple[str, str | None], str] = {}
    for change in context.changes:
        for untested in find_untested_files(change):
            if not untested.tested_in:
                folder = context.head.final_folder(untested.run)
                last_results[untested.file.path, folder] = basename(untested.last_results.name)

    for file in context.files:
        document = last_results.get((file.path, file.folder))
        if document:
            message = (
                f"this file was {file.change} "
                f"after the last tests or QA of {file.run}, in {document}"
            )
            yield Attention(Kind.UNTESTED, file.path, message, file.folder)
