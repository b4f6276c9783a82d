"""Reads a document's bytes into a Document."""

from __future__ import annotations

import hashlib
import re
from datetime import datetime

from recursive_gate.documents import citations, gates, header, requirements
from recursive_gate.documents.document import DRAFT, LOCKED, PROFILES, Document, Fault, unreadable
from recursive_gate.documents.header import Field, Parsed
from recursive_gate.documents.markdown import COLON, LEAD
from recursive_gate.documents.text import BOM, lock_hash, sha256, to_text
from recursive_gate.errors import Unreadable
from recursive_gate.files import basename

_HASH = re.compile(r"[0-9a-fA-F]{64}")
_FROM_A_BRACE = re.compile(r"\{[^\n]*+")
_BRACE_MARK = re.compile(r"[{},]")
_WORD = re.compile(r"[^\W_]+")
_BODY_HASHES_TRIED = 4
# A brace pattern needs this many commas to pass the limit.
_COMMAS_TO_EXPLODE = 10
# Two runs can come to the same few lines by themselves.
_SHORTEST_ORIGINAL = 1000
_PROFILE_FIELD = re.compile(rf"\n{LEAD}Workflow version{COLON}\W*+(?:{'|'.join(PROFILES)})", re.IGNORECASE)

_Flaw = tuple[Fault, str, int | None]  # With its cause and line.


def read_document(data: bytes, role: str = "") -> Document:
    return read_and_parse(data, role)[0]


def read_and_parse(data: bytes, role: str) -> tuple[Document, Parsed | None]:
    """Also gives a readable document's structure, from which its file lists can be read later."""
    try:
        text = to_text(data)
    except Unreadable as error:
        return unreadable(hashlib.sha256(data).hexdigest(), error.cause, error.line), None
    try:
        if text.startswith("version https://git-lfs."):
            raise Unreadable("it is a Git LFS pointer, not the text")
        parsed = header.parse(text)
        return _read(text, parsed, role), parsed
    except Unreadable as error:
        return unreadable(sha256(text), error.cause, error.line), None


def _read(text: str, parsed: Parsed, role: str) -> Document:
    markdown = parsed.markdown
    status, status_line = _status(parsed)
    document = Document(sha256(text), status, status_line, profile=_profile(parsed))
    if role == "requirements":
        late_profile = None if document.profile else _PROFILE_FIELD.search(markdown.prose, parsed.end)
        document = document._replace(
            requirements=requirements.defined(markdown),
            late_profile_line=markdown.line_at(late_profile.start()) if late_profile else None,
        )
    if status != LOCKED:
        return document._replace(hashes=(lock_hash(text),), is_scaffold=gates.are_untouched(markdown))

    _refuse_brace_explosion(text, parsed)
    verdicts = gates.verdicts(markdown)
    hashes, flaw = _verify(text, parsed, status_line)
    if flaw is None and (unearned := gates.unearned(markdown, verdicts)):
        flaw = Fault.UNEARNED, *unearned
    fault, cause, line = flaw or (Fault.NONE, "", None)
    run_named = _run_named(parsed)
    document = document._replace(
        hashes=hashes,
        fault=fault,
        fault_cause=cause,
        fault_line=line,
        fields=tuple({field.name: None for field in parsed.fields}),
        inputs="\n".join(parsed.items("inputs")).replace("\\", "/"),
        gates=tuple(verdicts),
        titles="\n".join(section.title for section in markdown.sections),
        mentions=requirements.mentioned(markdown),
        blocked=requirements.blocked(markdown),
        run_named=run_named,
        body_digest=_body_digest(parsed, run_named),
    )
    if role in ("summary", "tests", "qa"):
        document = document._replace(evidence=citations.evidence(markdown), reports_results=role != "summary")
    return _with_results(document, parsed, role) if role in ("qa", "addendum") else document


def _with_results(document: Document, parsed: Parsed, role: str) -> Document:
    from recursive_gate.documents import qa, sign_off

    failed, passed = qa.scenarios(parsed.markdown)
    signing = sign_off.read(parsed.markdown)
    return document._replace(
        failed_scenarios=failed,
        passed_scenarios=passed,
        reports_results=role == "qa" or bool(failed or passed) or qa.tells_of_tests(parsed.markdown, parsed.end),
        qa_mode=signing.mode,
        signed_off_by=signing.by,
        unsigned_line=signing.unsigned_line if role == "qa" else None,
    )


