"""Explains an entry that matches no changed file: is it a file at all, and is it in the tree?"""

from __future__ import annotations

import re
from functools import lru_cache

from recursive_gate.files import EXECUTABLE, FOLDER, File, basename, join
from recursive_gate.model.change import Change
from recursive_gate.model.readings import Reading
from recursive_gate.runs import patterns
from recursive_gate.runs.run import Run

_MAX_PATH_LENGTH = 1024

# Without a folder, `user.name` or `res.json` is as likely a symbol. These extensions rarely are.
_UNAMBIGUOUS_EXTENSIONS = (
    "py", "pyi", "ts", "tsx", "jsx", "mjs", "cjs", "js", "rs", "go", "java", "kt", "rb", "php",
    "cs", "cpp", "hpp", "swift", "scala", "vue", "svelte", "md", "rst", "txt", "toml", "yaml",
    "yml", "ini", "cfg", "sh", "ps1", "sql", "scss", "json",
)  # fmt: skip
_SOURCE_EXTENSIONS = (
    "py", "pyi", "pyc", "pth", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue",
    "svelte", "go", "rs", "java", "kt", "kts", "scala", "groovy", "gradle", "c", "h", "cc", "cpp",
    "hpp", "cs", "fs", "m", "swift", "dart", "rb", "php", "pl", "lua", "r", "jl", "ex", "exs",
    "erl", "hs", "clj", "zig", "sh", "bash", "zsh", "ps1", "psm1", "bat", "cmd", "sql", "tf",
    "wasm", "so", "dll", "jar",
)  # fmt: skip

# A path with an extension, and without spaces, wildcards or placeholders: "src/app.py".
_FILE_NAME = re.compile(r"[^\s<>{}*?|=$%\"':]*\.[A-Za-z][A-Za-z0-9]{0,11}")
# A host at the start of an address or an import path: "gopkg.in/" in "gopkg.in/yaml.v3".
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|in|dev)/")
# A Windows drive: "C:" in "C:/dev/app.py".
_DRIVE = re.compile(r"^[A-Za-z]:(?=/)")
# Names that only look like files.
_LIBRARY_OR_METHOD = re.compile(
    r"""
      (?i:node|next|nuxt|vue|react|express|three|d3|chart)\.js  # Node.js
    | (?:res|resp|response|req|request)\.json                   # res.json
    """,
    re.VERBOSE,
)
# The author's settings and temporary files, which are in no checkout.
_PERSONAL_PATH = re.compile(
    r"""
      ~/                                                            # ~/notes.txt
    | (?:[A-Za-z]:)?/(?:(?:home|Users)/[^/]+|root)/(?:\.|AppData/)  # /home/ann/.npmrc
    | (?:/private)?/(?:tmp|var/log)/(?:[^/]+/)?[^/]+$               # /tmp/build/out.log
    """,
    re.VERBOSE,
)


def names_a_file(text: str) -> bool:
    """Return whether text in backticks is a file's path, and not a symbol, route or command."""
    text = _DRIVE.sub("", text.replace("\\", "/"))
    if len(text) > _MAX_PATH_LENGTH or not _FILE_NAME.fullmatch(text):
        return False
    if "..." in text or text.startswith(("@", "-", "path/to/")):
        return False

    stem, _, extension = text.rpartition(".")
    if "/" in text:
        is_type_name = extension.istitle() and len(extension) > 3  # As in `net/http.Client`.
        return not is_type_name and not _HOST.match(text)
    if not stem or extension not in _UNAMBIGUOUS_EXTENSIONS:
        return False
    return not _LIBRARY_OR_METHOD.fullmatch(text)


def is_source(path: str, file: File) -> bool:
    """Return whether a file is a program, going by its extension or else its executable bit."""
    extension = path.rpartition(".")[2].lower()
    if extension in _SOURCE_EXTENSIONS:
        return True
    return file.mode == EXECUTABLE and "." not in basename(path)


def is_personal_path(text: str) -> bool:
    """Return whether an entry names one of the author's settings or temporary files."""
    return bool(_PERSONAL_PATH.match(text.replace("\\", "/")))


def existing_path(change: Change, run: Run, reading: Reading) -> str | None:
    """Return the path that an entry names, if it exists before or after the change."""
    for path in (*reading.paths, *_paths_in_run(change, run, reading)):
        if change.head.tree.file(path) or change.base.tree.file(path):
            return path

    if not reading.tail:
        return None
    for path in change.deltas:
        if path.endswith(f"/{reading.tail}"):
            return path
    return change.head.tree.path_ending(reading.tail)


def _paths_in_run(change: Change, run: Run, reading: Reading) -> list[str]:
    """Return the paths inside the run's own folder that an entry may mean."""
    names = []
    for path in reading.paths:
        # A run that was renumbered still names its own files by their old folder.
        location = next(change.locator.run_locations(path), None)
        if location:
            names.append(path[len(location.folder) + 1 :])
    names.append(reading.tail)
    return [join(run.folder, name) for name in names if name]


def is_full_path(change: Change, reading: Reading) -> bool:
    """Return whether an entry is a file's full path, and not only the end of one."""
    return any(change.head.tree.file(path) for path in reading.paths)


def is_folder(change: Change, path: str) -> bool:
    """Return whether the path is a folder after the change."""
    file = change.head.tree.file(path)
    return file is not None and file.mode == FOLDER


def is_ignored(change: Change, reading: Reading) -> bool:
    """Return whether git ignores any path that an entry may mean."""
    return any(git_ignores(change, path) for path in reading.paths)


def git_ignores(change: Change, path: str) -> bool:
    """Return whether git ignores the path, or a folder above it.

    Only the snapshot's own .gitignore files count, so that every clone gives the same answer.
    """
    tree = change.head.tree
    names = path.split("/")
    rules_by_depth: dict[int, tuple[patterns.Pattern, ...]] = {}
    for depth in range(len(names)):
        folder = "/".join(names[:depth])
        folder_entry = tree.file(folder)
        if folder_entry and folder_entry.mode != FOLDER:
            return True  # Inside a submodule or behind a link, where this repository cannot see.

        gitignore = tree.file(join(folder, ".gitignore"))
        if gitignore:
            rules_by_depth[depth] = _parse_gitignore(change.texts.text(gitignore))

        names_so_far = names[: depth + 1]
        if len(names_so_far) < len(names):
            names_so_far.append("")  # This gives a folder its trailing slash.
        if _rules_ignore(rules_by_depth, names_so_far):
            return True
    return False


def _rules_ignore(
    rules_by_depth: dict[int, tuple[patterns.Pattern, ...]], names: list[str]
) -> bool:
    """Return the verdict of the deepest .gitignore file that has a rule for the path."""
    for depth, rules in reversed(rules_by_depth.items()):
        verdict = patterns.last_match_includes(rules, "/".join(names[depth:]))
        if verdict is not None:
            return verdict
    return False


@lru_cache(maxsize=64)
def _parse_gitignore(text: str) -> tuple[patterns.Pattern, ...]:
    rules = []
    for line in text.split("\n"):
        try:
            pattern = patterns.parse_pattern(line)
        except ValueError:
            continue  # git skips a pattern that it cannot read.
        if pattern:
            rules.append(pattern)
    return tuple(rules)
