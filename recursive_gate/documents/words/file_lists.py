"""The words of file lists: their titles, their columns, and what is said about a path.

Titles are compared in lower case and without punctuation, so "File(s)" is written "file s" here,
and "didn't" is "didn t". Sentences are compared as written, ignoring case.
"""

# fmt: off

from __future__ import annotations

from recursive_gate.documents.document import ADDED, DELETED, MODIFIED
from recursive_gate.documents.words import any_of

# --- Front matter and code fences (plain strings) ---

# Keys whose values are the changed files, without spaces, hyphens and underscores.
LIST_KEYS = (
    "files", "fileschanged", "changedfiles", "filestouched", "keyfiles", "filesmodified",
    "filescreated",
)
# Keys whose values are the files that a plan is going to change.
PLAN_KEYS = ("filesmodified", "plannedfiles")
# Fences in any other language hold code, not pasted git output.
PLAIN_FENCE_LANGUAGES = (
    "", "text", "txt", "plain", "plaintext", "console", "sh", "bash", "shell", "powershell",
    "diff", "git",
)

# --- Titles: headings and labels ---

# What a title can say was done to files: "Files touched".
DONE_TO_FILES = (
    "changed", "touched", "created", "modified", "deleted", "added", "removed", "renamed", "moved",
    "updated", "edited", "affected",
)
_DONE = any_of(DONE_TO_FILES)

# Phrases that start a list wherever they are in a title.
LIST_PHRASES = (
    "(?<!state )(?<!decisions )(?<!memory )changes (?:applied|made|implemented)",
    "implemented changes",
    "what was (?:implemented|changed)",
    f"files? (?:that )?(?:were )?{_DONE}",
    rf"{any_of((*DONE_TO_FILES, 'new', 'key'))} (?:\w+ )?files?",
    "implementation evidence",
    "file (?:manifest|list|changes)",
    "diff files",
    "diff ?stat",
)
# These start a list only if they are the whole title.
LIST_TITLES = (
    "files?", "file s", "(?:code )?changes", "changed paths", "paths changed", *DONE_TO_FILES,
)
# Every title that starts a list contains one of these plain strings. Tables without any of them
# are skipped unread, so keep this in step with the two lists above.
LIST_TITLE_HINTS = (
    "file", "change", "implement", "touched", "created", "modified", "deleted", "added", "moved",
    "renamed", "updated", "edited", "affected", "modifications", "diff",
)
# These may head an account of behaviour. The paths under them cover files, but are not checked
# against the diff.
LOOSE_LIST_TITLES = (
    "(?:summary|list|overview) of (?:the )?(?:changes|files)",
    r"changes? (?:summary|by file|in this \w++|r?\d++)",
    "what (?:(?:i|we|has) )?changed",
    "(?:key|main|source|source code) changes",
    "modifications",
    r"files (?:\d++|in this \w++)",
    "(?:touched|modified|affected) paths",
)
# After "files", these take entries back: "Files not changed".
RETRACTIONS = ("not (?:changed|modified|touched)", "unchanged")
# Titles of the files that are going to change.
PLAN_TITLES = (
    "(?:planned|proposed) (?:file )?changes(?: by file)?",
    r"(?:planned|proposed) (?:new )?files?(?: \w+)?",
    r"files? to (?:be )?(?:change|create|modif|add|delete|remove|update|edit|touch)\w*"
    r"(?: (?:or |and )?\w+)?",
)

