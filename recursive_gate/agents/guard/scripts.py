"""Works out the effects of a shell script, without running it.

This follows just enough of the shell to know which files a command refers to: variables,
wildcards, `cd`, subshells and nested scripts. `shell.py` splits the script into commands, and
`programs.py` knows what each program does.
"""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator, Mapping

from recursive_gate.agents.guard.checkout import find_top
from recursive_gate.agents.guard.effects import Effect, Write
from recursive_gate.agents.guard.patches import patch_effects
from recursive_gate.agents.guard.programs import (
    LOCK_TOOL,
    lock_tool_effects,
    operands,
    program_effects,
    program_name,
)
from recursive_gate.agents.guard.shell import SimpleCommand, Word, split_commands

# Matches `NAME=value` and PowerShell's `$env:NAME=value`, and captures the name and the value.
_ASSIGNMENT = re.compile(r"(?:\$env:)?([A-Za-z_]\w*)=(.*)", re.DOTALL)
# Matches `${NAME}` and `$NAME`, and captures the name in the first or the second group.
_VARIABLE = re.compile(r"\$\{(\w+)\}|\$(\w+)")
_MAX_VALUE_LENGTH = 4096

# Keywords and wrappers that may come before the program itself, as in `sudo uv run PROGRAM`.
_PREFIX_WORDS = (
    "!", "{", "if", "then", "elif", "else", "while", "do",
    "time", "command", "exec", "env", "sudo", "nohup", "timeout", "nice",
    "python", "py", "uv", "uvx", "run", "poetry", "pipx", "pdm",
    "npx", "pnpm", "npm", "yarn", "bunx",
)  # fmt: skip
# Matches an argument of a wrapper: an option (`-n`), a priority (`10`) or a time limit (`1.5s`).
_PREFIX_ARGUMENT = re.compile(r"-.*|[\d.]+[smhd]?")

_SHELLS = ("sh", "bash", "zsh", "dash", "pwsh", "powershell")
# Matches the option that gives a shell its script: `-c`, `-lc`, `-ec` or `-Command`.
_SCRIPT_OPTION = r"-[el]*c|-Command"
_PUSHD_COMMANDS = ("pushd", "push-location")
_POPD_COMMANDS = ("popd", "pop-location")
_CD_COMMANDS = ("cd", "set-location", *_PUSHD_COMMANDS, *_POPD_COMMANDS)

# The two command substitutions that we understand, and the variable that stands in for each.
_SUBSTITUTIONS = {"$(pwd)": "${PWD}", "$(git rev-parse --show-toplevel)": "${GIT_TOP}"}
# Stands for a folder that we cannot work out. No repository is below it.
_UNKNOWN_FOLDER = os.devnull


def script_effects(script: str, folder: str, inherited: Mapping[str, str]) -> Iterator[Effect]:
    """Yield the effects of a script that starts in `folder` with the `inherited` variables."""
    for substitution, variable in _SUBSTITUTIONS.items():
        script = script.replace(substitution, variable)
    state = _ShellState(script, os.path.abspath(folder), inherited)
    for command in split_commands(script):
        yield from state.trace(command)


