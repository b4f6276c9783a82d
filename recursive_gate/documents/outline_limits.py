"""Holds a document without a lock header to the limits on its size and on its file lists."""

from __future__ import annotations

import hashlib

from recursive_gate.documents import list_limits
from recursive_gate.documents.document import Document, Fault, unreadable_document
from recursive_gate.documents.forms import Form
from recursive_gate.documents.outlines import read_outline
from recursive_gate.documents.parts import Parts
from recursive_gate.documents.size_limits import check_size_limits
from recursive_gate.documents.text import to_text
from recursive_gate.errors import Unreadable


def read_within_limits(data: bytes, form: Form) -> Document:
    """Return the facts about a document, with the fault UNREADABLE if it is past a limit."""
    try:
        text = to_text(data)
        check_size_limits(text)
    except Unreadable as error:
        return unreadable_document(hashlib.sha256(data).hexdigest(), error.cause, error.line)

    document = read_outline(data, form)
    if not document.readable or not form.lists or not list_limits.may_be_past_a_limit(text):
        return document
    try:
        _read_lists(text, form)
    except Unreadable as error:
        # It keeps its other facts. A list may change after the seal, so it must not break that.
        fault = Fault.UNREADABLE
        return document._replace(fault=fault, fault_cause=error.cause, fault_line=error.line)
    return document


def _read_lists(text: str, form: Form) -> None:
    # The list reader compiles many patterns, so it is imported only when it is needed.
    from recursive_gate.documents import header
    from recursive_gate.documents.file_lists import read_listing

    read_listing(header.parse(Parts(text, form).file_lists_text()), headings=form.lists)
