"""How QA was done, and whether a person has signed it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from recursive_gate.documents.blocks import Kind, split_cells
from recursive_gate.documents.inline import shown
from recursive_gate.documents.markdown import COLON, LEAD, Markdown, words
from recursive_gate.documents.statements import Statement, statements

HUMAN, HYBRID, AGENT_OPERATED = "human", "hybrid", "agent-operated"

TITLES = tuple(f"{whose}sign{gap}off" for whose in ("", "user ", "qa ", "human ") for gap in ("", " "))
_MODE = re.compile(
    rf"\n(?:(?:#++[ \t]++|\|[ \t]*+)?{LEAD}QA Execution Mode(?:{COLON}|[* ]*+\|)|#*+[ \t]*+QA Execution Mode\s[-=\s]*+)"
    r"([^\n]*+)",
    re.IGNORECASE,
)
_SIGNED_BY = r"(?:approved|signed(?:[ -]off)?|accepted|confirmed|tested) by"
_SIGNER_FIELD = rf"(?:{_SIGNED_BY}|approver|name|user|tester)"
_SIGNER = re.compile(rf"{LEAD}{_SIGNER_FIELD}{COLON}(.*+)|{LEAD}{_SIGNED_BY} (.++)", re.IGNORECASE)
_SIGNER_TITLE = re.compile(_SIGNER_FIELD)
_ABOUT_SOMETHING_ELSE = re.compile(rf"{LEAD}(?:date|notes?|qa execution mode){COLON}", re.IGNORECASE)
_APPROVAL = r"(?:sign ?off|signature|approval|confirmation)"
_NOBODY = re.compile(
    r"^(?:n a\b|na$|no$|none\b|no one\b|nobody\b|not \w|skipped|waived|unsigned|$)"
    r"|\b(?:pending|awaiting|tbd|todo|not yet)\b"
)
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
     "opencode", "deepseek", "qwen", "grok", "llama", "mistral", "anthropic", "openai", "orchestrator")
)  # fmt: skip
_BESIDE_A_PROGRAM = frozenset(
    ("the", "an", "a", "this", "code", "coding", "cli", "github", "google", "pro", "flash", "mini", "max", "o", "v",
     "qa", "main", "operated", "language", "large", "autonomous", "devin", "jules", "kimi", "noreply", "com", "itself")
)  # fmt: skip
_GIVEN_NAMES = frozenset(("claude", "devin", "jules", "kimi", "ai"))
_ROLES = frozenset(("lead", "owner", "manager", "engineer", "tester", "maintainer", "human", "developer", "designer"))
_END_OF_THE_NAME = re.compile(r"[,;]| [-\u2013\u2014] |\b(?:on|for|after|acting|at|via)\b")
_REMARK = re.compile(r"\(([^()]*+)\)?")
_LETTERS = re.compile(r"[^\W\d_]+")
_SUBJECT = re.compile(r"(.{1,60}?) (?:has )?(?:signed|signs|approved|approves)\b")


class SignOff(NamedTuple):
    mode: str = ""
    by: str = ""
    unsigned_line: int | None = None


def read(markdown: Markdown) -> SignOff:
    mode, line = _mode(markdown)
    signers = [signer for signer in _signers(markdown) if _is_someone(signer)]
    people = [signer for signer in signers if not _is_a_program(signer)]
    by = next(iter(people or signers), "").strip(" `*")[:200]
    return SignOff(mode, by, line if mode in (HUMAN, HYBRID) and not people else None)


def _mode(markdown: Markdown) -> tuple[str, int | None]:
    """Where several are stated, one that needs a person counts."""
    found: tuple[str, int | None] = ("", None)
    for match in _MODE.finditer(markdown.prose):
        said = words(match[1])
        if all(mode in said for mode in (HUMAN, "agent operated", HYBRID)):
            continue  # The template's own line offers every mode, and chooses none.
        for mode in (HUMAN, HYBRID):
            if said.startswith(mode):
                return mode, markdown.line_at(match.start())
        if said.startswith("agent"):
            found = AGENT_OPERATED, markdown.line_at(match.start())
    return found


def _signers(markdown: Markdown) -> Iterator[str]:
    said: list[Statement] = []
    end = 0
    for section in markdown.sections:
        if section.title.startswith(TITLES):
            end = max(end, section.end)
        if section.start < end:
            said += [one for one in statements(markdown.blocks(section)) if one.kind is not Kind.FENCE]
    texts = list(_texts(said))
    fields = [signer[1] or signer[2] or "" for signer in map(_SIGNER.match, texts) if signer]
    if fields:
        yield from fields
    elif not any(_SAYS_THERE_WAS_NONE.search(words(text)) for text in texts):
        # Without a field for the signer, any sentence or filled row may be the sign-off.
        yield from (text for text in texts if not _ABOUT_SOMETHING_ELSE.match(text))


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
        if statement.kind is Kind.COLUMNS:
            column = next((at for at, title in enumerate(titles) if _SIGNER_TITLE.fullmatch(title)), 0)
        elif len(cells) == 2 and _SIGNER_TITLE.fullmatch(titles[0]) and titles[0] not in ("user", "tester"):
            yield f"Approved by: {cells[1]}"
        else:
            yield cells[column] if column < len(cells) else ""


def _is_someone(signer: str) -> bool:
    is_placeholder = signer.strip(" \t`*").startswith(("<", "[")) and not any(mark in signer for mark in ("](", "@"))
    said = words(signer)
    return not is_placeholder and not _NOBODY.search(said) and not _SAYS_THERE_WAS_NONE.search(said)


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
