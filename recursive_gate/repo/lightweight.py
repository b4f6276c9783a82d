"""The git commands of the guard, which runs before every tool call of an agent.

They bypass GitPython, whose import alone takes longer than the whole guard. For the same reason,
this module must import nothing but os and subprocess.
"""

import os
import subprocess


def read_refs(top: str) -> tuple[bytes, bytes] | None:
    """Return the path of the common git directory, and the commit ids of HEAD and all branches.

    The path may be relative to `top`. Return None if git fails, as it does before the first commit.
    """
    output = _run(top, "rev-parse", "--git-common-dir", "HEAD", "--branches", "--remotes")
    if output is None:
        return None
    common_dir, _, tips = output.partition(b"\n")
    return common_dir, tips


def read_git_folders(top: str) -> tuple[str, str] | None:
    """Return the real paths of the common git directory and the hooks folder, or None."""
    output = _run(top, "rev-parse", "--git-common-dir", "--git-path", "hooks")
    if output is None:
        return None
    common_dir, hooks = os.fsdecode(output).splitlines()
    return (
        os.path.realpath(os.path.join(top, common_dir)),
        os.path.realpath(os.path.join(top, hooks)),
    )


def read_blob(top: str, blob: str) -> bytes | None:
    """Return the content of a blob, or None if git cannot read it."""
    return _run(top, "cat-file", "blob", blob)


def _run(top: str, *arguments: str) -> bytes | None:
    result = subprocess.run(["git", *arguments], cwd=top, capture_output=True, check=False)
    if result.returncode != 0:
        return None
    return result.stdout
