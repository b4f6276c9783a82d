"""Where each coding agent reads its instructions and its hooks, and what `init` puts there."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from recursive_gate.errors import GateError
from recursive_gate.repo.linked_worktrees import main_worktree
from recursive_gate.setup.editor import Editor, append_paragraph
from recursive_gate.setup.texts import NOTE_HEADING, NOTES

SHARED_INSTRUCTIONS = "AGENTS.md"

_GUARD_COMMAND = "recursive-gate guard"
_STOP_COMMAND = "recursive-gate hook stop"

# Copilot and Gemini deny a tool call when its hook's program is missing. So these lines let only
# one failure through: exit code 2, the gate's refusal. They are also valid PowerShell, which some
# agents use on Windows. There they exit 0, and the JSON that the gate prints gives the answer.
_GUARD_LINE = f"{_GUARD_COMMAND}; test $? -ne 2; exit $((2*$?))"
_STOP_LINE = f"{_STOP_COMMAND}; exit 0"

# The entries that earlier releases wrote. They are replaced, because each misses some tools.
_OUTDATED_ENTRIES = (
    {
        "matcher": "Edit|MultiEdit|Write|NotebookEdit",
        "hooks": [{"type": "command", "command": _GUARD_COMMAND}],
    },
    {"command": _GUARD_LINE, "matcher": "Write|Delete|Shell"},
)

_SHELL_TOOLS = frozenset(("Bash", "bash", "Shell", "run_shell_command"))

# A line that imports the shared instructions, such as "@AGENTS.md" or "@../AGENTS.md".
_IMPORTS_SHARED_INSTRUCTIONS = re.compile(r"^@(\.\.?/)?AGENTS\.md\s*$", re.MULTILINE)
# The start of a comment, "//" or "/*", but not the slashes in "https://".
_JSON_COMMENT = re.compile(r"(?:^|\s)/[/*]", re.MULTILINE)
# The spaces or tabs at the start of a line.
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
# A matcher that only lists tools, such as "Edit|Write".
_TOOL_LIST = re.compile(r"[\w|]+")


class AgentHook(NamedTuple):
    """An entry to add to an agent's settings, in the list for one of its events."""

    event: str
    entry: dict[str, Any]


class Agent(NamedTuple):
    """A coding agent's files, and the hooks that make it call the gate."""

    title: str
    marker_paths: tuple[str, ...]  # Any of these shows that a project uses the agent.
    instruction_files: tuple[str, ...]  # The note goes in the first that exists, or else the last.
    settings_file: str
    guard: AgentHook
    stop: AgentHook
    required_settings: Mapping[str, Any] = {}
    trust_step: str = ""  # What a user must do before the agent loads a project's hooks.
    off_switch: tuple[str, Any] = ("disableAllHooks", True)  # A dotted key, and its value.
    # An uncommitted file that the agent reads from the main checkout, wherever it is started.
    local_settings_file: str = ""
    reads_main_worktree: bool = False  # Whether a linked worktree's own settings are ignored.


def _handler(command: str, **fields: str) -> dict[str, Any]:
    return {"type": "command", "command": command, **fields}


