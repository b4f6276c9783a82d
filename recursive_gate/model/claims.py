"""What became of a file that a document names, but that is not in the diff."""

from __future__ import annotations

import re
from functools import lru_cache

from recursive_gate.files import EXECUTABLE, FOLDER, File, basename, join
from recursive_gate.model.change import Change
from recursive_gate.model.readings import Reading
from recursive_gate.runs import patterns
from recursive_gate.runs.run import Run

_FILE_NAME = re.compile(r"[^\s<>{}*?|=$%\"':]*\.[A-Za-z][A-Za-z0-9]{0,11}")
# Without a folder, `user.name` or `res.json` is as likely a symbol. These endings rarely are.
_ONLY_FILES_END_SO = (
    "py", "pyi", "ts", "tsx", "jsx", "mjs", "cjs", "js", "rs", "go", "java", "kt", "rb", "php", "cs", "cpp", "hpp",
    "swift", "scala", "vue", "svelte", "md", "rst", "txt", "toml", "yaml", "yml", "ini", "cfg", "sh", "ps1", "sql",
    "scss", "json",
)  # fmt: skip
_SOURCE_ENDINGS = (
    "py", "pyi", "pyc", "pth", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "go",
    "rs", "java", "kt", "kts", "scala", "groovy", "gradle", "c", "h", "cc", "cpp", "hpp", "cs", "fs", "m",
    "swift", "dart", "rb", "php", "pl", "lua", "r", "jl", "ex", "exs", "erl", "hs", "clj", "zig", "sh",
    "bash", "zsh", "ps1", "psm1", "bat", "cmd", "sql", "tf", "wasm", "so", "dll", "jar",
)  # fmt: skip
# The author's settings and temporary files, which are in no checkout.
_ELSEWHERE = re.compile(
    r"~/|(?:[A-Za-z]:)?/(?:(?:home|Users)/[^/]+|root)/(?:\.|AppData/)|(?:/private)?/(?:tmp|var/log)/(?:[^/]+/)?[^/]+$"
)
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|in|dev)/")
_DRIVE = re.compile(r"^[A-Za-z]:(?=/)")
_NOT_FILES = re.compile(
    r"(?i:node|next|nuxt|vue|react|express|three|d3|chart)\.js|(?:res|resp|response|req|request)\.json"
)


def names_a_file(text: str) -> bool:
    """Paths share backticks with symbols, routes and commands."""
    text = _DRIVE.sub("", text.replace("\\", "/"))
    if len(text) > 1024 or not _FILE_NAME.fullmatch(text) or "..." in text or text.startswith(("@", "-", "path/to/")):
        return False
    stem, _, ending = text.rpartition(".")
    if "/" in text:
        # Not `net/http.Client`, and not `gopkg.in/yaml.v3`.
        return not (ending.istitle() and len(ending) > 3) and not _HOST.match(text)
    return bool(stem) and ending in _ONLY_FILES_END_SO and not _NOT_FILES.fullmatch(text)


def is_source(path: str, file: File) -> bool:
    ending = path.rpartition(".")[2].lower()
    return ending in _SOURCE_ENDINGS or (file.mode == EXECUTABLE and "." not in basename(path))


def is_elsewhere(text: str) -> bool:
    return bool(_ELSEWHERE.match(text.replace("\\", "/")))


def existing(change: Change, run: Run, reading: Reading) -> str | None:
    """The path that the entry names, if either side has it."""
    # A run that was renumbered still names its own files by their old folder.
    sites = ((path, next(change.locator.run_locations(path), None)) for path in reading.paths)
    in_the_run = [path[len(site.folder) + 1 :] for path, site in sites if site] + [reading.tail]
    for path in (*reading.paths, *(join(run.folder, name) for name in in_the_run if name)):
        if change.head.tree.file(path) or change.base.tree.file(path):
            return path
    if not reading.tail:
        return None
    changed = (path for path in change.deltas if path.endswith(f"/{reading.tail}"))
    return next(changed, None) or change.head.tree.path_ending(reading.tail)


def is_whole(change: Change, reading: Reading) -> bool:
    """Whether the entry is a file's whole path, not the end of one."""
    return any(change.head.tree.file(path) for path in reading.paths)


def is_folder(change: Change, path: str) -> bool:
    file = change.head.tree.file(path)
    return file is not None and file.mode == FOLDER


def is_ignored(change: Change, reading: Reading) -> bool:
    """By the snapshot's own .gitignore files, so that every clone gives the same answer."""
    return any(git_ignores(change, path) for path in reading.paths)


def git_ignores(change: Change, path: str) -> bool:
    names = path.split("/")
    sources: list[tuple[int, tuple[patterns.Pattern, ...]]] = []
    for depth in range(len(names)):
        folder = "/".join(names[:depth])
        here = change.head.tree.file(folder)
        if here and here.mode != FOLDER:
            return True  # Inside a submodule or behind a link, where this repository cannot see.
        if file := change.head.tree.file(join(folder, ".gitignore")):
            sources.append((depth, _parse(change.texts.text(file))))
        ending = "" if depth == len(names) - 1 else "/"
        verdicts = [patterns.decide(rules, "/".join(names[start : depth + 1]) + ending) for start, rules in sources]
        if next((verdict for verdict in reversed(verdicts) if verdict is not None), False):
            return True
    return False


@lru_cache(maxsize=64)
def _parse(text: str) -> tuple[patterns.Pattern, ...]:
    found = []
    for line in text.split("\n"):
        try:
            found.append(patterns.translate(line))
        except ValueError:
            continue  # git passes over a pattern that it cannot read.
    return tuple(filter(None, found))
