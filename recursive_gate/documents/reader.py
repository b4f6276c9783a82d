"""Reads a document's bytes into a Document."""

from __future__ import annotations

import hashlib
import re

from recursive_gate.documents import (
    citations,
    gate_failures,
    gates,
    header,
    list_limits,
    lock_header,
    requirements,
    todos,
)
from recursive_gate.documents.document import LOCKED, PROFILES, Document, Fault, unreadable_document
from recursive_gate.documents.header import ParsedDocument
from recursive_gate.documents.markdown import FIELD_COLON, FIELD_PREFIX, Markdown
from recursive_gate.documents.text import lock_hash, sha256, to_text
from recursive_gate.documents.words import any_of
from recursive_gate.errors import Unreadable
from recursive_gate.files import basename

# "Workflow version: `recursive-mode-audit-v2`"
_PROFILE_FIELD = re.compile(
    rf"\n{FIELD_PREFIX}Workflow version{FIELD_COLON}\W*+{any_of(PROFILES)}", re.IGNORECASE
)
# "Reverted: it broke exports", as the manual's recipe for a revert writes it.
_REVERTED_FIELD = re.compile(rf"\n{FIELD_PREFIX}Revert(?:ed)?{FIELD_COLON}", re.IGNORECASE)
# A shorter body is no sign of a copy, because two runs can arrive at the same few lines.
_MIN_DISTINCTIVE_LENGTH = 1000
_MAX_RUN_ID_LENGTH = 255


def read_document(data: bytes, role: str = "") -> Document:
    """Return the facts about a document.

    More is read for some roles: "requirements", "summary", "tests", "qa" and "addendum".
    A document that cannot be read has the fault UNREADABLE.
    """
    document, _ = read_and_parse(data, role)
    return document


def read_and_parse(data: bytes, role: str) -> tuple[Document, ParsedDocument | None]:
    """Like `read_document`, but also return the parsed text, from which lists can be read later."""
    try:
        text = to_text(data)
    except Unreadable as error:
        return unreadable_document(hashlib.sha256(data).hexdigest(), error.cause, error.line), None
    try:
        if text.startswith("version https://git-lfs."):
            raise Unreadable("it is a Git LFS pointer, not the text")
        parsed = header.parse(text)
        return _read(text, parsed, role), parsed
    except Unreadable as error:
        return unreadable_document(sha256(text), error.cause, error.line), None


def _read(text: str, parsed: ParsedDocument, role: str) -> Document:
    markdown = parsed.markdown
    status, status_line = lock_header.read_status(parsed)
    document = Document(sha256(text), status, status_line, profile=_declared_profile(parsed))
    if role == "requirements":
        document = _with_requirements(document, parsed)
    if list_limits.may_be_past_a_limit(text):
        # The list reader compiles many patterns, so it is imported only when it is needed.
        from recursive_gate.documents.file_lists import read_listing

        read_listing(parsed, addendum=role == "addendum")
    if status != LOCKED:
        return document._replace(hashes=(lock_hash(text),), is_scaffold=_is_scaffold(markdown))

    document = _with_lock(document, text, parsed)
    if role in ("summary", "tests", "qa"):
        evidence = citations.cited_evidence(markdown)
        document = document._replace(evidence=evidence, reports_results=role != "summary")
    if role in ("qa", "addendum"):
        document = _with_qa_results(document, parsed, is_qa=role == "qa")
    if role == "addendum" and (reverted := _REVERTED_FIELD.search(markdown.prose)):
        document = document._replace(reverted_line=markdown.line_at(reverted.start()))
    return document


def _with_requirements(document: Document, parsed: ParsedDocument) -> Document:
    markdown = parsed.markdown
    late_profile_line = None
    if not document.profile:
        field = _PROFILE_FIELD.search(markdown.prose, parsed.header_end)
        if field:
            late_profile_line = markdown.line_at(field.start())
    return document._replace(
        requirements=requirements.defined(markdown), late_profile_line=late_profile_line
    )


def _with_lock(document: Document, text: str, parsed: ParsedDocument) -> Document:
    """Verify the lock, and add the facts that are read from every locked document."""
    markdown = parsed.markdown
    gate_lines = gates.read_gates(markdown)
    lock = lock_header.verify_lock(text, parsed, document.status_line)
    if not lock.fault:
        failure = gate_failures.first_failure(markdown, gate_lines)
        if failure:
            cause, line = failure
            lock = lock._replace(fault=Fault.UNEARNED, cause=cause, line=line)

    run_id = _named_run(parsed)
    return document._replace(
        hashes=lock.hashes,
        fault=lock.fault,
        fault_cause=lock.cause,
        fault_line=lock.line,
        fields=tuple(dict.fromkeys(field.name for field in parsed.fields)),
        inputs="\n".join(parsed.items("inputs")).replace("\\", "/"),
        gates=tuple(gate_lines),
        titles="\n".join(section.title for section in markdown.sections),
        mentions=requirements.mentioned(markdown),
        says_blocked=requirements.says_blocked(markdown),
        declared_run_id=run_id,
        body_digest=_body_digest(parsed, run_id),
    )


def _with_qa_results(document: Document, parsed: ParsedDocument, is_qa: bool) -> Document:
    # These compile many patterns, and most documents do not need them.
    from recursive_gate.documents import qa, sign_off

    markdown = parsed.markdown
    failed, passed = qa.read_scenarios(markdown)
    signature = sign_off.read_sign_off(markdown)
    reports_results = (
        is_qa or bool(failed or passed) or qa.reports_test_run(markdown, parsed.header_end)
    )
    return document._replace(
        failed_scenarios=failed,
        passed_scenarios=passed,
        reports_results=reports_results,
        qa_mode=signature.mode,
        signed_off_by=signature.signer,
        unsigned_line=signature.unsigned_line if is_qa else None,
    )


def _is_scaffold(markdown: Markdown) -> bool:
    """Return whether every TODO box is open and every gate fails, as in a template."""
    if not todos.are_all_open(markdown):
        return False
    gate_lines = gates.read_gates(markdown).values()
    return bool(gate_lines) and not any(gate.passes for gate in gate_lines)


def _declared_profile(parsed: ParsedDocument) -> str:
    for field in parsed.fields_named("workflowversion"):
        value = field.value.lower()
        for profile in PROFILES:
            if profile in value:
                return profile
    return ""


def _named_run(parsed: ParsedDocument) -> str:
    """Return the run id in the `Run:` field, whose value may be the path of the run's folder."""
    fields = parsed.fields_named("run")
    if not fields:
        return ""
    folder = fields[0].value.replace("\\", "/").rstrip("/")
    return basename(folder)[:_MAX_RUN_ID_LENGTH]


def _body_digest(parsed: ParsedDocument, run_id: str) -> str:
    """Return a hash that stays the same when the document is copied to another run."""
    body = parsed.markdown.text[parsed.header_end :]
    if len(body) < _MIN_DISTINCTIVE_LENGTH:
        return ""
    if run_id:
        body = body.replace(run_id, "")
    return sha256(body)[:32]
