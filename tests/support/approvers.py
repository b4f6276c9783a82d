"""People with real SSH keys, and the ways in which a branch lands."""

import shutil
import subprocess

from project import CONFIG, Project, errors
from tools import absent

LANDINGS = ("merge", "squash", "rebase")


class Person:
    def __init__(self, project, name="lead", kind="ed25519", passphrase=""):
        shutil.which("ssh-keygen") or absent("ssh-keygen is not installed")
        self.project = project
        self.name = f"{name}@example.invalid"
        self.key = project.path.parent / f"{name}.key"
        options = ("-t", kind, "-N", passphrase, "-C", self.name, "-f", self.key)
        subprocess.run(["ssh-keygen", "-q", *options], check=True)
        self.public_file = self.key.with_suffix(".key.pub")
        self.public = self.public_file.read_text().strip()

    def approve(self, *paths):
        for path in paths:
            self.project.cli("approve", path, "--key", str(self.key))

    def waive(self, rule, path, *options):
        self.project.cli("waive", rule, path, "--reason", "An outage", *options, "--key", str(self.key))


def trusting(*people, roles="", more=""):
    entries = "".join(f"  {person.name}: {person.public}\n" for person in people)
    return f"approvers:\n{entries}require-approval: [{roles}]\n{more}"


def on_main(project, files):
    """Commits to main what others have landed meanwhile. The branch `work` stays as it is."""
    project.git("switch", "-q", "main")
    for path, content in files.items():
        project.write(path, content)
    project.commit("Other work")
    project.git("switch", "-q", "work")


def requiring(project, roles, more="", **key):
    """The approver, after main has come to ask for these roles."""
    lead = Person(project, **key)
    on_main(project, {CONFIG: trusting(lead, roles=roles, more=more)})
    project.git("merge", "-q", "--ff-only", "main")
    return lead


def signatures(project):
    return sorted(project.path.glob("**/approvals/*.sig"))


def land(project, how):
    """Lands `work` on main, and starts it anew. Returns main's old tip."""
    old = project.git("rev-parse", "main")
    if how == "rebase":
        project.git("rebase", "-q", "main")
    project.git("switch", "-q", "main")
    project.git(
        "merge", "-q", "--no-edit", {"merge": "--no-ff", "squash": "--squash", "rebase": "--ff-only"}[how], "work"
    )
    if how == "squash":
        project.commit("Squash")
    project.git("switch", "-qC", "work")
    return old


def verdicts(project):
    """The errors of the pull request, and of the push and the whole audit after each way of landing it."""
    found = {"pull request": errors(project.at_merge())}
    for how in LANDINGS:
        copy = Project(shutil.copytree(project.path, project.path.parent / how, symlinks=True))
        old = land(copy, how)
        found[f"push of a {how}"] = errors(copy.check(base=old, head="main", steps=True))
        found[f"audit of a {how}"] = errors(copy.audit("main"))
        shutil.rmtree(copy.path)
    return found


def assert_every_way(project, *expected):
    found = verdicts(project)
    assert found == dict.fromkeys(found, sorted(expected)), found
