"""What well-known programs do with their arguments.

Only the plain uses are recognized. Any other command has no effects as far as the guard knows, and
is left for the commit hook to catch.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping

from recursive_gate.agents.guard.effects import (
    Effect,
    Move,
    Remove,
    RemoveExecute,
    Reopen,
    SkipHooks,
    Write,
)
from recursive_gate.agents.guard.skipping import config_effects, find_hook_bypass

LOCK_TOOL = "recursive-lock"

# The names with a hyphen are PowerShell cmdlets.
_REMOVERS = ("rm", "unlink", "shred", "remove-item", "del")
_MOVERS = ("mv", "move-item")
_COPIERS = ("cp", "copy-item", "install", "ln")
_WRITERS = ("tee", "sponge", "truncate", "set-content", "add-content", "clear-content", "out-file")
_IN_PLACE_EDITORS = ("sed", "gsed", "perl", "ruby")
_HOOK_MANAGERS = ("pre-commit", "pre_commit", "prek", "lefthook")

_CMDLET_SUFFIXES = ("-item", "-content", "-file")
# The options of cmdlets whose value is not a path.
_CMDLET_OPTIONS_WITH_VALUES = (
    "-value",
    "-inputobject",
    "-encoding",
    "-filter",
    "-include",
    "-exclude",
    "-erroraction",
)
_GIT_OPTIONS_WITH_VALUES = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")

# Matches the start of `--in-place`, `-i.bak` or `-pi`.
_IN_PLACE_OPTION = re.compile(r"--in-place|-[0-9aElnprsuwz]*i")
# Matches the extension of `git.exe`, or the version of `python3.11`.
_PROGRAM_SUFFIX = re.compile(r"\.(exe|py|ps1|sh)$|(?<=^python)[\d.]+$")
# Matches the modes with which chmod stops the owner from executing a file.
_NOT_EXECUTABLE_MODE = r"""(?x)
      (?:[ugo]*[ua][ugo]*)? (?:-[rw]*x[rw]* | =[rw]*)   # Examples: -x  ug-wx  a=rw
    | 0?[0246][0-7][0-7]                                # Example: 644
"""
_APPEND_OPTIONS = ("-a", "--append", "-Append")


def program_name(word: str) -> str:
    """Return the plain name of a program. Example: `/usr/bin/Python3.11` gives `python`."""
    return _PROGRAM_SUFFIX.sub("", os.path.basename(word).lower())


def operands(arguments: list[str]) -> list[str]:
    """Return the arguments that are not options."""
    return [word for word in arguments if word and not word.startswith("-")]


def program_effects(
    program: str, arguments: list[str], folder: str, variables: Mapping[str, str]
) -> Iterator[Effect]:
    """Yield the effects of running a program in `folder`, with these environment variables."""
    if program == "git":
        yield from _git_effects(arguments, folder, variables)
    elif program == LOCK_TOOL:
        yield from lock_tool_effects(arguments, folder)
    elif program in _HOOK_MANAGERS and arguments[:1] == ["uninstall"]:
        yield SkipHooks(folder, f"{program} uninstall")
    elif program == "chmod":
        yield from _chmod_effects(arguments, folder)
    elif program == "dd":
        for word in arguments:
            if word.startswith("of="):
                yield Write(os.path.join(folder, word.removeprefix("of=")))
    else:
        yield from _file_command_effects(program, arguments, folder)


def _file_command_effects(program: str, arguments: list[str], folder: str) -> Iterator[Effect]:
    """Yield the effects of a program whose operands are the files that it changes."""
    if program.endswith(_CMDLET_SUFFIXES):
        arguments = _to_posix_order(arguments)
    paths = [os.path.join(folder, word) for word in operands(arguments)]

    if program in _REMOVERS:
        for path in paths:
            yield Remove(path)
    elif program in _WRITERS or _edits_in_place(program, arguments):
        appends = program == "add-content" or any(word in _APPEND_OPTIONS for word in arguments)
        for path in paths:
            yield Write(path, appends=appends)
    elif program in _MOVERS or program in _COPIERS:
        for source, destination in _sources_and_destinations(paths, arguments):
            yield Write(destination)
            if program in _MOVERS:
                yield Move(source, destination)


def _to_posix_order(arguments: list[str]) -> list[str]:
    """Return a cmdlet's arguments with the destination last, and without values of options."""
    others = []
    destinations = []
    words = iter(arguments)
    for word in words:
        if word.lower() == "-destination":
            destinations.append(next(words, ""))
        elif word.lower() in _CMDLET_OPTIONS_WITH_VALUES:
            next(words, "")  # Skip the value.
        else:
            others.append(word)
    return others + destinations


def _edits_in_place(program: str, arguments: list[str]) -> bool:
    if program not in _IN_PLACE_EDITORS:
        return False
    return any(_IN_PLACE_OPTION.match(word) for word in arguments)


def _sources_and_destinations(paths: list[str], arguments: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each source of a `cp` or `mv`, with the path at which it ends up."""
    if len(paths) < 2:
        return
    if "-t" in arguments[:2]:
        target, *sources = paths
    else:
        *sources, target = paths

    target_is_folder = os.path.isdir(target) or target.endswith("/")
    for source in sources:
        if target_is_folder:
            yield source, os.path.join(target, os.path.basename(source))
        else:
            yield source, target


def _chmod_effects(arguments: list[str], folder: str) -> Iterator[Effect]:
    if any(re.fullmatch(_NOT_EXECUTABLE_MODE, word) for word in arguments):
        for word in operands(arguments):
            yield RemoveExecute(os.path.join(folder, word))


def _git_effects(
    arguments: list[str], folder: str, variables: Mapping[str, str]
) -> Iterator[Effect]:
    # git's own options come first, as in `git -C FOLDER -c NAME=VALUE SUBCOMMAND ...`.
    settings = []
    subcommand = ""
    words = iter(arguments)
    for word in words:
        if not word.startswith("-"):
            subcommand = word
            break
        if word in _GIT_OPTIONS_WITH_VALUES:
            value = next(words, "")
            if word == "-C":
                folder = os.path.join(folder, value)
            elif word == "-c":
                settings.append(value)
    remaining = list(words)

    if subcommand in ("rm", "mv"):
        is_dry_run = "-n" in remaining or "--dry-run" in remaining
        if not is_dry_run:
            yield from _file_command_effects(subcommand, remaining, folder)
        return
    if subcommand == "config":
        yield from config_effects(remaining, folder)
        return

    bypass = find_hook_bypass(subcommand, remaining, settings, variables)
    if bypass:
        yield SkipHooks(folder, bypass)


def lock_tool_effects(arguments: list[str], folder: str) -> Iterator[Effect]:
    """Yield the documents that recursive-mode's lock tool would reopen."""
    words = []
    for argument in arguments:
        words.extend(argument.split("=", 1))
    options = _lock_tool_options(words)
    if "reopen" not in options:
        return

    # The document may be named from the run's folder or from the repository's root.
    root = os.path.join(folder, options.get("reporoot", ""))
    run_folder = os.path.join(root, ".recursive", "run", options.get("runid", ""))
    for name in operands(words):
        yield Reopen(os.path.join(run_folder, name))
        yield Reopen(os.path.join(root, name))


def _lock_tool_options(words: list[str]) -> dict[str, str]:
    """Return the word after each option, by the option's normalized name.

    The Python tool's `--run-id` and the PowerShell tool's `-RunId` both become `runid`.
    """
    options = {}
    following_words = [*words[1:], ""]
    for word, following in zip(words, following_words, strict=False):
        if word.startswith("-"):
            options[word.replace("-", "").lower()] = following
    return options