# What a title says of files that were not changed: "Untouched".
EXCLUDED = (
    "excluded", "untouched", "unchanged", "unmodified", "out of scope",
    f"not (?:yet )?{any_of((*DONE_TO_FILES, 'implemented', 'done'))}",
)
# What a title says of work that was put off or undone: "Deferred to the next run".
POSTPONED = (
    "deferred", "postponed", "reverted", "rolled back", "abandoned", "left for later",
    "still to do", "to do later",
)
# What may follow those: "Deferred work".
POSTPONED_THINGS = (
    " (?:to|until|for|or|and) .*", " work", " items?", " changes?", " files?", " follow ups?",
)
# What may come before either: "Files intentionally left untouched".
BEFORE_EXCLUDED = (
    "files?", "paths?", "intentional(?:ly)?", "deliberately", "explicitly", "left", "reviewed",
    "relevant", "but", "and", "what", "was", "were", "work", "items?", "changes?",
)
# Other whole titles under which nothing is listed.
EXCLUSION_TITLES = (
    # "Files that we did not touch"
    "(?:(?:these|the|following|files?|what|that|i|we|were|read|reviewed) )++"
    "(?:did not|didn t|but not|were not) "
    + any_of(("change", "touch", "modify", "edit", *DONE_TO_FILES)),
    # "No files changed", "No changes needed in"
    f"no (?:files? (?:were )?{_DONE}|changes (?:were )?(?:needed|made|required) (?:in|to|for))",
    # "Files changed in earlier runs"
    f"files? {_DONE} (?:in|by) (?:an? |the )?(?:earlier|previous|other|prior) runs?",
    # "Inputs", "Files to read", "Future work", "Left for later"
    r"(?:inputs?|files? to \w+|future (?:work|changes?|runs?)"
    "|(?:planned |left )?for (?:a |the )?(?:later|next).*)",
)
# Inside a list, these head what comes after it. Elsewhere they exclude nothing, because an
# addendum may be about them.
FOLLOW_UP_TITLES = (
    "follow ?ups?(?: work| items)?", "next steps?", "todo", "to do", "remaining(?: work)?",
    "later", "pending", "skipped", "for reference",
)
# How a title says what happened to its files. The last group leaves that open.
ACTIONS_IN_TITLES = {
    ADDED: ("created", "added", "new"),
    MODIFIED: ("modified", "updated", "edited"),
    DELETED: ("deleted", "removed"),
    "": ("changed", "touched", "renamed", "moved", "affected"),
}
# A label with a word that starts like this ends a list: "Verification". Others divide it.
OTHER_SUBJECTS = (
    "verif", "valid", "command", r"notes?\b", "referenc", "review", r"run\b", r"next\b", r"why\b",
)

# --- Tables ---

# Columns that hold files in any table (plain strings).
FILE_COLUMNS = ("file", "files", "file s")
# Columns that hold files in a table under a list's title.
FILE_COLUMNS_IN_A_LIST = ("files?", "file s", "(?:file )?paths?", "file ?names?")
# Columns of a table of test results.
RESULT_COLUMNS = (
    "results?", "outcome", "verdict", "pass(?:ed|ing)?(?: fail)?", "failed", "duration",
)
# How the words start in the title of a column that describes a change.
DESCRIPTION_COLUMNS = ("chang", "action", "modifi", "purpose", "description", "what", "why")
# Columns that say whether the row's file changed.
STATE_COLUMNS = (
    "(?:what )?change[sd]?(?: type| made)?", "status", "state", "action", "modified", "touched",
    "done",
)
# Cells of such a column that leave the question open (plain strings).
NEUTRAL_STATES = ("", "reviewed", "read", "checked")
# In any other column, these are more likely about a risk, a test or a review than about the file
# (plain strings).
WEAK_DENIALS = ("none", "n a", "pending", "skipped", "tbd")

# --- The start of an item ---

# What a verb, or one of git's status letters, says happened to the file (plain strings).
ACTION_OF_VERB = {
    **dict.fromkeys(("a", "??", "add", "added", "create", "created", "new"), ADDED),
    **dict.fromkeys(("m", "modify", "modified", "update", "updated", "edit", "edited"), MODIFIED),
    **dict.fromkeys(("d", "delete", "deleted", "remove", "removed"), DELETED),
}
# Verbs in a tag before a path: "[MODIFY] a.py".
TAG_VERBS = (
    "new", "add(?:ed)?", "created?", "modif(?:y|ied)", "updated?", "edit(?:ed)?", "deleted?",
    "removed?",
)
# Verbs that start an item about a rename.
RENAME_VERBS = ("renamed?", "moved?")
# Words that may come before or between the paths at the head of an item (plain strings).
HEAD_WORDS = frozenset((
    "add", "added", "create", "created", "new", "update", "updated", "modify", "modified",
    "change", "changed", "edit", "edited", "delete", "deleted", "remove", "removed", "rename",
    "renamed", "move", "moved", "file", "files", "test", "tests", "and", "to", "from", "->", "=>",
    "\u2192", "&", "+",
))
# Words between paths that a sentence speaks of together.
CONJUNCTIONS = ("and", "or", "nor", "plus")

