"""The words of gates, QA results, sign-offs and addenda.

Titles, columns and signers are compared in lower case and without punctuation, so "N/A" is
written "n a" here, and "sign-off" is "sign off".
"""

# fmt: off

from __future__ import annotations

from recursive_gate.documents.words import any_of

# --- Marks (plain strings) ---

# Crosses and ticks, as characters and as GitHub's emoji codes.
FAIL_MARKS = ("\u274c", "\u2716", "\u2717", "\u2718", ":x:")
PASS_MARKS = ("\u2705", "\u2713", "\u2714", ":white_check_mark:", ":heavy_check_mark:")
# Empty boxes that authors draw in place of Markdown's "[ ]".
OPEN_BOXES = "\u2610\u2b1c\u25a1"

# --- Results ---

# These are results only if they stand alone. "Failure message shown" describes the product.
PASSES_IF_ALONE = ("passes", "passing", "ok")
FAILURES_IF_ALONE = (
    "fails", "failing", "failure", "broken", "nok", "(?:did |does )?not (?:pass(?:ed|ing)?|ok)",
)
# What leads from a failure to a pass: "FAIL, then pass".
LEADS_TO_PASS = ("->", r"\u2192", "then", "now", "re-?test(?:ed)?")
# What leads from a pass to a failure: "PASS, but FAIL on Safari".
LEADS_TO_FAILURE = ("but", "now", "actually")
# Before PASS, these show that it has not happened: "FAIL (should PASS)".
BEFORE_UNREAL_PASS = ("should", "will", "must", "would", "expected", "to", "not", "never")
# After "PASS on" or "PASS in", a word that starts like this means a retry, not another system.
RETRY_PREFIXES = ("re", "second", "2nd", "third", "next", "run", "attempt", "round", "commit")

# --- Gates ---

# Each gate's name, and how the titles of its sections start (plain strings).
GATE_HEADINGS = {
    "Coverage": ("coverage gate",),
    "Approval": ("approval gate",),
    "Audit": ("audit verdict", "audit gate"),
    "TDD Compliance": ("tdd compliance",),
}
GATE_NAMES = tuple(name.lower() for name in GATE_HEADINGS)
# How the value of a gate line can start, in any letter case.
GATE_VALUES = (
    "pass", "fail", "pending", "blocked", "todo", "tbd", "n/a", "not ", "partial", "skipped",
    "incomplete",
)
# Values that are certainly a gate's, because they are in capitals.
CAPITAL_GATE_VALUES = (
    "PASS", "FAIL", "PENDING", "BLOCKED", "TODO", "TBD", "N/A", "NOT ", "PARTIAL", "INCOMPLETE",
)
# Words that only introduce a gate's result: "The final verdict is FAIL".
RESULT_INTRODUCTIONS = (
    "result", "verdict", "status", "outcome", "decision", "conclusion", "gate", "check", "overall",
    "final", "approval", "coverage", "audit", "this", "the", "it", "is", "has", "was", "update",
    r"for phase \d++",
)
# Other ways to say that a gate failed.
GATE_FAILURES = (
    "fail(?:ed|s|ing|ure)?", "rejected", "not approved",
    "(?:did |does )?not pass(?:ed)?(?: yet)?",
)
# Every way to say so contains one of these. A passed gate's section without any is not read.
GATE_FAILURE_HINTS = ("fail", r"\u274c", "rejected", "not (?:approved|pass)")
# After FAIL, these show that it is a count or an instruction: "FAIL if a test is missing".
AFTER_UNREAL_FAILURE = ("0", "none", "if", "when", "means")
# Anywhere on its line, these show that a FAIL is not the present result.
FAILURE_QUALIFIERS = (
    "if", "when", "unless", "no", "not", "never", "until", "earlier", r"previous\w*", "first",
    "fixed",
)
# Ways to say that a gate has no result yet.
UNDECIDED = ("pending", "blocked", "incomplete")

# --- QA sections and lists ---

