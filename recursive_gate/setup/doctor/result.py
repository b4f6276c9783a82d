"""The result of one check of the set-up."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple


class Status(Enum):
    """How a check came out. Only a problem makes `doctor` fail."""

    OK = "ok"
    NOTE = "note"  # Something optional, or a step that cannot be checked from here.
    PROBLEM = "problem"


class Check(NamedTuple):
    """What was found about one subject."""

    subject: str  # "hook", "agent", "trust", "formatter", "settings" or "ci".
    status: Status
    message: str
    fix: str = ""  # Every problem has one.