# --- Sentences that say that a file changed ---

# "`a.py` was refactored"
CHANGE_PARTICIPLES = (
    "added", "adjusted", "changed", "created", "deleted", "dropped", "edited", "extended", "fixed",
    "implemented", "introduced", "modified", "moved", "patched", "refactored", "refreshed",
    "regenerated", "removed", "renamed", "repaired", "replaced", "reworked", "rewritten",
    "touched", "updated", "written",
)
_CHANGED = any_of(CHANGE_PARTICIPLES)
# What may come between the path and such a participle: "`a.py` has also been refactored".
AUXILIARIES = ("was", "were", "is", "are", "has", "have", "been", "also", "then", r"\w+ly")
# "Hardened the parser in `a.py`"
CHANGE_VERBS = (
    *CHANGE_PARTICIPLES, "rewrote", "wrote", "wired", "split", "extracted", "expanded",
    "corrected", "hardened", "tightened", "bumped", "strengthened", "improved", "adds?",
    "creates?", "updates?", "modif(?:y|ies)", "edits?", "deletes?", "removes?", "fix(?:es)?",
    "extends?", "changes?", "touches", "new",
)
# After such a verb, these lead to the file that changed: "Added tests to `a.py`".
PLACE_PREPOSITIONS = ("in", "into", "to", "at", "under", "from", "inside", "within", "across")
# These lead to a file that need not have changed: "Added support for `a.py`".
OTHER_PREPOSITIONS = ("for", "of", "with", "on", "by", "like", "as", "than", "about")
# After a path, these imply a change: "`a.py` now retries".
IMPLIES_CHANGE = ("now", "no longer", "gained", "gains", "gets", "adds", "changed")
# After a path, these say what happened to the file: "`a.py` (deleted)".
ACTIONS_AFTER_PATH = (
    "new", "added", "created", "modified", "updated", "edited", "deleted", "removed",
)
# Parts of words that suggest that a file is no longer at its path.
SIGNS_OF_REMOVAL = (
    "delet", "remov", "renam", r"\bmoved", "replaced", "dropped", "retired", "merged", "->",
    r"\u2192",
)

# --- Sentences that only refer to a file ---

# Before a path: "See `a.py`".
REFERENCES = (
    "see", "like", "as in", "similar", "same as", r"mirror\w*", r"match\w*", "based on",
    "according", "per", "calls?", "uses?", "using", "reads?", "imports?", "references?", "links?",
    "(?:described|defined|found|documented|recorded|listed|shown|used|seen|stored) in",
    "to (?:call|use|read|load|point|import|follow|match)",
)
# After something that looks like a path, these show that it is not a file: "`/a.json` route".
NOT_FILES = (
    "route", "endpoint", "url", "import", "dependency", "package", "library", "support",
    "handling", "response",
)

# --- Sentences that say that a file did not change ---

# The stems of the verbs that a denial negates: "did not touch", "without modifying".
_ALTER_STEMS = (
    "chang", "touch", "modif", "edit", "updat", "alter", "creat", "delet", "remov", "add",
    "implement", "writ", "rewrit",
)
_ALTER = rf"{any_of(_ALTER_STEMS)}\w*+"
_NOT = r"(?:\bnot|\bnever|n['\u2019]t)"
_MAIN_BRANCH = r"(?:main|master|the base\w*+)"

