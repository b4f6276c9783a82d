"""The plain ways to make git pass over its hooks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

_RUNS_HOOKS = ("commit", "merge", "pull", "push")
_TAKES_TEXT = ("--message", "--file", "--author", "--trailer", "--push-option")
# Short options of `git commit`, up to the first that takes the rest of the word as its value.
_SHORT_OPTIONS = re.compile(r"-([^-mFCctuS]*)(.*)", re.DOTALL)
_NOWHERE = ("/dev/null", "nul", "")
_OFF_SWITCHES = ("HUSKY", "LEFTHOOK")
_SKIP_LISTS = ("SKIP", "PREK_SKIP", "LEFTHOOK_EXCLUDE")


def skipping_words(action: str, arguments: list[str], settings: list[str], variables: Mapping[str, str]) -> str:
    """What makes `git -c SETTING ACTION ARGUMENTS` skip the gate; empty if nothing does."""
    if action == "config":
        last = [word.lower() for word in arguments[-2:]]
        switches_off = len(last) == 2 and last[0] == "core.hookspath" and last[1] in _NOWHERE
        return " ".join(arguments[-2:]) if switches_off else ""
    if action not in _RUNS_HOOKS:
        return ""
    for setting in settings:
        if setting.lower().startswith("core.hookspath="):
            return setting
    for name, value in variables.items():
        if (name in _OFF_SWITCHES and value in ("0", "false")) or (name in _SKIP_LISTS and "recursive-gate" in value):
            return f"{name}={value}"
    options = list(_options(arguments))
    if "--dry-run" in options:
        return ""
    # git takes any unambiguous start of a long option. Only to `commit` does -n mean --no-verify.
    skips = ("--no-verify", "--no-verif", "--no-veri", *(["-n"] if action == "commit" else []))
    return next((f"git {action} {option}" for option in options if option in skips), "")


def _options(arguments: list[str]) -> Iterator[str]:
    """Each option alone, without the values, since a message may say anything."""
    words = iter(arguments)
    for word in words:
        if word == "--":
            return
        if word.startswith("--"):
            yield word
            if word in _TAKES_TEXT:
                next(words, "")
        elif short := _SHORT_OPTIONS.fullmatch(word):
            yield from (f"-{letter}" for letter in short[1])
            if short[2] in ("m", "F", "C", "c", "t"):
                next(words, "")
