"""What well-known programs plainly do with their arguments. Any other command has no effect that the guard knows."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator, Mapping

from recursive_gate.commands.guard.effects import Effect, Move, Remove, Reopen, SkipHooks, Write
from recursive_gate.commands.guard.patches import patch_effects
from recursive_gate.commands.guard.shell import Word, commands_in
from recursive_gate.commands.guard.skipping import skipping_words

_ASSIGNMENT = re.compile(r"(?:\$env:)?([A-Za-z_]\w*)=(.*)", re.DOTALL)
_VARIABLE = re.compile(r"\$\{(\w+)\}|\$(\w+)")
_LONGEST_VALUE = 4096
# Words that may stand before the program itself.
_LEADERS = (
    "!", "{", "if", "then", "elif", "else", "while", "do", "time", "command", "exec", "env", "sudo", "nohup", "npx",
    "uv", "uvx", "run", "python", "python3", "py",
)  # fmt: skip
_SHELLS = ("sh", "bash", "zsh", "dash", "pwsh", "powershell")
_REMOVERS = ("rm", "unlink", "shred", "remove-item", "del")
_MOVERS = ("mv", "move-item")
_COPIERS = ("cp", "copy-item", "install", "ln")
_WRITERS = ("tee", "sponge", "truncate", "set-content", "add-content", "clear-content", "out-file")
_IN_PLACE_EDITORS = ("sed", "gsed", "perl", "ruby")
_IN_PLACE = re.compile(r"--in-place|-[0-9aElnprsuwz]*i")
_HOOK_MANAGERS = ("pre-commit", "prek", "lefthook")
_GIT_OPTIONS_WITH_VALUES = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")


def script_effects(script: str, folder: str, inherited: Mapping[str, str]) -> Iterator[Effect]:
    variables = dict(inherited)
    folders = [folder]  # One for each subshell that is open.
    for command in commands_in(script):
        folders = (folders + folders[-1:])[: command.depth + 1]
        here = folders[-1]
        for output in _expanded(command.outputs, here, variables):
            yield Write(os.path.join(here, output))
        assigned, words = _split_leaders(_expanded(command.words, here, variables))
        if not words:
            variables |= assigned
            continue
        program, arguments = _program(words[0]), words[1:]
        if program == "export":
            variables |= _split_leaders(arguments)[0]
        elif program in ("cd", "pushd", "set-location"):
            folders[-1] = os.path.join(here, *_operands(arguments)[:1])
        elif program == "apply_patch":
            yield from patch_effects(script, here)
        else:
            yield from _effects(program, arguments, here, variables | assigned)


def _expanded(words: list[Word], folder: str, variables: Mapping[str, str]) -> list[str]:
    """With wildcards, `~` and the variables that the script itself has set."""
    expanded = []
    for word in words:
        text = _VARIABLE.sub(lambda use: variables.get(use[1] or use[2], use[0]), word.text)
        text = os.path.expanduser(text)
        matches = glob.glob(text, root_dir=folder) if word.is_pattern else []
        expanded += sorted(matches) or [text]
    return expanded


def _split_leaders(words: list[str]) -> tuple[dict[str, str], list[str]]:
    """The variables that are set for a command, and the command from its program on."""
    assigned = {}
    for place, word in enumerate(words):
        if assignment := _ASSIGNMENT.fullmatch(word):
            assigned[assignment[1]] = assignment[2][:_LONGEST_VALUE]
        elif _program(word) not in _LEADERS and not word.startswith("-"):
            return assigned, words[place:]
    return assigned, []


def _program(word: str) -> str:
    return re.sub(r"\.(exe|py|ps1|sh)$", "", os.path.basename(word).lower())


def _operands(arguments: list[str]) -> list[str]:
    return [word for word in arguments if word and not word.startswith("-")]


def _effects(program: str, arguments: list[str], folder: str, variables: Mapping[str, str]) -> Iterator[Effect]:
    paths = [os.path.join(folder, word) for word in _operands(arguments)]
    if program == "git":
        yield from _git(arguments, folder, variables)
    elif program in _SHELLS:
        yield from _inner_shell(arguments, folder, variables)
    elif program in _REMOVERS:
        yield from map(Remove, paths)
    elif program in _MOVERS or program in _COPIERS:
        yield from _transfers(paths, arguments, moves=program in _MOVERS)
    elif program in _WRITERS or (program in _IN_PLACE_EDITORS and any(map(_IN_PLACE.match, arguments))):
        yield from map(Write, paths)
    elif program == "dd":
        yield from (Write(os.path.join(folder, word[3:])) for word in arguments if word.startswith("of="))
    elif program in _HOOK_MANAGERS and arguments[:1] == ["uninstall"]:
        yield SkipHooks(folder, f"{program} uninstall")
    elif program == "recursive-lock":
        yield from _reopened(arguments, folder)


def _inner_shell(arguments: list[str], folder: str, variables: Mapping[str, str]) -> Iterator[Effect]:
    for place, word in enumerate(arguments):
        if re.fullmatch(r"-[el]*c|-Command", word):
            yield from script_effects("".join(arguments[place + 1 : place + 2]), folder, variables)
            return
        if _program(word) == "recursive-lock":
            yield from _reopened(arguments[place + 1 :], folder)
            return


def _transfers(paths: list[str], arguments: list[str], *, moves: bool) -> Iterator[Effect]:
    if len(paths) < 2:
        return
    if "-t" in arguments[:2]:
        target, *sources = paths
    else:
        *sources, target = paths
    into_folder = os.path.isdir(target) or target.endswith("/")
    for source in sources:
        destination = os.path.join(target, os.path.basename(source)) if into_folder else target
        yield Write(destination)
        if moves:
            yield Move(source, destination)


def _git(arguments: list[str], folder: str, variables: Mapping[str, str]) -> Iterator[Effect]:
    settings = []
    words = iter(arguments)
    action = next(words, "")
    while action.startswith("-"):
        value = next(words, "") if action in _GIT_OPTIONS_WITH_VALUES else ""
        if action == "-C":
            folder = os.path.join(folder, value)
        elif action == "-c":
            settings.append(value)
        action = next(words, "")
    rest = list(words)
    if action in ("rm", "mv") and not {"-n", "--dry-run"}.intersection(rest):
        yield from _effects(action, rest, folder, variables)
    elif by := skipping_words(action, rest, settings, variables):
        yield SkipHooks(folder, by)


def _reopened(arguments: list[str], folder: str) -> Iterator[Effect]:
    """recursive-mode's lock tool has `--run-id`, and its PowerShell twin `-RunId`."""
    words = [part for word in arguments for part in word.split("=", 1)]
    options = {
        word.replace("-", "").lower(): value
        for word, value in zip(words, [*words[1:], ""], strict=False)
        if word.startswith("-")
    }
    if "reopen" not in options:
        return
    root = os.path.join(folder, options.get("reporoot", ""))
    run = os.path.join(root, ".recursive", "run", options.get("runid", ""))
    for name in _operands(words):
        yield Reopen(os.path.join(run, name))
        yield Reopen(os.path.join(root, name))