AGENTS = {
    "claude": Agent(
        "Claude Code",
        marker_paths=(".claude", "CLAUDE.md"),
        instruction_files=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.md"),
        settings_file=".claude/settings.json",
        guard=AgentHook(
            "PreToolUse",
            {
                "matcher": "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
                "hooks": [_handler(_GUARD_LINE)],
            },
        ),
        stop=AgentHook("Stop", {"hooks": [_handler(_STOP_LINE)]}),
        local_settings_file=".claude/settings.local.json",
    ),
    "codex": Agent(
        "Codex",
        marker_paths=(".codex", "AGENTS.override.md"),
        instruction_files=("AGENTS.override.md", SHARED_INSTRUCTIONS),
        settings_file=".codex/hooks.json",
        # On Windows, Codex may use cmd.exe, which can read neither line. The bare commands are safe
        # there, because Codex allows a call when its hook's program is missing.
        guard=AgentHook(
            "PreToolUse",
            {
                "matcher": "Bash|apply_patch|Edit|Write",
                "hooks": [_handler(_GUARD_LINE, commandWindows=_GUARD_COMMAND)],
            },
        ),
        stop=AgentHook("Stop", {"hooks": [_handler(_STOP_LINE, commandWindows=_STOP_COMMAND)]}),
        trust_step=(
            "in Codex, trust this folder, then open /hooks and trust the two hooks; "
            "unattended, in a trusted folder, pass --dangerously-bypass-hook-trust"
        ),
        reads_main_worktree=True,
    ),
    "cursor": Agent(
        "Cursor",
        marker_paths=(".cursor", ".cursorrules"),
        instruction_files=(SHARED_INSTRUCTIONS,),
        settings_file=".cursor/hooks.json",
        guard=AgentHook(
            "preToolUse",
            {"command": _GUARD_LINE, "matcher": "Write|StrReplace|ApplyPatch|Delete|Shell"},
        ),
        stop=AgentHook("stop", {"command": _STOP_LINE, "loop_limit": 1}),
        trust_step="in Cursor, trust this workspace; unattended, pass --trust",
        required_settings={"version": 1},
    ),
    "copilot": Agent(
        "Copilot",
        marker_paths=(
            ".github/copilot-instructions.md",
            ".github/instructions",
            ".github/hooks",
            ".github/copilot",
        ),
        instruction_files=(".github/copilot-instructions.md",),
        settings_file=".github/hooks/recursive-gate.json",
        guard=AgentHook(
            "preToolUse",
            _handler(
                _GUARD_LINE, matcher="bash|powershell|create|edit|str_replace_editor|apply_patch"
            ),
        ),
        stop=AgentHook("agentStop", _handler(_STOP_LINE)),
        trust_step=(
            "start Copilot CLI in the repository's top folder, and trust it; "
            "unattended, pass --trust-folder"
        ),
        required_settings={"version": 1},
    ),
    "gemini": Agent(
        "Gemini CLI",
        marker_paths=(".gemini", "GEMINI.md"),
        instruction_files=("GEMINI.md",),
        settings_file=".gemini/settings.json",
        guard=AgentHook(
            "BeforeTool",
            {"matcher": "write_file|replace|run_shell_command", "hooks": [_handler(_GUARD_LINE)]},
        ),
        stop=AgentHook("AfterAgent", {"hooks": [_handler(_STOP_LINE)]}),
        trust_step=(
            "start Gemini CLI in the repository's top folder, and trust it; "
            "unattended, set GEMINI_CLI_TRUST_WORKSPACE=true, since --skip-trust runs no hooks"
        ),
        off_switch=("hooksConfig.enabled", False),
    ),
}
LOCAL_SETTINGS_FILES = {agent.local_settings_file for agent in AGENTS.values()}


def detect(editor: Editor) -> list[str]:
    """Return the names of the agents that the project has files for."""
    return [name for name, agent in AGENTS.items() if editor.first_existing(agent.marker_paths)]


def has_hooks(editor: Editor, name: str) -> bool:
    """Return whether the agent's settings already call the gate."""
    try:
        settings = editor.plan.read(AGENTS[name].settings_file)
    except GateError:
        # The file is a link. That matters only if this agent is chosen.
        return False
    return settings is not None and _STOP_COMMAND.encode() in settings


def calls_gate(settings_text: str) -> bool:
    """Return whether an agent's settings have either of the gate's hooks."""
    return _GUARD_COMMAND in settings_text or _STOP_COMMAND in settings_text


def has_current_hooks(agent: Agent, settings_text: str) -> bool:
    """Return whether the settings have both hooks, so that `init` would leave them as they are."""
    return _with_hooks(agent, settings_text) == settings_text


def find_off_switch(agent: Agent, settings_text: str) -> str | None:
    """Return the key with which the settings switch off all the agent's hooks, or None."""
    dotted_key, off_value = agent.off_switch
    value: Any = _parse_settings(agent, settings_text)
    for key in dotted_key.split("."):
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    if value is off_value:
        return dotted_key
    return None


