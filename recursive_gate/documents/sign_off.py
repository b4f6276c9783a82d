"""How QA was done, and whether a person has signed it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents.blocks import BlockKind, split_cells
from recursive_gate.documents.inline import shown
from recursive_gate.documents.markdown import COLON, LEAD, Markdown, Section, words
from recursive_gate.documents.statements import Statement, statements

HUMAN, HYBRID, AGENT_OPERATED = "human", "hybrid", "agent-operated"

_TITLE = re.compile(r"(?:(?:user|qa|human|manual|final|approval|tester|and) )*+sign ?off|(?:user|human) approval")
_MODE = re.compile(
    rf"\n(?:(?:#++[ \t]++|\|[ \t]*+)?{LEAD}QA (?:Execution )?Mode(?:{COLON}(?:\n++- )?|[* ]*+\|)"
    r"|#*+[ \t]*+QA Execution Mode\s[-=\s]*+)([^\n]*+)",
    re.IGNORECASE,
)
_BOTH_MODES = re.compile(r"\W*+agent(?:.operated)? (?:\+|&|and) (?:human|user)\W*+$", re.IGNORECASE)
_SIGNED_BY = r"(?:approved|signed(?:[ -]off)?|accepted|confirmed)[ -]by"
_APPROVER_FIELD = rf"(?:{_SIGNED_BY}|approver|(?:user|human) sign[ -]?off)"
_APPROVER = re.compile(rf"{LEAD}{_APPROVER_FIELD}{COLON}(.*+)|{LEAD}{_SIGNED_BY} (.++)", re.IGNORECASE)
# These name the signer only where no field names an approver.
_TESTER_FIELD = r"(?:(?:tested|verified) by|name|user|tester|signed|signature)"
_TESTER = re.compile(rf"{LEAD}{_TESTER_FIELD}{COLON}(.*+)|{LEAD}(?:tested|verified) by (.++)", re.IGNORECASE)
_SIGNER_TITLE = re.compile(f"{_APPROVER_FIELD}|{_TESTER_FIELD}")
_DECISION = re.compile(rf"{LEAD}(?:decision|status|approved|approval|verdict|result){COLON}(.*+)", re.IGNORECASE)
_WITHHELD = re.compile(
    r"(?:no|(?:pending|awaiting)(?: user| human| review| approval| sign ?off)*+)$"
    r"|(?:rejected|declined|not (?:yet|approved|signed)|changes requested)\b"
)
_ABOUT_SOMETHING_ELSE = re.compile(
    rf"{LEAD}(?:(?:date|notes?|qa execution mode|agent (?:sign.?off|approval)){COLON}"
    r"|(?:all |the )?(?:\w++ )?(?:scenarios|tests|checks) (?:have )?(?:pass|passed|ran)\W*+$)",
    re.IGNORECASE,
)
_ONLY_ASKS = re.compile(
    r"^(?:please (?:sign|review|confirm|approve)|waiting (?:on|for)|ready for (?:the )?(?:user|human|review|sign))"
    r"|^(?:the )?(?:user|human|tester) (?:will|must|should|needs to|to|rejected)\b"
    r"|\b(?:sign ?off|approval) (?:is |was )?(?:requested|required|needed)(?:$| before| from)"
)
_GIVEN = re.compile(r"\b(?:approved|approves|signed|accepted|confirmed|given|received|lgtm)\b")
_APPROVAL = r"(?:sign ?off|signature|approval|confirmation)"
_NOBODY = re.compile(
    r"n a\b|na$|no$|none\b|no one\b|nobody\b|not \w|skipped|waived|unsigned|unknown$|x++$|$"
    r"|(?:your |full |user |tester |approver )*name(?: here)?$"
)
# Of each part of a signer's line: "Dana (pending)", but not "Dana (nothing pending)".
_NOT_YET = re.compile(
    r"(?:awaiting|tbd|tbc|not yet|to be (?:confirmed|asked|signed|filled)|(?:has|did) not (?:yet )?(?:repl|respon))"
    r"|(?:todo|assumed|implicit|implied|simulated|rejected)(?: approval)?$"
    r"|(?!.*\b(?:no|nothing|none)\b).*\b(?:pending|awaiting|tbd|not yet)\b"
)
_BETWEEN_PARTS = re.compile(r"[,;:()]| [-\u2013\u2014] ")
_SAYS_THERE_WAS_NONE = re.compile(
    rf"\b(?:without|no|skipped|skipping|waiting for) (?:(?:a|an|any|the|their|user|human|explicit|s) )*{_APPROVAL}"
    rf"|{_APPROVAL} (?:(?:was|is|has|been|could|will) )*"
    r"(?:not|never|n a|none|skipped|waived|deferred|assumed|missing)\b"
    r"|\b(?:not|never|\w+n t|nobody|no one|no (?:user|human|person)|will) (?:(?:been|be|has|yet) )*(?:sign|approv)"
    r"|\b(?:user|human|person|tester|nobody|no one) (?:was|is) (?:away|unavailable|not available|absent|offline)"
    r"|\b(?:nobody|no one|no (?:user|human|person)) (?:was |is )?available|\b(?:self|auto) (?:approv|sign)"
)
# Words that make a signer a program. Given names such as Devin or Jules do so only beside one of these.
_PROGRAMS = frozenset(
    ("agent", "subagent", "assistant", "ai", "llm", "model", "bot", "automated", "automation", "self", "claude",
     "codex", "gpt", "chatgpt", "copilot", "gemini", "cursor", "opus", "sonnet", "haiku", "aider", "cline", "windsurf",
     "opencode", "deepseek", "qwen", "grok", "llama", "mistral", "anthropic", "openai", "orchestrator",
     "antigravity", "ci", "playwright", "actions", "kiro")
)  # fmt: skip
_BESIDE_A_PROGRAM = frozenset(
    ("the", "an", "a", "this", "code", "coding", "cli", "github", "google", "pro", "flash", "mini", "max", "o", "v",
     "qa", "main", "operated", "language", "large", "autonomous", "devin", "jules", "kimi", "noreply", "com", "itself",
     "me", "implementation", "implementing", "review", "test", "testing", "browser")
)  # fmt: skip
_GIVEN_NAMES = frozenset(("claude", "devin", "jules", "kimi", "kiro", "ai", "me"))
_ROLES = frozenset(("lead", "owner", "manager", "engineer", "tester", "maintainer", "human", "developer", "designer"))
_END_OF_THE_NAME = re.compile(r"[,;]| [-\u2013\u2014] |\b(?:on|for|after|acting|at|via)\b")
_REMARK = re.compile(r"\(([^()]*+)\)?")
_LETTERS = re.compile(r"[^\W\d_]+")
_SUBJECT = re.compile(r"(.{1,60}?) (?:has )?(?:signed|signs|approved|approves)\b")


class QaSignOff(NamedTuple):
    mode: str = ""
    by: str = ""
    unsigned_line: int | None = None


def is_title(title: str) -> bool:
    return bool(_TITLE.match(title))


def read(markdown: Markdown) -> QaSignOff:
    mode, line = _mode(markdown)
    needs_approver = mode in (HUMAN, HYBRID)
    signers = [signer for signer in _signers(markdown, needs_approver) if _is_someone(signer)]
    people = [signer for signer in signers if not _is_a_program(signer)]
    by = next(iter(people or signers), "").strip(" `*")[:200]
    return QaSignOff(mode, by, line if needs_approver and not people else None)


def _mode(markdown: Markdown) -> tuple[str, int | None]:
    """Where several are stated, one that needs a person counts."""
    found: tuple[str, int | None] = ("", None)
    for match in _MODE.finditer(markdown.prose):
        said = words(match[1])
        if all(mode in said for mode in (HUMAN, "agent operated", HYBRID)):
            continue  # The template's own line offers every mode, and chooses none.
        if _BOTH_MODES.match(match[1]):
            said = HYBRID
        for mode in (HUMAN, HYBRID):
            if said.removeprefix("manual ").startswith(mode):
                return mode, markdown.line_at(match.start())
        if said.startswith("agent"):
            found = AGENT_OPERATED, markdown.line_at(match.start())
    return found


def _signers(markdown: Markdown, needs_approver: bool) -> list[str]:
    sections = _own_sections(markdown)
    if not sections:
        anywhere = _texts_of(markdown, [markdown.preamble, *markdown.sections]) if needs_approver else []
        return [field[1] for field in map(_APPROVER.match, anywhere) if field and field[1]]
    texts = _texts_of(markdown, sections)
    decisions = [decision[1] for decision in map(_DECISION.match, texts) if decision]
    if decisions and _WITHHELD.match(words(decisions[-1])):
        return []
    if fields := _values(_APPROVER, texts) or _values(_TESTER, texts):
        return fields
    if any(_SAYS_THERE_WAS_NONE.search(words(text)) for text in texts):
        return []
    # Without a field for the signer, any sentence or filled row may be the sign-off.
    return [text for text in texts if not _ABOUT_SOMETHING_ELSE.match(text) and not _only_asks(words(text))]


def _own_sections(markdown: Markdown) -> list[Section]:
    found = []
    end = 0
    for section in markdown.sections:
        if is_title(section.title):
            end = max(end, section.end)
        if section.start < end:
            found.append(section)
    return found


def _values(field: re.Pattern[str], texts: list[str]) -> list[str]:
    return [found[1] or found[2] or "" for found in map(field.match, texts) if found]


def _only_asks(said: str) -> bool:
    return bool(_ONLY_ASKS.search(said)) and not _GIVEN.search(said)


def _texts_of(markdown: Markdown, sections: list[Section]) -> list[str]:
    """A name on the line below an empty field is joined to it."""
    said = [
        one for section in sections for one in statements(markdown.blocks(section)) if one.kind is not BlockKind.FENCE
    ]
    texts: list[str] = []
    is_awaited = False
    for text in _texts(said):
        if is_awaited and ":" not in text and not _ABOUT_SOMETHING_ELSE.match(text):
            texts[-1] += f" {text}"
        else:
            texts.append(text)
        is_awaited = text.rstrip("*").endswith(":") and bool(_APPROVER.match(text))
    return texts


def _texts(said: list[Statement]) -> Iterator[str]:
    """A table's row is given as its signer's cell."""
    column = 0
    for statement in said:
        if not statement.is_row:
            if not statement.is_open:
                yield statement.text
            continue
        cells = split_cells(statement.text) or [""]
        titles = [words(cell) for cell in cells]
        if statement.kind is BlockKind.COLUMNS:
            column = next((at for at, title in enumerate(titles) if _SIGNER_TITLE.fullmatch(title)), 0)
        elif len(cells) == 2 and _SIGNER_TITLE.fullmatch(titles[0]) and titles[0] not in ("user", "tester"):
            yield f"Approved by: {cells[1]}"
        elif len(cells) == 2 and _DECISION.match(f"{cells[0]}:"):
            yield ": ".join(cells)
        elif column < len(cells) and not any(_WITHHELD.match(title) for title in titles if title != "no"):
            yield cells[column]


def _is_someone(signer: str) -> bool:
    is_in_brackets = signer.strip(" \t`*").startswith(("<", "[", "{"))
    if is_in_brackets and "](" not in signer and "@" not in signer:
        return False
    said = words(signer)
    if _NOBODY.match(said) or _SAYS_THERE_WAS_NONE.search(said):
        return False
    return not any(_NOT_YET.match(words(part)) for part in _BETWEEN_PARTS.split(signer[:200]))


def _is_a_program(signer: str) -> bool:
    """ "Claude Code" and "the agent, for the user" are. "Claude Dupont" and "Claude (product owner)" are not."""
    signer = shown(signer[:200]).lower()
    if subject := _SUBJECT.match(signer):
        signer = subject[1]
    remarks = " ".join(_REMARK.findall(signer))
    name, *rest = _END_OF_THE_NAME.split(_REMARK.sub("", signer), 1)
    own = set(_LETTERS.findall(name))
    more = set(_LETTERS.findall(" ".join([remarks, *rest])))
    if not own or not own <= _PROGRAMS | _BESIDE_A_PROGRAM:
        return False
    if own <= _GIVEN_NAMES and not any(map(str.isdigit, name)):
        return bool(more & _PROGRAMS or more & {"behalf"}) or (own == {"claude"} and not more & _ROLES)
    return bool(own & _PROGRAMS)