# A title that contains one of these heads results.
RESULTS_TITLES = ("scenario", "result", "re ?test", "test case")
# A title that ends in one of these heads several scenarios, and is not the name of one.
GROUP_TITLES = (
    "scenarios?", "results?", "cases", "tests", "checks", "checklist", "passed", "passes", "failed",
    "failures", "summary", "notes?", "details", "execution", "findings", "observations", "qa",
)
# A title with one of these words heads one attempt among several: "Second pass".
ATTEMPT_TITLES = (
    r"re ?(?:test|run|try|check|verif)\w*+", "again", "fix(?:e[sd])?", "repair(?:s|ed)?",
    r"(?:attempt|round|run|pass|try|day|build|iteration) \d++", "follow up",
    "(?:first|initial|second|third|final|last) (?:attempt|round|run|pass|try|check|verification)",
)
# The other words of such a title, which name no scenario: "After the fix" (plain strings).
AROUND_AN_ATTEMPT = ("after", "the", "a", "post", "and")
# What failed under a title that starts like this is not something that the QA found.
BACKGROUND_TITLES = (
    "background", "context", "history", "previous", "prior", "earlier", "before", "baseline",
    "known", "legend", "example", "template", "expected", r"red\b", "root cause", "reproduc",
    "out of scope",
)
# Unless one of these follows, as in "Context menu".
PRODUCT_PARTS = (
    "menu", "page", "tab", "view", "panel", "screen", "editor", "picker", "job", "button",
)
# Labels of a line that gives the current scenario's result, and what may come before them.
RESULT_LABELS = ("result", "status", "outcome", "verdict", "pass/fail", "re-?test")
RESULT_LABEL_PREFIXES = ("overall", "final", "qa", "test")
# How a result starts if it is neither a pass nor a failure, on purpose.
NO_RESULTS = (
    "n/?a", "skip(?:ped)?", "deferred", "out.of.scope",
    "not (?:applicable|run|tested|executed|required|needed)",
)
# Labels and columns that hold details of a scenario, and not its name or result.
DETAIL_LABELS = (
    "expected", "observed", "actual", "notes?", "steps?", "before", "previously", "evidence",
    "comments?", "red", "logs?",
)
# Details that do give the result, if it is in capitals (plain strings).
OBSERVATION_LABELS = ("actual", "observed", "actual result")
# A result right after one of these is not the present one: "Expected: FAIL".
BEFORE_OTHER_RESULT = ("expected", "previously", "before", "was")
# How an item under "Failed scenarios" starts if it names none.
NO_SCENARIO = ("zero", "none", "no", "nothing", "n/a", "all", "see", "there")

# --- QA tables ---

# Columns of results. Those that are most likely to hold the final result come first.
RESULT_COLUMNS = (
    "retest", "pass fail", "verdict", "result", "outcome", "pass", "passed", "ok", "status",
)
# Columns that are answered with yes or no, and whether yes is a pass.
YES_OR_NO_COLUMNS = {"pass": True, "passed": True, "ok": True, "fail": False, "failed": False}
# Words in the title of a column for one of several attempts: "Run 2".
ATTEMPT_COLUMNS = ("run", "attempt", "round", "try", "re ?test", "rerun", "final", "after")
# A column whose title contains one of these never holds the present result.
NOT_RESULT_COLUMNS = ("expected", "before", "previous", r"\bred\b", "baseline")
# Columns that are not part of a scenario's name (plain strings).
BOOKKEEPING_COLUMNS = ("", "no", "date", "attempt", "round", "build", "tester")

# --- The names of scenarios ---

# What a name says if the scenario was tried again: "Upload (retest)".
RETRIES = (
    "re[ -]?(?:test|run|try|check)(?:ed)?", "after (?:the )?fix", "again",
    r"(?:attempt|round) \d+",
)
# Where a scenario can be tried. The last item is a version number.
SYSTEMS = (
    "chrome", "chromium", "edge", "firefox", "safari", "webkit", "android", "ios", "linux",
    "macos", "windows", "desktop", "mobile", "tablet", r"\d++",
)
# What comes before a scenario's number when a text refers to it (plain strings).
SCENARIO_NOUNS = ("scenario", "case", "check")
# How a sentence ends if the failure remains.
STILL_FAILS = (
    "still (?:fails|failing|broken)", "fails again",
    "(?:not|n't) (?:yet |been )*+(?:fixed|repaired)",
)

# --- Reports of test runs ---

# "12 passed", "all tests pass", "the suite is green", "exit code 0"
TEST_REPORTS = (
    r"\d++ (?:\w++ )?(?:passed|passing|failed)",
    r"(?:tests?|suites?|checks?|specs?)(?: \w++){0,2}? pass(?:e[sd])?\b",
    r"(?:tests?|suites?)(?: \w++){0,2}? green\b",
    r"exit(?:ed with)?(?: code| status)?:? `?0\b",
)
# Inside such a phrase, these make it a wish: "the tests must pass".
WISHES = ("should", "must", "will", "not", "to")
# Earlier in its sentence, these do the same: "make sure that the tests pass".
CONDITIONS = ("should", "must", "will", "until", "once", "if", "ensure", "sure", "not", "to")

# --- Sign-offs ---

