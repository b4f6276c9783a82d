"""What well-known programs plainly do with their arguments. Any other command has no effect that the guard knows."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator, Mapping

from recursive_gate.agents.guard.checkout import top_of
from recursive_gate.agents.guard.effects import Effect, Move, Remove, Reopen, SkipHooks, Write
from recursive_gate.agents.guard.patches import patch_effects
from recursive_gate.agents.guard.shell import Word, commands_in
from recursive_gate.agents.guard.skipping import skipping_words

_ASSIGNMENT = re.compile(r"(?:\$env:)?([A-Za-z_]\w*)=(.*)", re.DOTALL)
_VARIABLE = re.compile(r"\$\{(\w+)\}|\$(\w+)")
_LONGEST_VALUE = 4096
# Words that may stand before the program itself.
_LEADERS = (
    "!", "{", "if", "then", "elif", "else", "while", "do", "time", "command", "exec", "env", "sudo", "nohup", "npx",
    "uv", "uvx", "run", "python", "py", "timeout", "nice", "poetry", "pipx", "pdm", "pnpm", "npm", "yarn", "bunx",
)  # fmt: skip
_LEADERS_OWN_WORD = re.compile(r"-.*|[\d.]+[smhd]?")  # An option, a priority or a time limit.
# Two ways to ask where a script is, and the variable that stands in for each.
_PLACES = {"$(pwd)": "${PWD}", "$(git rev-parse --show-toplevel)": "${GIT_TOP}"}
_UNKNOWN_FOLDER = os.devnull  # No repository is below it.
_SHELLS = ("sh", "bash", "zsh", "dash", "pwsh", "powershell")
_REMOVERS = ("rm", "unlink", "shred", "remove-item", "del")
_MOVERS = ("mv", "move-item")
_COPIERS = ("cp", "copy-item", "install", "ln")
_WRITERS = ("tee", "sponge", "truncate", "set-content", "add-content", "clear-content", "out-file")
_IN_PLACE_EDITORS = ("sed", "gsed", "perl", "ruby")
_IN_PLACE = re.compile(r"--in-place|-[0-9aElnprsuwz]*i")
_HOOK_MANAGERS = ("pre-commit", "pre_commit", "prek", "lefthook")
_CMDLET_VALUES = ("-value", "-inputobject", "-encoding", "-filter", "-include", "-exclude", "-erroraction")
_GIT_OPTIONS_WITH_VALUES = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")


def script_effects(script: str, folder: str, inherited: Mapping[str, str]) -> Iterator[Effect]:
    # Agents tell their hooks the project's folder, as in CLAUDE_PROJECT_DIR.
    folder = os.path.abspath(folder)
    variables = {name: value for name, value in os.environ.items() if name.endswith(("HOME", "_PROJECT_DIR"))}
    variables |= inherited
    for question, variable in _PLACES.items():
        script = script.replace(question, variable)
    folders = [folder]  # One for each subshell that is open.
    for command in commands_in(script):
        folders = (folders + folders[-1:])[: command.depth + 1]
        here = variables["PWD"] = folders[-1]
        if "GIT_TOP" in script:
            variables["GIT_TOP"] = top_of(os.path.normpath(here)) or _UNKNOWN_FOLDER
        assigned, words = _split_leaders(_expanded(command.words, here, variables))
        for output in _expanded(command.outputs, here, variables):
            if not _puts_back(words, output):
                yield Write(os.path.join(here, output))
        if not words:
            variables |= assigned
            continue
        program, arguments = _program(words[0]), words[1:]
        if program == "export":
            variables |= _split_leaders(arguments)[0]
        elif program == "unset":
            variables = {name: value for name, value in variables.items() if name not in arguments}
        elif program in ("cd", "pushd", "popd", "set-location"):
            folders[-1] = _entered(program, arguments, here, variables.get("OLDPWD", _UNKNOWN_FOLDER))
            variables["OLDPWD"] = here
        elif program == "apply_patch":
            yield from patch_effects(script, here)
        else:
            yield from _effects(program, arguments, here, variables | assigned)


def _puts_back(words: list[str], output: str) -> bool:
    """`git show REV:FILE > FILE` does what `git restore` does."""
    return words[:2] == ["git", "show"] and words[-1].endswith(f":{output}")


def _entered(program: str, arguments: list[str], here: str, previous: str) -> str:
    if program == "popd" or arguments == ["-"]:
        return previous
    target = next(iter(_operands(arguments)), os.path.expanduser("~"))
    if "$" in target or "`" in target:
        return _UNKNOWN_FOLDER  # Most often one that `mktemp` has made.
    return os.path.join(here, target)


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
        is_value = place > 0 and words[place - 1] == "-u"  # Of `sudo` or `env`.
        if is_value and _program(words[0]) in ("sudo", "env"):
            continue
        if assignment := _ASSIGNMENT.fullmatch(word):
            assigned[assignment[1]] = assignment[2][:_LONGEST_VALUE]
        elif _program(word) not in _LEADERS and not _LEADERS_OWN_WORD.fullmatch(word):
            return assigned, words[place:]
    return assigned, []


def _program(word: str) -> str:
    return re.sub(r"\.(exe|py|ps1|sh)$|(?<=^python)[\d.]+$", "", os.path.basename(word).lower())


def _operands(arguments: list[str]) -> list[str]:
    return [word for word in arguments if word and not word.startswith("-")]


def _effects(program: str, arguments: list[str], folder: str, variables: Mapping[str, str]) -> Iterator[Effect]:
    if program.endswith(("-item", "-content", "-file")):
        arguments = _in_posix_order(arguments)
    paths = [os.path.join(folder, word) for word in _operands(arguments)]
    if program == "git":
        yield from _git(arguments, folder, variables)
    elif program == "eval":
        yield from script_effects(" ".join(arguments), folder, variables)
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
    elif program == "chmod" and _switches_off_a_hook(arguments):
        yield SkipHooks(folder, f"chmod {' '.join(arguments)}")
    elif program == "recursive-lock":
        yield from _reopened(arguments, folder)


def _in_posix_order(arguments: list[str]) -> list[str]:
    """The paths that a PowerShell cmdlet is given, with its destination last."""
    paths, destinations = [], []
    words = iter(arguments)
    for word in words:
        if word.lower() == "-destination":
            destinations.append(next(words, ""))
        elif word.lower() in _CMDLET_VALUES:
            next(words, "")
        else:
            paths.append(word)
    return [*paths, *destinations]


def _switches_off_a_hook(arguments: list[str]) -> bool:
    takes_away = any(re.fullmatch(r"[au]?-x", word) for word in arguments)
    return takes_away and any(word.endswith(".git/hooks/pre-commit") for word in arguments)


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
