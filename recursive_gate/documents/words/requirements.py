"""The words with which a document says what became of a requirement.

Each is in lower case and without punctuation, as `markdown.normalize_words` returns it.
"""

from __future__ import annotations

# The keys are the values of `RequirementStatus`.
STATUS_WORDS = {
    "verified": (
        "verified",
        "validated",
        "satisfied",
        "met",
        "pass(?:ed|es)?",
        "implemented and (?:verified|tested)",
    ),
    "implemented": ("implemented", "completed?", "done", "delivered", "fixed", "resolved"),
    "open": (
        "open",
        "pending",
        "planned",
        "todo",
        "to do",
        "in progress",
        "incomplete",
        "unverified",
        "uncertain",
        "partial(?:ly)?",
        "partly",
        "needs human",
        "human needed",
        "not (?:yet )?(?:implemented|started|done|completed?|verified|tested)",
    ),
    "deferred": ("deferred", "postponed", "skipped"),
    "blocked": ("blocked",),
    "failed": ("fail(?:ed|s|ing)?", "not (?:satisfied|met)", "unsatisfied", "unmet"),
    "dropped": (
        "out of scope",
        "superseded",
        "dropped",
        "descoped",
        "withdrawn",
        "cancell?ed",
        "not applicable",
        "n a",
    ),
}
# These may stand before a status: "R2 is now deferred".
BEFORE_STATUS = ("is", "are", "was", "were", "has been", "have been", "remains?", "now", "fully")
# Where no label says that a word is a status, only these may follow it. So "blocked by the vendor"
# is a status, and "blocked users see a notice" is not.
AFTER_STATUS = (
    "and",
    "as",
    "at",
    "because",
    "by",
    "due",
    "for",
    "from",
    "in",
    "on",
    "pending",
    "per",
    "through",
    "to",
    "until",
    "via",
    "with",
)
# After a word such as "verified", these put it in doubt.
CAVEATS = ("not", "but", "except", "only", "partial(?:ly)?", "partly", "pending", "unless")
# These stand for a status where a field or a cell has no words.
DONE_MARKS = "\u2705\u2713\u2714"
FAILED_MARKS = "\u274c\u2717\u2718"
# A ticked task that says one of these was closed without being done.
CLOSED_UNDONE = ("deferred", "postponed", "skipped")

# A section whose title has one of these words reports on requirements.
STATUS_SECTIONS = ("requirements?", "traceability", "criteria", "acs?")
# Every line on a requirement in such a section is expected to give its status.
COMPLETION_SECTIONS = ("requirements? (?:completion|status)",)
# The labels of fields, and the titles of columns.
STATUS_LABELS = ("(?:\\w++ )?status", "disposition", "result", "verdict", "outcome")
SUBJECT_LABELS = ("requirements?(?: id)?", "req(?: id)?", "id")
FILE_LABELS = ("(?:changed |modified |implementation )?files?(?: changed| modified)?",)
EVIDENCE_LABELS = ("(?:\\w++ )?evidence", "verification", "tests?")
REASON_LABELS = ("rationale", "reason", "why", "scope decision", "blocking issue", "blocker")
# These give the reason if no field above does.
REMARK_LABELS = ("(?:audit )?notes?", "details", "comments?", "addendum", "(?:\\w++ )?evidence")
