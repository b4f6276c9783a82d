"""Says whether a signed statement has landed before.

A signature covers code only in the pull request that first brings it. Deleting it and putting it
back, or moving it with its run, does not make it new.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from recursive_gate.approvals.statements import ApprovalStatement
from recursive_gate.approvals.verifier import verifier_for
from recursive_gate.changes.steps import Step
from recursive_gate.errors import Unreadable
from recursive_gate.files import File, basename
from recursive_gate.model.approval import is_signature
from recursive_gate.repo.file_versions import versions_named
from recursive_gate.store.session import Session


class EarlierSignatures:
    """Finds the signatures in a range's steps, and in the history that comes before them."""

    def __init__(self, session: Session, steps: Sequence[Step]) -> None:
        self._session = session
        self._steps = steps
        self._files_before_steps: dict[tuple[str, str], list[File]] = {}

    def has_landed(self, index: int, name: str, file: File, statement: ApprovalStatement) -> bool:
        """Return whether the message in `file` was committed before the step at `index`.

        A signature counts only under one file name, `name`, so no other needs to be searched for.
        """
        # Two different files can hold one message: a signature can be wrapped in many ways.
        message = self._message_in(file)
        earlier_files = self._earlier_files(index, name, statement.base)
        return any(self._message_in(earlier) == message for earlier in earlier_files)

    def _earlier_files(self, index: int, name: str, signed_against: str) -> Iterator[File]:
        """Yield the files of this name that earlier steps, or the commits before them, wrote."""
        for step_index, file in self._files_in_steps.get(name, ()):
            if step_index < index:
                yield file

        # No commit can hold a statement that names that commit, or a later one, as its base.
        start = self._steps[0].base.tree.commit
        if not start or start == signed_against:
            return
        key = (name, signed_against)
        if key not in self._files_before_steps:
            repo = self._session.repo
            self._files_before_steps[key] = versions_named(repo, name, start, signed_against)
        yield from self._files_before_steps[key]

    @cached_property
    def _files_in_steps(self) -> dict[str, list[tuple[int, File]]]:
        """The signature files that the steps write, by name, each with its step's index."""
        files: dict[str, list[tuple[int, File]]] = {}
        for index, step in enumerate(self._steps):
            for path, delta in step.deltas.items():
                if delta.new and is_signature(path):
                    files.setdefault(basename(path), []).append((index, delta.new))
        return files

    def _message_in(self, file: File) -> str | None:
        try:
            return verifier_for(self._session).read(file).message
        except Unreadable:
            return None
