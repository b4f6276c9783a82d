"""Says why git failed, and what may help."""

from __future__ import annotations

from recursive_gate.errors import GateError

_LONGEST = 600
# Words of git's, which GitPython keeps in English, and the remedy. The first that fits counts.
_REMEDIES = (
    (("safe.directory",), "if you trust the repository, add it to safe.directory as git says"),
    (("no space left", "quota exceeded", "out of diskspace"), "free some disk space"),
    ((".lock': file exists",), "wait for the other git command to end; if none is running, delete that .lock file"),
    (
        ("authentication failed", "could not read username", "publickey", "returned error: 40"),
        "give git credentials for the remote, so that `git fetch` works",
    ),
    (
        ("promisor remote", "could not read from remote", "unable to access 'http"),
        "this needs objects from the remote: make `git fetch` work, or use a full clone",
    ),
    (
        ("permission denied", "insufficient permission", "read-only file system"),
        "check the owner and permissions of that path",
    ),
    (("bad config", "bad boolean config", "bad numeric config"), "correct that git setting"),
    (("filter '", "filter-process"), "install or mend the filter that .gitattributes names"),
    (
        ("index file", "index uses"),
        "the index is damaged: move .git/index away, run `git reset`, and stage your work again",
    ),
    (("unknown option", "usage: git", "unknown repository extension"), "install a newer git; the gate needs 2.31"),
    (
        ("corrupt", "bad object", "bad tree", "unable to read", "could not read", "missing", "is empty", "inflate"),
        "objects are missing or damaged: run `git fsck`, then fetch or clone again",
    ),
)


def failure(command: str, complaint: str) -> GateError:
    said = _gist(complaint)
    if "not a git repository" in said:
        return GateError("this folder is not in a git repository", "run the gate inside one, or name one with -C DIR")
    lowered = said.lower()
    remedy = next((remedy for signs, remedy in _REMEDIES if any(sign in lowered for sign in signs)), "")
    return GateError(f"git {command} failed: {said[:_LONGEST] or 'it gave no reason'}", remedy)


def _gist(complaint: str) -> str:
    """From git's first error on. What comes before is a remote's banner, or warnings."""
    lines = complaint.splitlines()
    first = next((place for place, line in enumerate(lines) if line.startswith(("fatal:", "error:"))), 0)
    return " ".join(" ".join(lines[first:]).split())
