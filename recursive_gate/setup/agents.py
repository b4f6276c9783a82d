"""Where each coding agent reads its instructions and its hooks, and what `init` puts there."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from recursive_gate.errors import GateError
from recursive_gate.setup.editor import Editor, appended
from recursive_gate.setup.texts import NOTE_HEADING, NOTES

SHARED_INSTRUCTIONS = "AGENTS.md"

_GUARD, _STOP = "recursive-gate guard", "recursive-gate hook stop"
# Copilot and Gemini deny a tool call when its hook is missing, so only the gate's refusal, exit 2, may get out.
# These lines are also PowerShell, which some agents use on Windows. There they exit 0, and the JSON answers.
_GUARD_LINE = f"{_GUARD}; test $? -ne 2; exit $((2*$?))"
_STOP_LINE = f"{_STOP}; exit 0"
_RELEASED_ENTRY = {"matcher": "Edit|MultiEdit|Write|NotebookEdit", "hooks": [{"type": "command", "command": _GUARD}]}

_SHELL_TOOLS = frozenset(("Bash", "bash", "Shell", "run_shell_command"))

Entry = dict[str, Any]


class Agent(NamedTuple):
    title: str
    signs: tuple[str, ...]  # Files and folders that show that a project uses it.
    instructions: tuple[str, ...]  # The note goes in the first that exists, or else the last.
    settings: str
    guard: tuple[str, Entry]  # An event, and what to add to its list.
    stop: tuple[str, Entry]
    required: Mapping[str, Any] = {}  # Keys that its settings must have.
    next_step: str = ""


def _handler(line: str, **more: str) -> Entry:
    return {"type": "command", "command": line, **more}


AGENTS = {
    "claude": Agent(
        "Claude Code",
        signs=(".claude", "CLAUDE.md"),
        instructions=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.md"),
        settings=".claude/settings.json",
        guard=(
            "PreToolUse",
            {"matcher": "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell", "hooks": [_handler(_GUARD_LINE)]},
        ),
        stop=("Stop", {"hooks": [_handler(_STOP_LINE)]}),
    ),
    "codex": Agent(
        "Codex",
        signs=(".codex", "AGENTS.override.md"),
        instructions=("AGENTS.override.md", SHARED_INSTRUCTIONS),
        settings=".codex/hooks.json",
        # On Windows it may use cmd.exe, which reads neither line. It lets a call through if a hook is missing.
        guard=(
            "PreToolUse",
            {"matcher": "Bash|apply_patch|Edit|Write", "hooks": [_handler(_GUARD_LINE, commandWindows=_GUARD)]},
        ),
        stop=("Stop", {"hooks": [_handler(_STOP_LINE, commandWindows=_STOP)]}),
        next_step="in Codex, open /hooks and trust the two new hooks; it skips them until then",
    ),
    "cursor": Agent(
        "Cursor",
        signs=(".cursor", ".cursorrules"),
        instructions=(SHARED_INSTRUCTIONS,),
        settings=".cursor/hooks.json",
        guard=("preToolUse", {"command": _GUARD_LINE, "matcher": "Write|Delete|Shell"}),
        stop=("stop", {"command": _STOP_LINE, "loop_limit": 1}),
        required={"version": 1},
    ),
    "copilot": Agent(
        "Copilot",
        signs=(".github/copilot-instructions.md", ".github/instructions", ".github/hooks", ".github/copilot"),
        instructions=(".github/copilot-instructions.md",),
        settings=".github/hooks/recursive-gate.json",
        guard=(
            "preToolUse",
            _handler(_GUARD_LINE, matcher="bash|powershell|create|edit|str_replace_editor|apply_patch"),
        ),
        stop=("agentStop", _handler(_STOP_LINE)),
        required={"version": 1},
    ),
    "gemini": Agent(
        "Gemini CLI",
        signs=(".gemini", "GEMINI.md"),
        instructions=("GEMINI.md",),
        settings=".gemini/settings.json",
        guard=("BeforeTool", {"matcher": "write_file|replace|run_shell_command", "hooks": [_handler(_GUARD_LINE)]}),
        stop=("AfterAgent", {"hooks": [_handler(_STOP_LINE)]}),
    ),
}


def in_use(editor: Editor) -> list[str]:
    return [name for name, agent in AGENTS.items() if editor.first_present(agent.signs)]


def is_hooked(editor: Editor, name: str) -> bool:
    path = AGENTS[name].settings
    try:
        return _STOP.encode() in (editor.plan.read(path) or b"")
    except GateError:
        return False  # A link, which matters only if this agent is chosen.


def plan_notes(editor: Editor, names: Iterable[str], note: str) -> None:
    editor.edit(SHARED_INSTRUCTIONS, partial(_with_note, note))
    for name in names:
        choices = AGENTS[name].instructions
        editor.edit(editor.first_present(choices) or choices[-1], partial(_with_note, note))


def plan_hooks(editor: Editor, name: str) -> None:
    agent = AGENTS[name]
    editor.edit(agent.settings, partial(_with_hooks, agent))
    if agent.next_step and agent.settings in editor.plan.writes:
        editor.left.append(agent.next_step)


def _with_note(note: str, text: str) -> str:
    """It goes last, outside the block that recursive-mode's installer rewrites."""
    for earlier in NOTES:
        if earlier in text:
            return text.replace(earlier, note)  # The layouts may have changed. A note that someone edited stays.
    imports_shared = re.search(r"(?m)^@(\.\.?/)?AGENTS\.md\s*$", text)
    return text if NOTE_HEADING in text or imports_shared else appended(text, note)


def _with_hooks(agent: Agent, text: str) -> str:
    try:
        before, settings = json.loads(text.strip() or "{}"), json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        has_comments = re.search(r"(?m)(?:^|\s)/[/*]", text)
        cause = "it has comments, which would be lost" if has_comments else f"it is not plain JSON: {error}"
        raise _not_settings(agent, cause) from None
    if not isinstance(settings, dict):
        raise _not_settings(agent, "it is not a JSON object")
    settings = {**agent.required, **settings}
    hooks = settings.setdefault("hooks", {})
    if not isinstance(hooks, dict):
        raise _not_settings(agent, "`hooks` is not an object")
    for call, (event, entry) in ((_GUARD, agent.guard), (_STOP, agent.stop)):
        entries = hooks.setdefault(event, [])
        if not isinstance(entries, list):
            raise _not_settings(agent, f"`{event}` is not a list")
        if _RELEASED_ENTRY in entries:
            entries.remove(_RELEASED_ENTRY)  # It sees no shell.
        if not any(call in json.dumps(other) and _matches_as_much(other, entry) for other in entries):
            entries.append(entry)
    if settings == before:
        return text
    indent = re.search(r"(?m)^[ \t]+", text)
    return json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"


def _matches_as_much(theirs: Any, ours: Entry) -> bool:
    """A hook that was set up by hand for the edit tools does not see the shell."""
    matcher = theirs.get("matcher") if isinstance(theirs, dict) else None
    if not isinstance(matcher, str) or not re.fullmatch(r"[\w|]+", matcher):
        return True  # Every tool, or a pattern that someone has thought about.
    shells = _SHELL_TOOLS.intersection(ours.get("matcher", "").split("|"))
    return not shells or not shells.isdisjoint(matcher.split("|"))


def _not_settings(agent: Agent, cause: str) -> GateError:
    return GateError(
        f"{agent.settings} cannot be added to: {cause}", f"correct it, or run init without hooks for {agent.title}"
    )