def _run_named(parsed: Parsed) -> str:
    folders = (field.value.replace("\\", "/").rstrip("/") for field in parsed.named("run"))
    return basename(next(folders, ""))[:255]


def _body_digest(parsed: Parsed, run_named: str) -> str:
    body = parsed.markdown.text[parsed.end :]
    if len(body) < _SHORTEST_ORIGINAL:
        return ""
    return sha256(body.replace(run_named, "") if run_named else body)[:32]


def _status(parsed: Parsed) -> tuple[str, int | None]:
    stated = [(_first_word(field.value), field.line) for field in parsed.named("status") if field.value]
    # A header that says both is held to the stronger claim.
    for wanted in (LOCKED, DRAFT):
        for status, line in stated:
            if status == wanted:
                return status, line
    if stated:
        return stated[0]
    if any(_HASH.fullmatch(field.value) for field in header.lock_fields_anywhere(parsed.markdown, "lockhash")):
        for field in header.lock_fields_anywhere(parsed.markdown, "status"):
            if _first_word(field.value) == LOCKED:
                return "LOCKED outside the header", field.line
    return "", None


def _first_word(value: str) -> str:
    word = _WORD.search(value)
    return (word[0] if word else value)[:40].upper()


def _profile(parsed: Parsed) -> str:
    declared = (field.value.lower() for field in parsed.named("workflowversion"))
    return next((profile for value in declared for profile in PROFILES if profile in value), "")


def _verify(text: str, parsed: Parsed, status_line: int | None) -> tuple[tuple[str, ...], _Flaw | None]:
    stated = _lock_field(parsed, "lockhash")
    well_formed = [field for field in stated if _HASH.fullmatch(field.value)]
    if not well_formed:
        cause = f"its LockHash is `{stated[0].value[:80]}`, not a SHA-256 hash" if stated else "it has no LockHash"
        return (lock_hash(text),), (Fault.MALFORMED, cause, stated[0].line if stated else status_line)

    for field in well_formed[-_BODY_HASHES_TRIED:]:
        hashes: tuple[str, ...] = (lock_hash(text, field.line),)
        if field.value.lower() not in hashes:
            # Python tools hash a byte order mark, and an editor may have dropped it since.
            hashes += (lock_hash(BOM + text, field.line),)
        if field.value.lower() in hashes:
            break
    else:
        return hashes, (Fault.MISMATCH, "", field.line)

    times = _lock_field(parsed, "lockedat")
    if not any(_is_time(field.value) for field in times):
        cause = f"its LockedAt is `{times[0].value[:80]}`, not an ISO 8601 time" if times else "it has no LockedAt"
        return hashes, (Fault.MALFORMED, cause, times[0].line if times else status_line)
    return hashes, None


def _lock_field(parsed: Parsed, name: str) -> list[Field]:
    return parsed.named(name)[:1] or header.lock_fields_anywhere(parsed.markdown, name)


def _is_time(value: str) -> bool:
    try:
        datetime.fromisoformat(value.upper().removesuffix("UTC").removesuffix("GMT").strip())
    except ValueError:
        return False
    return True


def _refuse_brace_explosion(text: str, parsed: Parsed) -> None:
    """Found now, while the lock can still be mended, rather than when the list is first needed."""
    if "{" in text and any(map(_may_explode, _FROM_A_BRACE.findall(text))):
        from recursive_gate.documents.file_lists import read_listing

        read_listing(parsed)


def _may_explode(line: str) -> bool:
    if line.count(",") < _COMMAS_TO_EXPLODE or "}" not in line:
        return False
    depth = commas = 0
    for mark in _BRACE_MARK.findall(line):
        if mark == "{":
            depth += 1
        elif mark == "}":
            depth = max(depth - 1, 0)
        elif depth:
            commas += 1
    return commas >= _COMMAS_TO_EXPLODE