class _ShellState:
    """The variables and the current folder of a script, as they change from command to command."""

    def __init__(self, script: str, folder: str, inherited: Mapping[str, str]) -> None:
        self._script = script
        # The folder stack of the script, then of each open subshell. The current folder is last.
        self._stacks = [[folder]]
        self._variables: dict[str, str] = {}
        for name, value in os.environ.items():
            # Agents tell their hooks the project's folder in variables such as CLAUDE_PROJECT_DIR.
            if name.endswith(("HOME", "_PROJECT_DIR")):
                self._variables[name] = value
        self._variables.update(inherited)

    def trace(self, command: SimpleCommand) -> Iterator[Effect]:
        """Yield the effects of the next command, and update the state as it would."""
        folder = self._enter_subshell(command.depth)
        assignments, words = _split_prefix(self._expand(command.words, folder))
        for output in self._expand(command.outputs, folder):
            if not _restores_from_git(words, output):
                yield Write(os.path.join(folder, output))
        for output in self._expand(command.appended, folder):
            yield Write(os.path.join(folder, output), appends=True)

        if words:
            yield from self._trace_program(program_name(words[0]), words[1:], folder, assignments)
        else:
            self._variables.update(assignments)

    def _trace_program(
        self, program: str, arguments: list[str], folder: str, assignments: dict[str, str]
    ) -> Iterator[Effect]:
        if program == "export":
            exported, _ = _split_prefix(arguments)
            self._variables.update(exported)
        elif program == "unset":
            for name in arguments:
                self._variables.pop(name, None)
        elif program in _CD_COMMANDS:
            self._change_folder(program, arguments)
            self._variables["OLDPWD"] = folder
        elif program == "apply_patch":
            # The patch is usually a here-document, so look for it in the whole script.
            yield from patch_effects(self._script, folder)
        elif program == "eval":
            yield from script_effects(" ".join(arguments), folder, self._variables | assignments)
        elif program in _SHELLS:
            yield from _nested_shell_effects(arguments, folder, self._variables | assignments)
        else:
            yield from program_effects(program, arguments, folder, self._variables | assignments)

    def _enter_subshell(self, depth: int) -> str:
        """Open or close a subshell to reach `depth`, and return the current folder there."""
        if depth >= len(self._stacks):
            self._stacks.append(list(self._stacks[-1]))
        del self._stacks[depth + 1 :]

        folder = self._stacks[-1][-1]
        self._variables["PWD"] = folder
        if "GIT_TOP" in self._script:
            self._variables["GIT_TOP"] = find_top(os.path.normpath(folder)) or _UNKNOWN_FOLDER
        return folder

    def _change_folder(self, program: str, arguments: list[str]) -> None:
        stack = self._stacks[-1]
        if program in _POPD_COMMANDS:
            if len(stack) > 1:  # Otherwise it fails, and the folder stays.
                stack.pop()
        elif program not in _PUSHD_COMMANDS:
            stack[-1] = self._cd_target(arguments, stack[-1])
        elif arguments:
            stack.append(self._cd_target(arguments, stack[-1]))
        else:
            stack[-2:] = reversed(stack[-2:])  # A bare `pushd` swaps the two newest folders.

    def _cd_target(self, arguments: list[str], folder: str) -> str:
        if arguments == ["-"]:
            return self._variables.get("OLDPWD", _UNKNOWN_FOLDER)
        targets = operands(arguments) or [os.path.expanduser("~")]
        target = targets[0]
        if "$" in target or "`" in target:
            return _UNKNOWN_FOLDER  # Most often this is a folder that `mktemp` has made.
        return os.path.join(folder, target)

    def _expand(self, words: list[Word], folder: str) -> list[str]:
        """Return the words with known variables, `~` and wildcards expanded."""
        expanded = []
        for word in words:
            text = os.path.expanduser(_VARIABLE.sub(self._variable_value, word.text))
            matches = []
            if word.is_pattern:
                matches = sorted(glob.glob(text, root_dir=folder))
            expanded.extend(matches or [text])
        return expanded

    def _variable_value(self, match: re.Match[str]) -> str:
        """Return the value of a variable. An unknown variable is left as it was written."""
        name = match[1] or match[2]
        return self._variables.get(name, match[0])


def _split_prefix(words: list[str]) -> tuple[dict[str, str], list[str]]:
    """Return the variables that a command assigns, and its words from the real program on.

    Example: `env A=1 nice rm x` gives `{"A": "1"}` and `["rm", "x"]`.
    """
    assignments = {}
    for index, word in enumerate(words):
        follows_u_option = index > 0 and words[index - 1] == "-u"
        if follows_u_option and program_name(words[0]) in ("sudo", "env"):
            continue  # This is the option's value: a user, or a variable to unset.

        assignment = _ASSIGNMENT.fullmatch(word)
        if assignment:
            name, value = assignment.groups()
            assignments[name] = value[:_MAX_VALUE_LENGTH]
        elif program_name(word) not in _PREFIX_WORDS and not _PREFIX_ARGUMENT.fullmatch(word):
            return assignments, words[index:]
    return assignments, []


def _restores_from_git(words: list[str], output: str) -> bool:
    """Return whether this is `git show REV:FILE > FILE`, which does what `git restore` does."""
    return words[:2] == ["git", "show"] and words[-1].endswith(f":{output}")


def _nested_shell_effects(
    arguments: list[str], folder: str, variables: Mapping[str, str]
) -> Iterator[Effect]:
    """Yield the effects of `bash -c SCRIPT`, or of a shell that runs the workflow's lock tool."""
    for index, word in enumerate(arguments):
        remaining = arguments[index + 1 :]
        if re.fullmatch(_SCRIPT_OPTION, word):
            if remaining:
                yield from script_effects(remaining[0], folder, variables)
            return
        if program_name(word) == LOCK_TOOL:
            yield from lock_tool_effects(remaining, folder)
            return
