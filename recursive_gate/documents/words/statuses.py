"""English words for a document's status, its amendments and its links to other documents.

Unless a comment says otherwise, each entry is a fragment of a regular expression in lower case.
"""

# The stages of a piece of work. A dot stands for a space, a hyphen or an underscore.
PROGRESS_WORDS = (
    "draft",
    "proposed",
    "pending",
    "planned",
    "backlog",
    "to.?do",
    "open",
    "ready(?:.for.(?:dev|review))?",
    "in.(?:progress|review)",
    "review",
    "blocked",
    "accepted",
    "approved",
    "implemented",
    "done",
    "complete",
    "completed",
    "rejected",
    "superseded",
    "deprecated",
)

# The fields and headings that date a document, and how the heading of a section that serves as its
# header starts. These are plain text.
DATE_TITLES = ("date", "last updated")
HEADER_TITLES = ("metadata", "document info")

# What a template puts in an empty Amendments section. These are matched without white space.
PLACEHOLDER_WORDS = ("none", "n/a", "tbd", "noamendments")

# The parts of a line such as "Note: this decision was partly superseded by ADR-7".
NOTICE_LABELS = ("note", "update", "warning")
RECORD_NOUNS = ("adr", "decision", "record")
LINKING_VERBS = ("is", "was", "has been")
DEGREE_ADVERBS = ("partly", "partially")
# What else such a line may say, anywhere in it: how much was superseded, and when.
EXTENT_PHRASES = ("in part", "in full", "partly", "partially", "fully")
DATE_PREPOSITIONS = ("on", "in", "as of", "since")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# These are followed by "by".
PASSIVE_RELATIONS = (
    "superseded",
    "amended",
    "replaced",
    "extended",
    "refined",
    "deprecated",
    "updated",
    "clarified",
)
ACTIVE_RELATIONS = (
    "supersedes",
    "amends",
    "replaces",
    "extends",
    "refines",
    "updates",
    "clarifies",
    "(?:related|relates)(?: to)?",
    "see(?: also)?",
)

# The front matter keys and header fields that hold a record's number. These are plain text.
NUMBER_FIELDS = ("id", "number", "adr", "adr id", "adr number")

# How the heading of a section of links starts. These are plain text.
LINK_HEADINGS = ("links", "references", "related", "see also", "more information")
