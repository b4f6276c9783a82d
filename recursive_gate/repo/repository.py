"""Finds a repository, and answers questions about its refs and history."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Collection, Container, Iterator, Sequence
from typing import TYPE_CHECKING

from recursive_gate.errors import GateError
from recursive_gate.files import Delta
from recursive_gate.repo.diffs import Diffs
from recursive_gate.repo.git import LITERAL_PATHS, Git, decode, to_os_path
from recursive_gate.repo.objects import Commit, Objects
from recursive_gate.repo.partial_clone import Promisor
from recursive_gate.repo.walks import Walks

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

UNSHALLOW_REMEDY = (
    "fetch the history with `git fetch --unshallow`, or check out with fetch-depth: 0"
)

# `git rev-parse` prints a line for each of these, except for the last outside a working tree.
_DISCOVERY_OPTIONS = (
    "--is-inside-work-tree",
    "--show-object-format",
    "--absolute-git-dir",
    "--git-common-dir",
    "--show-cdup",
)

# Matches the names of the git settings that the gate uses, such as `remote.origin.url`.
_SETTING_NAMES = (
    r"^(branch\..*\.gatebase"
    r"|remote\..*\.(promisor|partialclonefilter|url)"
    r"|extensions\.partialclone"
    r"|core\.hookspath)$"
)

# Matches `https://user@example.com:8443/owner/name.git` and `git@example.com:owner/name.git`.
# It is not compiled here, because the commit hook never uses it.
_REMOTE_URL = r"""
    (?:(?P<scheme>https?|ssh|git)://)?
    (?:[^/]*@)?                         # A user name or credentials.
    (?P<host>[\w-]+(?:\.[\w-]+)+)
    (?P<port>:\d+)?
    [:/]
    (?P<path>[\w./-]+)
"""


class Repository:
    """The git repository that contains a folder. Close it to end its git processes."""

    def __init__(self, folder: str | os.PathLike[str] = ".") -> None:
        start = os.path.realpath(folder)
        if not os.path.isdir(start) or not os.access(start, os.X_OK):
            raise GateError(
                f"{os.fspath(folder)} is not a folder that can be entered", "name a git repository"
            )

        lines = to_os_path(Git(start).run("rev-parse", *_DISCOVERY_OPTIONS)).split("\n")
        self.has_work_tree = lines[0] == "true"
        self._hash_algorithm = lines[1]
        self.git_dir = lines[2]
        self.common_dir = os.path.normpath(os.path.join(start, lines[3]))
        self.top = start
        if self.has_work_tree:
            self.top = os.path.normpath(os.path.join(start, lines[4]))
        # A pre-receive hook runs in the git directory, even if there is a working tree.
        self.is_server = not self.has_work_tree or self.git_dir == self.top

        self.git = Git(self.top, self._absolute_git_variables())
        # The commits whose parents a shallow clone lacks.
        self.shallow = frozenset(self.read_state_file("shallow", self.common_dir).split())
        self.empty_tree = self.object_id("tree", b"")
        self.settings = self._read_settings()

        id_bytes = len(self.empty_tree) // 2
        self._promisor = Promisor(self.git, self.settings)
        self.objects = Objects(self.git, id_bytes, self.shallow, self._promisor)
        self.diffs = Diffs(self.git)
        self.walks = Walks(self.git, self._promisor)
        # The folder for objects that the gate itself writes. See `scratch.py`.
        self.scratch: TemporaryDirectory[str] | None = None

    def _absolute_git_variables(self) -> dict[str, str]:
        """Return absolute values for the location variables that are set.

        In a hook they may be relative to the folder it started in, but we run git at the top.
        """
        env = {}
        if "GIT_DIR" in os.environ:
            env["GIT_DIR"] = self.git_dir
        if "GIT_WORK_TREE" in os.environ:
            env["GIT_WORK_TREE"] = self.top
        return env

    def _read_settings(self) -> dict[str, str]:
        output = self.git.run("config", "-z", "--get-regexp", _SETTING_NAMES, accept=(0, 1))
        settings = {}
        for entry in output.split("\0"):
            key, _, value = entry.partition("\n")
            settings[key] = value
        return settings

    def close(self) -> None:
        """End the long-lived git processes, and delete the temporary objects."""
        self.objects.close()
        self.diffs.close()
        if self.scratch:
            self.scratch.cleanup()

    def object_id(self, kind: str, content: bytes) -> str:
        """Return the id that git would give an object, such as a "blob", with this content."""
        header = f"{kind} {len(content)}\0".encode()
        return hashlib.new(self._hash_algorithm, header + content).hexdigest()

    def disk_path(self, path: str) -> str:
        """Return the absolute file system path for a path in the repository."""
        return os.path.join(self.top, to_os_path(path))

    def read_state_file(self, name: str, folder: str | None = None) -> str:
        """Return the text of a file in the git directory or in `folder`, or "" if there is none."""
        try:
            with open(os.path.join(folder or self.git_dir, name), "rb") as file:
                return decode(file.read())
        except FileNotFoundError:
            return ""

    def hooks_folder(self) -> str:
        """Return the folder from which git runs hooks."""
        path = self.git.run("rev-parse", "--git-path", "hooks").removesuffix("\n")
        return os.path.join(self.top, path)

    # Refs, and operations in progress

    def require_commit(self, revision: str) -> str:
        """Return the commit that `revision` names. Raise GateError if it names none."""
        commit = self.objects.resolve(revision)
        if commit is not None:
            return commit
        cause = f"{revision} names no commit in this repository"
        if self.shallow:
            raise GateError(cause, UNSHALLOW_REMEDY)
        raise GateError(cause, "check the spelling, or run `git fetch`")

    def head(self) -> str | None:
        """Return the commit that is checked out, or None before a branch's first commit."""
        commit = self.objects.resolve("HEAD")
        if commit:
            return commit
        head_id = self.git.run("rev-parse", "-q", "--verify", "HEAD", accept=(0, 1))
        if head_id or not self.symbolic_ref("HEAD"):
            raise GateError(
                "HEAD names a commit that is missing",
                "run `git fsck`, or clone the repository again",
            )
        return None

    def branch(self) -> str | None:
        """Return the branch that a commit made now will end up on, or None if there is none."""
        # A rebase detaches HEAD until it is done.
        ref = self.symbolic_ref("HEAD") or self._ref_being_rebased()
        if not ref.startswith("refs/"):
            return None
        return ref.removeprefix("refs/heads/")

    def _ref_being_rebased(self) -> str:
        """Return the ref that a rebase started from, "detached HEAD", or "" outside a rebase."""
        name = self.read_state_file("rebase-merge/head-name")
        if not name:
            name = self.read_state_file("rebase-apply/head-name")
        return name.strip()

    def is_squashing(self) -> bool:
        """Return whether a `git merge --squash` is waiting to be committed."""
        # A rebase that squashes commits leaves the same file.
        return bool(self.read_state_file("SQUASH_MSG")) and not self._ref_being_rebased()

    def is_reverting(self) -> bool:
        """Return whether `git revert` has changed files, and has not committed them yet."""
        return bool(self.read_state_file("REVERT_HEAD"))

    def merge_heads(self) -> list[str]:
        """Return the commits that are being merged into HEAD."""
        names = self.read_state_file("MERGE_HEAD").split()
        if not names:
            # A merge without conflicts names them only in the hook's environment.
            for variable in os.environ:
                if variable.startswith("GITHEAD_"):
                    names.append(variable.removeprefix("GITHEAD_"))

        commits = []
        for name in names:
            commit = self.objects.resolve(name)
            if commit:
                commits.append(commit)
        return commits

    def symbolic_ref(self, ref: str) -> str:
        """Return the ref that a symbolic ref points to, or "" if it is not symbolic."""
        return self.git.run("symbolic-ref", "-q", ref, accept=(0, 1)).strip()

    def branches(self) -> list[str]:
        """Return the names of the local branches."""
        return self.git.run("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split()

    # Remotes

    def remotes(self) -> list[str]:
        """Return the names of the remotes, `origin` first. With no remotes, return `origin`."""
        names = []
        for key in self.settings:
            if key.startswith("remote.") and key.endswith(".url"):
                names.append(key[len("remote.") : -len(".url")])
        if not names:
            return ["origin"]
        return sorted(names, key=lambda name: name != "origin")

    @property
    def name(self) -> str:
        """The name of the repository on its first remote, or else the name of its folder."""
        return os.path.basename(self.web_address() or self.top).removesuffix(".git")

    def web_address(self) -> str:
        """Return the first remote as an https URL without credentials, or "" if it has none."""
        url = self.settings.get(f"remote.{self.remotes()[0]}.url", "")
        match = re.fullmatch(_REMOTE_URL, url, re.ASCII | re.VERBOSE)
        if match is None:
            return ""
        host = match["host"]
        # The port of another protocol, such as ssh, is not the port of the web server.
        if match["scheme"] == "https" and match["port"]:
            host += match["port"]
        path = match["path"].strip("/").removesuffix(".git")
        return f"https://{host}/{path}"

    # History

    def merge_base(self, commit: str, others: Sequence[str]) -> str | None:
        """Return the best common ancestor of `commit` and a merge of `others`, if there is one."""
        if commit in others:
            return commit
        return self.git.run("merge-base", commit, *others, accept=(0, 1)).strip() or None

    def has_ancestor(self, tip: str, commit: str) -> bool:
        """Return whether `commit` is `tip` or one of its ancestors."""
        return self.merge_base(commit, [tip]) == commit

    def walk(self, *arguments: str) -> Iterator[Commit]:
        """Yield the commits that `git rev-list` lists. git starts when the first is asked for."""
        options = ("--encoding=UTF-8", "--format=%H %T %P")
        for line in self.git.lines("rev-list", *options, *arguments, "--"):
            if line.startswith("commit "):  # git prints this header before each formatted line.
                continue
            commit_id, tree, *parents = line.split()
            commit = Commit(commit_id, tree, tuple(parents))
            self.objects.remember(commit)
            yield commit

    def commits(self, tips: Sequence[str], without: str | None) -> list[Commit]:
        """Return the commits in the range `without..tips`, parents first."""
        revisions = [tip for tip in tips if tip != without]
        if not revisions:
            return []
        if without:
            revisions.append(f"^{without}")
        return list(self.walk("--topo-order", "--reverse", *revisions))

    def first_parents(self, tip: str | None) -> Iterator[Commit]:
        """Yield `tip`, then its first parent, and so on back to the root."""
        while tip:
            commit = self.objects.commit(tip)
            yield commit
            tip = commit.first_parent

    # Trees

    def tree_of(self, commit: str | None) -> str:
        """Return the id of a commit's tree. For None, return the id of the empty tree."""
        if not commit:
            return self.empty_tree
        return self.objects.commit(commit).tree

    def folders_of(self, commit: str) -> list[str]:
        """Return the path of every folder in a commit, at any depth."""
        options = ("-r", "-d", "-z", "--name-only", "--full-tree")
        return self.git.run("ls-tree", *options, self.tree_of(commit)).split("\0")[:-1]

    def paths_of_blobs(
        self, commit: str | None, folders: Collection[str], blobs: Container[str]
    ) -> list[str]:
        """Return the paths in some folders of a commit that hold one of these blobs."""
        paths = [folder or "." for folder in sorted(folders)]
        arguments = ("-r", "-z", "--full-tree", self.tree_of(commit), "--", *paths)
        matches = []
        # Each entry is a mode, a type and an id, then a tab and the path.
        for entry in self.git.run("ls-tree", *arguments, env=LITERAL_PATHS).split("\0"):
            summary, _, path = entry.partition("\t")
            if summary.rpartition(" ")[2] in blobs:
                matches.append(path)
        return matches

    def changes(self, old: str | None, new: str | None) -> list[Delta]:
        """Return the files that differ between two commits. None stands for the empty tree."""
        if old == new:
            return []
        return self.diffs.between(self.tree_of(old), self.tree_of(new))

    def changes_of(self, commits: Sequence[Commit]) -> Iterator[list[Delta]]:
        """Return an iterator over what each commit changes against its first parent."""
        compared = []
        first_parents = []
        for commit in commits:
            compared.append(commit.id)
            if commit.parents:
                compared.append(commit.parents[0])
                first_parents.append(commit.parents[0])

        # Load these in bulk now. Otherwise each would be a separate request below.
        self._promisor.fetch_trees(compared, ancestors=False)
        self.objects.commits(first_parents)

        pairs = [(self.tree_of(commit.first_parent), commit.tree) for commit in commits]
        return self.diffs.each(pairs)