def plan_notes(editor: Editor, names: Iterable[str], note: str) -> None:
    """Plan to add the note to AGENTS.md, and to the instructions of each named agent."""
    add_note = partial(_with_note, note)
    editor.edit(SHARED_INSTRUCTIONS, add_note)
    for name in names:
        files = AGENTS[name].instruction_files
        editor.edit(editor.first_existing(files) or files[-1], add_note)


def plan_hooks(editor: Editor, name: str) -> None:
    """Plan to add the guard and the stop hook to the agent's settings."""
    agent = AGENTS[name]
    editor.edit(agent.settings_file, partial(_with_hooks, agent))
    if agent.local_settings_file and os.path.samefile(editor.repo.top, main_worktree(editor.repo)):
        local_agent = agent._replace(settings_file=agent.local_settings_file)
        editor.edit(agent.local_settings_file, partial(_with_hooks, local_agent))
        _plan_to_ignore(editor, agent.local_settings_file)


def _plan_to_ignore(editor: Editor, path: str) -> None:
    """Plan to keep a file out of commits, in this clone only."""
    exclude_file = os.path.join(editor.repo.common_dir, "info", "exclude")
    content = editor.plan.read(exclude_file) or b""
    line = f"/{path}".encode()
    if line not in content.splitlines():
        editor.plan.write(exclude_file, b"\n".join([*content.splitlines(), line, b""]))


def _with_note(note: str, text: str) -> str:
    # Replace a note that `init` wrote, since the layouts may have changed.
    for old_note in NOTES:
        if old_note in text:
            return text.replace(old_note, note)

    has_edited_note = NOTE_HEADING in text
    if has_edited_note or _IMPORTS_SHARED_INSTRUCTIONS.search(text):
        return text

    # The note goes last, outside the block that recursive-mode's installer rewrites.
    return append_paragraph(text, note)


def _with_hooks(agent: Agent, text: str) -> str:
    settings = {**agent.required_settings, **_parse_settings(agent, text)}
    hooks = settings.setdefault("hooks", {})
    if not isinstance(hooks, dict):
        raise _settings_error(agent, "`hooks` is not an object")
    _add_hook(agent, hooks, agent.guard, _GUARD_COMMAND)
    _add_hook(agent, hooks, agent.stop, _STOP_COMMAND)

    if settings == _parse_settings(agent, text):
        return text

    indent = "  "
    first_indent = _INDENT.search(text)
    if first_indent:
        indent = first_indent[0]
    return json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"


def _parse_settings(agent: Agent, text: str) -> dict[str, Any]:
    try:
        settings = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        if _JSON_COMMENT.search(text):
            raise _settings_error(agent, "it has comments, which would be lost") from None
        raise _settings_error(agent, f"it is not plain JSON: {error}") from None

    if not isinstance(settings, dict):
        raise _settings_error(agent, "it is not a JSON object")
    return settings


def _add_hook(agent: Agent, hooks: dict[str, Any], hook: AgentHook, command: str) -> None:
    """Add the hook's entry to `hooks`, unless an entry that is as good already runs `command`."""
    entries = hooks.setdefault(hook.event, [])
    if not isinstance(entries, list):
        raise _settings_error(agent, f"`{hook.event}` is not a list")
    entries[:] = [entry for entry in entries if entry not in _OUTDATED_ENTRIES]

    for existing in entries:
        if command in json.dumps(existing) and not _misses_shell(existing, hook.entry):
            return
    entries.append(hook.entry)


def _misses_shell(existing: Any, new: dict[str, Any]) -> bool:
    """Return whether `new` matches the shell tool and `existing` does not.

    That is so for a hook that was set up by hand for the edit tools only.
    """
    if not isinstance(existing, dict):
        return False
    matcher = existing.get("matcher")
    if not isinstance(matcher, str) or not _TOOL_LIST.fullmatch(matcher):
        # It matches every tool, or has a pattern that someone has thought about.
        return False

    shell_tools = _SHELL_TOOLS.intersection(new.get("matcher", "").split("|"))
    return bool(shell_tools) and shell_tools.isdisjoint(matcher.split("|"))


def _settings_error(agent: Agent, cause: str) -> GateError:
    return GateError(
        f"{agent.settings_file} cannot be added to: {cause}",
        f"correct {agent.settings_file}, or run init without hooks for {agent.title}",
    )
