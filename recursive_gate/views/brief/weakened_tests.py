"""Points out test files that lose test cases, or that gain a skip or an "only"."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.files import Delta
from recursive_gate.model.review import Attention, Kind
from recursive_gate.rules.diff.file_kinds import is_test
from recursive_gate.store import codec
from recursive_gate.views.brief.context import BriefContext


def weakened_tests(context: BriefContext) -> Iterator[Attention]:
    """Yield an item for each test file that tests less than it did.

    A file that is deleted as a whole is left to `testing.removed_tests`.
    """
    deltas = [delta for delta in _code_deltas(context) if _may_hold_tests(delta.path)]
    if not any(delta.old and delta.new for delta in deltas):
        return

    key = f"weakened tests {codec.digest(deltas)}"
    messages = context.cache.get_or_compute(key, lambda: _compare_suites(context, deltas))

    folders = {file.path: file.folder for file in context.files}
    for path, message in messages.items():
        yield Attention(Kind.TESTS_WEAKENED, path, message, folders.get(path))


def _compare_suites(context: BriefContext, deltas: list[Delta]) -> dict[str, str]:
    # Imported here, so that a change whose tests were compared before does not load it.
    from recursive_gate.views.brief.suite_changes import describe_weakened_suites

    return describe_weakened_suites(context.head.tree.repo, deltas)


def _code_deltas(context: BriefContext) -> Iterator[Delta]:
    """Yield the net change of each code file. A rename is one change, under the new name."""
    old_paths = {file.path: file.old_path for file in context.files}
    for path, old_path in old_paths.items():
        delta = context.deltas.get(path)
        if delta and old_path and old_path in context.deltas:
            yield delta._replace(old=context.deltas[old_path].old)
        elif delta:
            yield delta


def _may_hold_tests(path: str) -> bool:
    # Rust keeps unit tests in the file that they test.
    return is_test(path) or path.endswith(".rs")
