"""Finds a repository and answers questions about its refs and history."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator, Sequence

from recursive_gate.errors import GateError
from recursive_gate.files import Delta
from recursive_gate.repo.diffs import Diffs
from recursive_gate.repo.git import Git, decode, for_system
from recursive_gate.repo.objects import Commit, Objects
from recursive_gate.repo.partial import Promisor
from recursive_gate.repo.walks import Walks

DEEPEN = "fetch the history with `git fetch --unshallow`, or check out with fetch-depth: 0"

_DISCOVER = ("--is-inside-work-tree", "--show-object-format", "--absolute-git-dir", "--git-common-dir", "--show-cdup")
_SETTINGS = (
    r"^(branch\..*\.gatebase|remote\..*\.(promisor|partialclonefilter|url)"
    r"|extensions\.partialclone|core\.hookspath)$"
)


class Repository:
    def __init__(self, folder: str | os.PathLike[str] = ".") -> None:
        start = os.path.realpath(folder)
        if not os.path.isdir(start) or not os.access(start, os.X_OK):
            raise GateError(f"{os.fspath(folder)} is not a folder that can be entered", "name a git repository")
        discovered = for_system(Git(start).run("rev-parse", *_DISCOVER))
        inside, self._algorithm, git_dir, common_dir, *up = discovered.split("\n")
        self.has_work_tree = inside == "true"
        self.top = os.path.normpath(os.path.join(start, up[0])) if self.has_work_tree else start
        self.git_dir = git_dir
        # A receiving hook runs in the git directory, even where there is a working tree.
        self.is_server = not self.has_work_tree or git_dir == self.top
        self.common_dir = os.path.normpath(os.path.join(start, common_dir))
        # A hook's variables may be relative to where it started; git now runs at the top.
        moved = {"GIT_DIR": git_dir, "GIT_WORK_TREE": self.top}
        self.git = Git(self.top, {name: value for name, value in moved.items() if name in os.environ})
        self.shallow = frozenset(self.state_file("shallow", self.common_dir).split())
        self.empty_tree = self.object_id("tree", b"")
        entries = self.git.run("config", "-z", "--get-regexp", _SETTINGS, accept=(0, 1)).split("\0")
        self.settings = {key: value for key, _, value in (entry.partition("\n") for entry in entries)}
        self._promisor = Promisor(self.git, self.settings)
        self.objects = Objects(self.git, len(self.empty_tree) // 2, self.shallow, self._promisor)
        self.diffs = Diffs(self.git)
        self.walks = Walks(self.git, self._promisor)

    def close(self) -> None:
        self.objects.close()
        self.diffs.close()

    def object_id(self, kind: str, content: bytes) -> str:
        return hashlib.new(self._algorithm, f"{kind} {len(content)}\0".encode() + content).hexdigest()

    def on_disk(self, path: str) -> str:
        return os.path.join(self.top, for_system(path))

    def state_file(self, name: str, folder: str | None = None) -> str:
        try:
            with open(os.path.join(folder or self.git_dir, name), "rb") as file:
                return decode(file.read())
        except FileNotFoundError:
            return ""

    def require(self, revision: str) -> str:
        commit = self.objects.resolve(revision)
        if commit is None:
            remedy = DEEPEN if self.shallow else "check the spelling, or run `git fetch`"
            raise GateError(f"{revision} names no commit in this repository", remedy)
        return commit

    def head(self) -> str | None:
        """The commit that is checked out; None before a branch's first commit."""
        commit = self.objects.resolve("HEAD")
        if commit:
            return commit
        names_an_id = self.git.run("rev-parse", "-q", "--verify", "HEAD", accept=(0, 1))
        if names_an_id or not self.symbolic("HEAD"):
            raise GateError("HEAD names a commit that is missing", "run `git fsck`, or clone the repository again")
        return None

    def branch(self) -> str | None:
        """The branch that a commit made now will end up on. A rebase detaches HEAD until it is done."""
        ref = self.symbolic("HEAD") or self._rebased_ref()
        return ref.removeprefix("refs/heads/") if ref.startswith("refs/") else None

    def _rebased_ref(self) -> str:
        """What the rebase under way started from: a ref, or the words `detached HEAD`."""
        return (self.state_file("rebase-merge/head-name") or self.state_file("rebase-apply/head-name")).strip()

    def is_squashing(self) -> bool:
        """Whether a `git merge --squash` waits to be committed. A rebase that squashes leaves the same file."""
        return bool(self.state_file("SQUASH_MSG")) and not self._rebased_ref()

    def symbolic(self, ref: str) -> str:
        return self.git.run("symbolic-ref", "-q", ref, accept=(0, 1)).strip()

    def branches(self) -> list[str]:
        return self.git.run("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split()

    def remotes(self) -> list[str]:
        """The remotes' names, `origin` first."""
        names = [key[7:-4] for key in self.settings if key.startswith("remote.") and key.endswith(".url")]
        return sorted(names, key=lambda name: name != "origin") or ["origin"]

    @property
    def name(self) -> str:
        return os.path.basename(self.web_address() or self.top).removesuffix(".git")

    def web_address(self) -> str:
        """The first remote as an https address, with no credentials; empty if it has none."""
        url = self.settings.get(f"remote.{self.remotes()[0]}.url", "")
        parts = re.fullmatch(
            r"(?:(https?|ssh|git)://)?(?:[^/]*@)?([\w-]+(?:\.[\w-]+)+)(:\d+)?[:/]([\w./-]+)", url, re.ASCII
        )
        if parts is None:
            return ""
        port = parts[3] or "" if parts[1] == "https" else ""
        return f"https://{parts[2]}{port}/{parts[4].strip('/').removesuffix('.git')}"

    def hooks_folder(self) -> str:
        return os.path.join(self.top, self.git.run("rev-parse", "--git-path", "hooks").removesuffix("\n"))

    def merging(self) -> list[str]:
        """The commits being merged into HEAD. A clean merge names them only in the hook's environment."""
        names = self.state_file("MERGE_HEAD").split() or [key[8:] for key in os.environ if key.startswith("GITHEAD_")]
        return [commit for name in names if (commit := self.objects.resolve(name))]

    def merge_base(self, commit: str, others: Sequence[str]) -> str | None:
        """The best common ancestor of `commit` and a merge of `others`."""
        if commit in others:
            return commit
        return self.git.run("merge-base", commit, *others, accept=(0, 1)).strip() or None

    def contains(self, tip: str, commit: str) -> bool:
        return self.merge_base(commit, [tip]) == commit

    def walk(self, *arguments: str) -> Iterator[Commit]:
        """Streams `git rev-list`."""
        for line in self.git.lines("rev-list", "--encoding=UTF-8", "--format=%H %T %P", *arguments, "--"):
            if not line.startswith("commit "):
                commit, tree, *parents = line.split()
                found = Commit(commit, tree, tuple(parents))
                self.objects.remember(found)
                yield found

    def commits(self, tips: Sequence[str], without: str | None) -> list[Commit]:
        """What `tips` reach and `without` does not, parents first."""
        tips = [tip for tip in tips if tip != without]
        excluded = [f"^{without}"] if without else []
        return list(self.walk("--topo-order", "--reverse", *tips, *excluded)) if tips else []

    def first_parents(self, tip: str | None) -> Iterator[Commit]:
        while tip:
            commit = self.objects.commit(tip)
            yield commit
            tip = commit.first_parent

    def tree_of(self, commit: str | None) -> str:
        return self.objects.commit(commit).tree if commit else self.empty_tree

    def changes(self, old: str | None, new: str | None) -> list[Delta]:
        return [] if old == new else self.diffs.between(self.tree_of(old), self.tree_of(new))

    def changes_of(self, commits: Sequence[Commit]) -> Iterator[list[Delta]]:
        """Streams what each commit changes against its first parent."""
        compared = [side for commit in commits for side in (commit.id, commit.first_parent) if side]
        self._promisor.fetch_trees(compared, ancestors=False)
        self.objects.commits([commit.parents[0] for commit in commits if commit.parents])
        return self.diffs.each([(self.tree_of(commit.first_parent), commit.tree) for commit in commits])