# What may come between a path and what is said of it: "`a.py` was deliberately left alone".
LINKING_WORDS = (
    "it", "this", "file", "itself", "is", "are", "was", "were", "has", "have", "had", "been",
    "remains?", "stays?", "left", "kept", "still", "also", r"\w+ly",
)
# What may come before a denial: "`a.py`: reviewed, but unchanged".
LOOKED_AT = ("reviewed", "read", "inspected", "checked", "verified", "planned")
# Denials after a path: "`a.py`: no changes".
DENIALS = (
    "unchanged", "untouched", "unmodified", "unaffected", "as[ -]is", "as it was", "alone",
    "out.of.scope", "reverted", "deferred", "postponed", "todo(?!:)", "planned",
    f"identical to {_MAIN_BRANCH}",
    r"not part of this \w++",
    r"(?:not|never|\w+n['\u2019]t) (?:yet |been |be |actually )*+"
    f"(?:{_ALTER}|done|affected|started)",
    "(?:(?:needs?|needed|requires?|required) )?(?:no|0|zero) (?:code |further )?"
    "(?:changes?|edits?|modifications?|updates?|diff)",
    r"(?:(?:I|we) )?(?:did|does|do)(?: not|n['\u2019]t) "
    "(?:(?:change|touch|modify|edit)(?: it| this(?: file)?)?"
    r"|need (?:any |a |to )?(?:chang|edit|updat)\w++)",
    "no need to (?:change|touch|modify|edit|update)(?: it)?",
    "nothing (?:changed|to change)",
    "(?:reviewed|inspected|reference|context) only",
    "for reference(?: only)?",
)
# What may complete such a denial: "no changes were needed".
DENIAL_ENDINGS = (
    "needed", "required", "necessary", "made", "yet", "here", "at all", "in the end",
    r"in run [\w-]++", f"from {_MAIN_BRANCH}",
)
# A denial still holds if it goes on to say when or why: "unchanged because it is generated".
WHEN_OR_WHY = (
    "in this", "by this", "for this", "for now", "this", "because", "since", "as", "after", "and",
)
# A denial does not hold if one of these follows: "unchanged, except for its imports".
EXCEPTIONS = ("except", "but", "apart", "other than", "only", "just", "besides")
# These deny only if nothing follows, because they can also start the description of a change:
# "pending, paid and void states".
DENIALS_IF_ALONE = (
    "skipped", "pending", "tbd", "to do", "n/a", "none", "intact", "same as before", "rolled back",
    "changes? reverted", "future work", "dropped from the plan", r"needs to be \w++", "not needed",
)
# After a path, these put the change off.
POSTPONEMENTS = (
    # "deferred to a later run"
    "(?:deferred|postponed|left|planned) (?:to|until|for) (?:a |the )?"
    r"(?:later|next|future|follow|another|run\b)",
    f"should be {_CHANGED} later",
    # "will be updated in run 08", but not "will be removed later, for now it warns"
    rf"(?:will|to) be {any_of((*CHANGE_PARTICIPLES, 'done'))}\b(?!.*\b(?:now|meanwhile)\b)",
)
# Denials before a path.
DENIALS_BEFORE_PATH = (
    # "No changes were made to"
    r"\bno (?:\w++ )?(?:changes?|edits?|modifications?|updates?)"
    "(?: (?:were|was|are|is|have|has|been|made|needed|required|necessary))*+ (?:to|in|for|under)",
    # "Nothing in", "Nothing changed in", "Nothing has been written under"
    rf"\bnothing (?:was |has (?:been )?)?(?:{_CHANGED} )?(?:in|under)",
    # "I did not touch", "without changing"
    r"(?:\bnot|\bnever|n['\u2019]t|\bwithout|\bno need to) "
    f"(?:yet |need to |have to |actually )?{_ALTER}",
    # "We will add a retry to"
    rf"\b(?:will|plan to|intend to|still need to|todo:?) (?:later |also )?{_ALTER}"
    r"(?: (?:[\w`'()-]++ ){0,4}(?:in|to))?",
    # "Deferred the changes to"
    r"\b(?:deferred|postponed)(?: (?:the )?(?:changes?|work|edits?) (?:to|in|on))?",
    # "I haven't made any changes to"
    f"{_NOT} (?:make|made|need|needed) (?:any )?(?:changes?|edits?) (?:to|in)",
    # "Instead of changing"
    r"\b(?:not (?:necessary|needed) to|decided (?:against|not to)|avoided|instead of|rather than"
    f"|we should) {_ALTER}",
    r"(?:\bnot|n['\u2019]t) affect",
    r"\bnone of the changes (?:touch|affect)",
    # Only at the start of a clause: "Skipped", "(unchanged)", "Untouched -"
    r"^\W*+(?:skipped|reviewed only|unchanged[)\]]|(?:unchanged|untouched) [-\u2013\u2014]"
    "|everything except)",
    r"\b(?:unchanged|untouched|neither)",
)
