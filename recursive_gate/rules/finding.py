"""What a rule reports."""

from __future__ import annotations

from typing import NamedTuple

from recursive_gate.documents.forms import Form
from recursive_gate.files import Delta

ERROR = "error"
WARNING = "warning"
OFF = "off"


class Finding(NamedTuple):
    """One fault that a rule found. Read its fields by name: later releases may add more."""

    rule: str
    severity: str
    path: str
    message: str
    # How to fix it. If there is a command to run, the hint ends with it. Empty if nothing is wrong.
    hint: str
    # Identifies the rule, the path and the faulty content. A waiver stores it.
    fingerprint: str
    line: int | None = None
    # The run's id, and its folder. The id alone can repeat in a monorepo.
    run: str | None = None
    folder: str | None = None
    # Further advice, shown after the hint.
    note: str = ""
    # The files concerned, if the finding is about several.
    files: tuple[str, ...] = ()
    # The entry's text, if the finding is about an entry of a file list.
    entry: str = ""
    # The commits that introduced the fault, resolved it, and sealed the document.
    commit: str | None = None
    resolved_in: str | None = None
    sealed_in: str | None = None
    # Whether a waiver covers it, and the reason that the waiver gives.
    waived: bool = False
    reason: str = ""
    # Whether the base has the same fault.
    inherited: bool = False
    # The lines of a unified diff from the sealed text to the present one.
    diff: tuple[str, ...] = ()
    # The blob ids of the sealed text and the present one.
    blobs: tuple[str, ...] = ()
    # In a layout without lock headers, this says which parts of those texts are sealed.
    form: Form | None = None
    # Where an edited document stood before it moved.
    former_path: str = ""
    # The fingerprint of another finding that reports the same cause better.
    yields_to: str = ""
    group: str = ""
    # A few words that set it apart from other findings of its rule.
    gist: str = ""
    # Whether its run's documents have no lock header.
    by_git: bool = False
    # Whether its files may be other work than the run's, in which case they would have passed.
    may_be_separate: bool = False
    # Whether an audit lowers it to a warning once it is resolved, whatever its rule says.
    forgiven: bool = False
    # Whether `require-run` names its path. That outranks a severity set for the whole rule.
    required: bool = False
    # The changed files whose content is part of the fingerprint.
    bound: tuple[Delta, ...] = ()
    # The hint to give if the text were not sealed, for a fault that would remain one then.
    hint_if_unsealed: str = ""
    # In a layout without lock headers, the workflow's words for the document that is at fault, and
    # for its file list: "story" and "File List". Empty where there is no one such word.
    document_noun: str = ""
    list_title: str = ""
    # Whether it is routine. While it fails nothing, reports for people only name its files.
    is_minor: bool = False
