"""Recognizes the plain ways to make git skip its hooks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from recursive_gate.agents.guard.commit_hook import PREK_HOOK_NAME
from recursive_gate.agents.guard.effects import Effect, SetHooksPath, SkipHooks

_SUBCOMMANDS_WITH_HOOKS = ("commit", "merge", "pull", "push")

# git accepts any unambiguous prefix of a long option.
_NO_VERIFY_OPTIONS = ("--no-verify", "--no-verif", "--no-veri")
_LONG_OPTIONS_WITH_VALUES = ("--message", "--file", "--author", "--trailer", "--push-option")
_SHORT_OPTIONS_WITH_VALUES = ("m", "F", "C", "c", "t")
# Matches a group of short options of `git commit`, such as `-anmFix`. The flags (`an`) end at the
# first option that takes the rest of the word as its value (`mFix`).
_SHORT_OPTION_GROUP = re.compile(r"-(?P<flags>[^-mFCctuS]*)(?P<rest>.*)", re.DOTALL)

# The values of core.hooksPath that turn the hooks off.
_NULL_PATHS = ("/dev/null", "nul", "")
# What `git config` is told to do, without dashes: git 2.46 made subcommands of these options.
_READING_ACTIONS = {"get", "get-all", "get-regexp", "list"}
_UNSETTING_ACTIONS = {"unset", "unset-all"}
# The variables that turn a hook manager off, and those that list hooks for it to skip.
_ON_OFF_VARIABLES = ("HUSKY", "LEFTHOOK")
_SKIP_LIST_VARIABLES = ("SKIP", "PREK_SKIP", "LEFTHOOK_EXCLUDE")


def find_hook_bypass(
    subcommand: str, arguments: list[str], settings: list[str], variables: Mapping[str, str]
) -> str | None:
    """Return the words that make a git command skip the gate, or None if it does not.

    The command is `VARIABLES git -c SETTING... SUBCOMMAND ARGUMENTS`.
    """
    if subcommand not in _SUBCOMMANDS_WITH_HOOKS:
        return None
    for setting in settings:
        if setting.lower().startswith("core.hookspath="):
            return setting
    return _bypass_by_variable(variables) or _bypass_by_option(subcommand, arguments)


def config_effects(arguments: list[str], folder: str) -> Iterator[Effect]:
    """Yield what `git config ARGUMENTS` does to the hooks."""
    words = " ".join(["git config", *arguments])
    names = [argument.lower().removeprefix("--") for argument in arguments]
    if _disables_prek_hook(names):
        yield SkipHooks(folder, words)
    if "remove-section" in names and names[-1] == "core":
        yield SetHooksPath(folder, None, words)
    if "core.hookspath" not in names:
        return

    position = names.index("core.hookspath")
    actions = set(names[:position])
    values = arguments[position + 1 :]
    if actions & _UNSETTING_ACTIONS:
        yield SetHooksPath(folder, None, words)
    elif values and not actions & _READING_ACTIONS:
        if values[0].lower() in _NULL_PATHS:
            yield SkipHooks(folder, f"{arguments[position]} {values[0]}")
        else:
            yield SetHooksPath(folder, values[0], words)


def _disables_prek_hook(names: list[str]) -> bool:
    section = f"hook.{PREK_HOOK_NAME}"
    if names[-2:] == [f"{section}.enabled", "false"] or names[-2:] == ["remove-section", section]:
        return True
    is_unsetting = not _UNSETTING_ACTIONS.isdisjoint(names)
    return is_unsetting and (f"{section}.command" in names or f"{section}.event" in names)


def _bypass_by_variable(variables: Mapping[str, str]) -> str | None:
    for name, value in variables.items():
        turns_hooks_off = name in _ON_OFF_VARIABLES and value in ("0", "false")
        skips_the_gate = name in _SKIP_LIST_VARIABLES and "recursive-gate" in value
        if turns_hooks_off or skips_the_gate:
            return f"{name}={value}"
    return None


def _bypass_by_option(subcommand: str, arguments: list[str]) -> str | None:
    options = list(_options(arguments))
    if "--dry-run" in options:
        return None
    for option in options:
        # Only for `commit` does -n mean --no-verify.
        if option in _NO_VERIFY_OPTIONS or (option == "-n" and subcommand == "commit"):
            return f"git {subcommand} {option}"
    return None


def _options(arguments: list[str]) -> Iterator[str]:
    """Yield each option separately. Skip their values, since a commit message may say anything."""
    words = iter(arguments)
    for word in words:
        if word == "--":
            return
        if word.startswith("--"):
            yield word
            if word in _LONG_OPTIONS_WITH_VALUES:
                next(words, "")
            continue

        group = _SHORT_OPTION_GROUP.fullmatch(word)
        if group:
            for letter in group["flags"]:
                yield f"-{letter}"
            if group["rest"] in _SHORT_OPTIONS_WITH_VALUES:
                next(words, "")
