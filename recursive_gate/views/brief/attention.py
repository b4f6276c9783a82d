"""The files that deserve a look."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from recursive_gate.changes.sides import StoredSide
from recursive_gate.documents.document import DELETED
from recursive_gate.files import CONFIG_FILE, WAIVERS_FILE, basename, net_change
from recursive_gate.model.change import Change, FileStatus
from recursive_gate.model.review import Attention, Kind, ReviewedFile
from recursive_gate.rules.diff.untested import is_prose, untested_in
from recursive_gate.runs import paths

_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|spec|e2e|__tests__|[\w.-]+[._-]tests)/", re.IGNORECASE)
_TEST_NAME = re.compile(
    r"(?:^|/)(?:test[_-][^/.]+|tests?|conftest|[^/]+[._-](?:tests?|spec|cy)|[^/.]+(?:Tests?|Spec))\.\w+$"
)
_AGENT_PROMPT = re.compile(
    r"(?:^|/)\.(?:agents|claude|cursor|gemini)/(?:skills/[^/]+/SKILL\.md$|(?:commands|agents|rules)/)"
    r"|^\.github/(?:agents|prompts)/|(?:^|/)\.kiro/steering/"
)
_HOOK = re.compile(
    r"\.(?:claude|cursor|gemini|github)/hooks/|\.(?:husky|githooks)/|\.?lefthook(?:-local)?\.(?:ya?ml|toml|json)$"
    r"|\.claude/settings\.local\.json$|\.github/workflows/recursive-gate\.yaml$"
)
# By the manifest that each follows from.
_LOCK_FILES = {
    "package.json": ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"),
    "pyproject.toml": ("uv.lock", "poetry.lock", "pdm.lock"),
    "Cargo.toml": ("Cargo.lock",),
    "go.mod": ("go.sum",),
    "Gemfile": ("Gemfile.lock",),
    "composer.json": ("composer.lock",),
}
# They say what tools pass over, and nothing about the gate or an agent.
_IGNORE_FILES = (".gitignore", ".prettierignore")


def is_test(path: str) -> bool:
    return not is_prose(path) and bool(_TEST_NAME.search(path) or _TEST_FOLDER.search(path))


def of_files(rows: Sequence[ReviewedFile], changes: Sequence[Change]) -> Iterator[Attention]:
    runless = {file.path for change in changes for file in change.files_that_are(FileStatus.NO_RUN)}
    # A lock file is news only where no manifest explains it.
    explained = {(row.folder, name) for row in rows for name in _LOCK_FILES.get(basename(row.path), ())}
    removed: dict[str, Attention] = {}  # Each once, though several runs may share the file.
    for row in rows:
        if row.planned is False and (row.folder, basename(row.path)) not in explained:
            message = f"this file was {row.change}, and the plan of {row.run} does not name it"
            yield Attention(Kind.UNPLANNED, row.path, message, row.folder)
        if row.run is None and row.path in runless:
            yield Attention(Kind.NO_RUN, row.path, f"this file was {row.change} outside any run")
        if row.change == DELETED and is_test(row.path):
            removed.setdefault(
                row.path, Attention(Kind.TESTS_REMOVED, row.path, "this test file was deleted", row.folder)
            )
        if row.old_path and _stops_being_a_test(row.old_path, row.path):
            message = f"this test file became `{row.path}`, which is not named like a test"
            removed.setdefault(row.old_path, Attention(Kind.TESTS_REMOVED, row.old_path, message, row.folder))
    yield from removed.values()


def _stops_being_a_test(old: str, new: str) -> bool:
    if _TEST_NAME.search(old) and not is_prose(old):
        return not _TEST_NAME.search(new) or is_prose(new)
    return is_test(old) and not is_test(new)


def of_untested(rows: Iterable[ReviewedFile], changes: Sequence[Change], head: StoredSide) -> Iterator[Attention]:
    last_results: dict[tuple[str, str | None], str] = {}
    for change in changes:
        for file, run, results, tested_in in untested_in(change):
            if not tested_in:
                last_results[file.path, head.final_folder(run)] = basename(results.name)
    for row in rows:
        if name := last_results.get((row.path, row.folder)):
            message = f"this file was {row.change} after the last tests or QA of {row.run}, in {name}"
            yield Attention(Kind.UNTESTED, row.path, message, row.folder)


def of_policy(changes: Sequence[Change], loosened: Mapping[str, str]) -> Iterator[Attention]:
    steps = []
    for change in changes:
        if not change.is_import:
            candidates = [*change.workflow_files, *filter(_sets_up_tools, change.code)]
            steps.append([change.deltas[path] for path in candidates if _is_policy(change, path)])
    for delta in net_change(steps):
        message = loosened.get(delta.path) or f"{_what_it_sets(delta.path)} was {delta.action}"
        yield Attention(Kind.POLICY, delta.path, message)


def _sets_up_tools(path: str) -> bool:
    """Code to the lists, though it steers hooks or agents."""
    return _is_hook(path) or bool(_AGENT_PROMPT.search(path))


def _is_hook(path: str) -> bool:
    return paths.is_setup_file(path) or bool(_HOOK.match(path))


def _is_policy(change: Change, path: str) -> bool:
    return path not in _IGNORE_FILES and not paths.is_ledger(path) and not change.run_around(path)


def _what_it_sets(path: str) -> str:
    if path == CONFIG_FILE:
        return "the gate's configuration"
    if path == WAIVERS_FILE:
        return "the list of waivers"
    if _is_hook(path):
        return "a file that sets up hooks or checks"
    return "a file that steers agents"