# What may come before "sign-off" in a title.
SIGN_OFF_TITLE_PREFIXES = ("user", "qa", "human", "manual", "final", "approval", "tester", "and")
# What comes before "by" and the approver's name.
APPROVAL_VERBS = ("approved", "signed(?:[ -]off)?", "accepted", "confirmed")
# Other labels of the approver's name.
APPROVER_LABELS = ("approver", "(?:user|human) sign[ -]?off")
# These labels name the signer only if no field names an approver.
TESTER_LABELS = ("(?:tested|verified) by", "name", "user", "tester", "signed", "signature")
# Labels of the signer's decision.
DECISION_LABELS = ("decision", "status", "approved", "approval", "verdict", "result")
# How a decision starts if it is a refusal.
REFUSALS = ("rejected", "declined", "not (?:yet|approved|signed)", "changes requested")
# What a decision can be waiting for: "pending user review". "Pending merge" is an approval.
AWAITED = (" user", " human", " review", " approval", " sign ?off")
# Labels of the lines in a sign-off section that are not a sign-off.
UNRELATED_LABELS = ("date", "notes?", "qa execution mode", "agent (?:sign.?off|approval)")
# Sentences that only ask for a sign-off.
SIGN_OFF_REQUESTS = (
    "^(?:please (?:sign|review|confirm|approve)|waiting (?:on|for)"
    "|ready for (?:the )?(?:user|human|review|sign))",
    r"^(?:the )?(?:user|human|tester) (?:will|must|should|needs to|to|rejected)\b",
    r"\b(?:sign ?off|approval) (?:is |was )?(?:requested|required|needed)(?:$| before| from)",
)
# With one of these, such a sentence says that the sign-off was given after all.
SIGN_OFF_GIVEN = (
    "approved", "approves", "signed", "accepted", "confirmed", "given", "received", "lgtm",
)
_APPROVAL = any_of(("sign ?off", "signature", "approval", "confirmation"))
# Sentences that say that there was no sign-off.
NO_SIGN_OFF = (
    # "without the user's approval"
    r"\b(?:without|no|skipped|skipping|waiting for) "
    f"(?:(?:a|an|any|the|their|user|human|explicit|s) )*{_APPROVAL}",
    # "sign-off was waived"
    f"{_APPROVAL} (?:(?:was|is|has|been|could|will) )*"
    r"(?:not|never|n a|none|skipped|waived|deferred|assumed|missing)\b",
    # "nobody has signed"
    r"\b(?:not|never|\w+n t|nobody|no one|no (?:user|human|person)|will) "
    "(?:(?:been|be|has|yet) )*(?:sign|approv)",
    # "the user was away"
    r"\b(?:user|human|person|tester|nobody|no one) (?:was|is) "
    "(?:away|unavailable|not available|absent|offline)",
    r"\b(?:nobody|no one|no (?:user|human|person)) (?:was |is )?available",
    r"\b(?:self|auto) (?:approv|sign)",
)

# --- Signers ---

# How a signer's name starts if it is empty or a placeholder.
NOBODY = (
    r"n a\b", "na$", "no$", r"none\b", r"no one\b", r"nobody\b", r"not \w", "skipped", "waived",
    "unsigned", "unknown$", "x++$", "$",
    "(?:your |full |user |tester |approver )*name(?: here)?$",
)
# How a part of the signer's line starts if the signature has not been given.
NOT_SIGNED_YET = (
    "(?:awaiting|tbd|tbc|not yet|to be (?:confirmed|asked|signed|filled)"
    "|(?:has|did) not (?:yet )?(?:repl|respon))",
    "(?:todo|assumed|implicit|implied|simulated|rejected)(?: approval)?$",
    # "Dana (pending)", but not "Dana (nothing pending)"
    r"(?!.*\b(?:no|nothing|none)\b).*\b(?:pending|awaiting|tbd|not yet)\b",
)
# Words that end a name: "the agent on behalf of Dana".
AFTER_A_NAME = ("on", "for", "after", "acting", "at", "via")
# Verbs whose subject is the signer: "The agent approved this."
SIGNING_VERBS = ("signed", "signs", "approved", "approves")

# The remaining lists are plain strings.
# Words that make a signer a program.
PROGRAMS = frozenset((
    "agent", "subagent", "assistant", "ai", "llm", "model", "bot", "automated", "automation",
    "self", "claude", "codex", "gpt", "chatgpt", "copilot", "gemini", "cursor", "opus", "sonnet",
    "haiku", "aider", "cline", "windsurf", "opencode", "deepseek", "qwen", "grok", "llama",
    "mistral", "anthropic", "openai", "orchestrator", "antigravity", "ci", "playwright", "actions",
    "kiro",
))
# Words that can be part of a program's name. Devin or Jules is a program only beside one of the
# words above.
PROGRAM_NAME_PARTS = frozenset((
    "the", "an", "a", "this", "code", "coding", "cli", "github", "google", "pro", "flash", "mini",
    "max", "o", "v", "qa", "main", "operated", "language", "large", "autonomous", "devin", "jules",
    "kimi", "noreply", "com", "itself", "me", "implementation", "implementing", "review", "test",
    "testing", "browser",
))
# Names that both people and programs go by.
AMBIGUOUS_NAMES = frozenset(("claude", "devin", "jules", "kimi", "kiro", "ai", "me"))
# Roles that show that "Claude" is a person: "Claude (QA lead)".
HUMAN_ROLES = frozenset((
    "lead", "owner", "manager", "engineer", "tester", "maintainer", "human", "developer",
    "designer",
))

# --- Addenda (plain strings) ---

# How the title of the section that gives the reason starts.
REASON_TITLES = ("why", "reason", "rationale")
# Sections that never give the reason.
NOT_REASON_TITLES = (
    "todo", "correction", "files changed", "files not changed", "coverage gate", "approval gate",
    "traceability",
)
