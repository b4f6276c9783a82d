"""Keys, signatures that do not hold, and what verifying costs."""

import base64
import hashlib
import os
import shutil
import subprocess
import sys

import pytest
from approvers import Person, requiring, signatures, trusting
from project import BIN, CONFIG, PLAN, QA, errors

from recursive_gate.errors import GateError
from recursive_gate.policy.config_file import read_config
from recursive_gate.policy.keys import public_key

pytestmark = pytest.mark.slow

BEGIN = "-----BEGIN SSH SIGNATURE-----"


@pytest.fixture
def lead(project):
    lead = requiring(project, "plan")
    project.finish()
    return lead


def signed_by(person, namespace):
    def sign(text):
        statement = text.partition(BEGIN)[0]
        done = person.project.run("ssh-keygen", "-Y", "sign", "-n", namespace, "-f", person.key, stdin=statement)
        return statement + done.stdout

    return sign


def test_a_signature_that_does_not_hold_gives_its_cause(project, lead):
    lead.approve(QA)
    (other,) = signatures(project)
    lead.approve(PLAN)
    (file,) = set(signatures(project)) - {other}
    good = file.read_text()
    faults = [
        ("no SSH signature", lambda text: ""),
        ("cut short", lambda text: text[:-60]),
        ("other text follows", lambda text: text + "Approved by the lead\n"),
        ("NUL bytes", lambda text: "\0"),
        ("damaged", lambda text: text.replace("U1NIU0lH", "AAAAAAAA")),
        ("damaged", lambda text: text.replace("U1NIU0lH", "\x1b[2J\u00e9")),
        ("damaged", lambda text: text.replace("U1NIU0lH", "U1NIU0lH" * 2000)),
        ("limit of 16 MiB", lambda text: text + " " * (16 << 20)),
        ("one of the two was changed", lambda text: text.replace('"version": 1', '"version":  1')),
        ("another text", lambda text: other.read_text()),
        ("another purpose", signed_by(lead, "git")),
        ("another purpose", signed_by(lead, "recursive-gate-waiver")),
        ("not an approver's", signed_by(Person(project, "agent"), "recursive-gate-approval")),
        ("not an approval", lambda text: signed_by(lead, "recursive-gate-approval")("[]\n")),
    ]
    for cause, spoil in faults:
        file.write_text(spoil(good))
        (finding,) = project.check().errors
        assert (finding.rule, finding.path) == ("approval-invalid", PLAN) and cause in finding.message
    file.unlink()
    file.symlink_to(other)
    assert "not a regular file" in project.check().errors[0].message


def test_openssh_verifies_an_approval_by_itself(project, lead, tmp_path):
    lead.approve(PLAN)
    statement, _, rest = signatures(project)[0].read_text().partition(BEGIN)
    (tmp_path / "sig").write_text(BEGIN + rest)
    (tmp_path / "allowed").write_text(f"{lead.name} {lead.public}\n")
    options = ("-f", "../allowed", "-I", lead.name, "-n", "recursive-gate-approval", "-s", "../sig")
    assert project.run("ssh-keygen", "-Y", "verify", *options, stdin=statement).returncode == 0


@pytest.mark.parametrize("kind", ["rsa", "ecdsa"])
def test_other_kinds_of_key(project, kind):
    lead = requiring(project, "plan", kind=kind)
    project.finish()
    lead.approve(PLAN)
    assert project.at_merge().ok


def test_a_hardware_tokens_public_key_has_opensshs_fingerprint(project, tool):
    kind = b"sk-ssh-ed25519@openssh.com"
    data = b"".join(len(field).to_bytes(4) + field for field in (kind, bytes(range(32)), b"ssh:"))
    line = f"{kind.decode()} {base64.b64encode(data).decode()}"
    assert public_key(line).fingerprint == project.run(tool("ssh-keygen"), "-lf", "-", stdin=line).stdout.split()[1]


def test_a_certificate_stands_for_its_key(project):
    lead, authority = Person(project), Person(project, "authority")
    assert project.run("ssh-keygen", "-q", "-s", authority.key, "-I", "lead", lead.public_file).returncode == 0
    certificate = lead.key.with_name(f"{lead.key.name}-cert.pub")
    project.cli("init", "--hooks", "none", "--approver", f"lead={certificate}", "--require-approval", "plan")
    project.land()
    project.finish()
    lead.approve(PLAN)
    assert "-cert-v01@openssh.com" in project.read(CONFIG) and project.at_merge().ok


@pytest.mark.parametrize("kind", ["ed25519", "ecdsa", "rsa", "dsa"])
def test_each_key_and_certificate_has_opensshs_fingerprint(project, kind):
    if kind == "dsa" and "ssh-dss" not in project.run("ssh", "-Q", "key").stdout:
        pytest.skip("this OpenSSH has no DSA")
    lead = Person(project, kind=kind)
    project.run("ssh-keygen", "-q", "-s", lead.key, "-I", "lead", lead.public_file)
    for file in (lead.public_file, lead.key.with_name(f"{lead.key.name}-cert.pub")):
        assert public_key(file.read_text()).fingerprint == project.run("ssh-keygen", "-lf", file).stdout.split()[1]


def test_a_key_type_of_a_later_openssh_is_accepted():
    data = base64.b64encode(field(b"ssh-later@openssh.com") + field(bytes(64))).decode()
    assert public_key(f"ssh-later@openssh.com {data} lead").comment == "lead"


def field(data):
    return len(data).to_bytes(4) + data


class Token:
    """A FIDO token, made in software from OpenSSH's PROTOCOL.u2f."""

    KIND = b"sk-ssh-ed25519@openssh.com"

    def __init__(self, project, openssl):
        self.folder, self.openssl = project.path.parent, openssl
        self.run("genpkey", "-algorithm", "ed25519", "-out", "token")
        self.key = field(self.KIND) + field(self.run("pkey", "-in", "token", "-pubout", "-outform", "DER")[-32:])
        self.key += field(b"ssh:")
        self.name = "token"
        self.public = f"{self.KIND.decode()} {base64.b64encode(self.key).decode()}"

    def run(self, *arguments):
        return subprocess.run([self.openssl, *arguments], cwd=self.folder, check=True, capture_output=True).stdout

    def sign_again(self, file, *, touched):
        message = file.read_text().partition(BEGIN)[0]
        about = field(b"recursive-gate-approval") + field(b"") + field(b"sha512")
        signed = b"SSHSIG" + about + field(hashlib.sha512(message.encode()).digest())
        state = bytes([touched]) + (1).to_bytes(4)
        (self.folder / "data").write_bytes(hashlib.sha256(b"ssh:").digest() + state + hashlib.sha256(signed).digest())
        raw = self.run("pkeyutl", "-sign", "-rawin", "-inkey", "token", "-in", "data")
        blob = b"SSHSIG" + (1).to_bytes(4) + field(self.key) + about + field(field(self.KIND) + field(raw) + state)
        file.write_text(f"{message}{BEGIN}\n{base64.encodebytes(blob).decode()}-----END SSH SIGNATURE-----\n")


def test_a_token_must_be_touched_unless_the_base_says_otherwise(project, tool):
    lead, token = Person(project), Token(project, tool("openssl"))
    project.write(CONFIG, trusting(lead, token, roles="plan"))
    project.land()
    project.finish()
    lead.approve(PLAN)
    token.sign_again(signatures(project)[0], touched=True)
    assert project.at_merge().ok
    token.sign_again(signatures(project)[0], touched=False)
    (finding,) = project.at_merge().errors
    assert finding.rule == "approval-invalid" and "require-touch: false" in finding.message

    project.write(CONFIG, trusting(lead, token, roles="plan", more="require-touch: false\n"))
    report = project.at_merge()
    assert errors(report) == [("approval-invalid", PLAN)] and "require-touch" in report.warnings[0].message
    project.land()
    assert project.audit().ok


def test_gits_signing_program_is_used_except_for_a_named_private_key(project, lead, tmp_path):
    vault = tmp_path / "vault"
    vault.write_text("#!/bin/sh\necho 'no such key in the vault' >&2\n")
    vault.chmod(0o755)
    project.git("config", "gpg.ssh.program", str(vault))
    project.git("config", "user.signingKey", str(lead.key))
    for options in ((), ("--key", str(lead.public_file))):
        assert "no such key in the vault" in project.cli("approve", PLAN, *options, code=2).stderr
    lead.approve(PLAN)
    assert project.at_merge().ok


def test_a_key_with_a_passphrase(project, tmp_path):
    lead = requiring(project, "plan", passphrase="open sesame")
    project.finish()
    askpass = tmp_path / "askpass"
    askpass.write_text('#!/bin/sh\necho "$ANSWER"\n')
    askpass.chmod(0o755)
    env = {"SSH_ASKPASS": str(askpass), "SSH_ASKPASS_REQUIRE": "force", "SSH_AUTH_SOCK": ""}
    done = project.cli("approve", PLAN, "--key", str(lead.key), code=2, ANSWER="wrong", **env)
    assert "passphrase" in done.stderr and not signatures(project)
    project.cli("approve", PLAN, "--key", str(lead.key), ANSWER="open sesame", **env)
    assert project.at_merge().ok


def test_a_key_that_only_an_agent_holds_is_named_in_each_way_that_git_takes(project, lead, tool, tmp_path_factory):
    env = {"SSH_AUTH_SOCK": str(tmp_path_factory.mktemp("ssh") / "s")}
    with subprocess.Popen([tool("ssh-agent"), "-D", "-a", env["SSH_AUTH_SOCK"]], stdout=subprocess.PIPE) as agent:
        try:
            agent.stdout.readline()
            assert project.run("ssh-add", lead.key, **env).returncode == 0
            lead.key.unlink()
            for name, value in (
                ("gpg.ssh.defaultKeyCommand", "ssh-add -L"),
                ("user.signingKey", f"key::{lead.public}"),
                ("user.signingKey", lead.public),
                ("user.signingKey", f"~/{lead.public_file.name}"),
            ):
                project.git("config", name, value)
                project.cli("approve", PLAN, HOME=str(lead.key.parent), **env)
                assert project.check(merge=True).ok
                signatures(project)[0].unlink()
        finally:
            agent.terminate()
    assert "ssh-add" in project.cli("approve", PLAN, "--key", str(lead.public_file), code=2, **env).stderr


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("{data}", "key type"),
        ("ssh-unheard-of {data}", "key type"),
        ("ssh-rsa {data}", "cut short or damaged"),
        ("ssh-ed25519 {short}", "cut short or damaged"),
        ("ssh-ed25519 AAAA...", "cut short or damaged"),
        ("ssh-ed25519 {data} ssh-ed25519 {data}", "more than one"),
        ("'-----BEGIN OPENSSH PRIVATE KEY----- {data}'", "private key"),
        ("[ssh-ed25519 {data}, ~/.ssh/id.pub]", "key type"),
        ("{{key: value}}", "one value"),
        ("", "one value"),
    ],
)
def test_a_malformed_key_names_its_line(project, value, cause):
    data = Person(project).public.split()[1]
    text = f"base: main\napprovers:\n  lead: {value.format(data=data, short=data[:-8])}\n"
    with pytest.raises(GateError, match=f"{CONFIG}:3: .*{cause}") as raised:
        read_config(text.encode())
    assert data not in str(raised.value)


def test_a_misspelt_role_or_a_shared_key_is_no_verdict(project):
    lead = Person(project)
    project.write(CONFIG, trusting(lead, roles="plans"))
    assert "did you mean `plan`" in project.cli("check", code=2).stderr
    project.write(CONFIG, f"approvers:\n  one: {lead.public}\n  two: {lead.public}\n")
    assert "the same key" in project.cli("check", code=2).stderr


def path_with(tmp_path, ssh_keygen=None):
    """A PATH with git and the gate, and with this script as ssh-keygen."""
    folder = tmp_path / "bin"
    folder.mkdir(exist_ok=True)
    if not (folder / "git").exists():
        (folder / "git").symlink_to(shutil.which("git"))
    if ssh_keygen:
        (folder / "ssh-keygen").write_text(f"#!/bin/sh\n{ssh_keygen}\n")
        (folder / "ssh-keygen").chmod(0o755)
    return f"{folder}{os.pathsep}{BIN}"


def test_without_a_working_ssh_keygen_there_is_no_verdict(project, lead, tmp_path):
    project.cli("check", PATH=path_with(tmp_path))
    lead.approve(PLAN)
    assert "openssh-client" in project.cli("check", "--no-cache", code=2, PATH=path_with(tmp_path)).stderr
    old = path_with(tmp_path, "echo 'unknown option -- Y' >&2; exit 1")
    assert "unknown option" in project.cli("check", "--no-cache", code=2, PATH=old).stderr


def test_a_warm_hook_verifies_no_signature_twice(project, lead, tmp_path):
    lead.approve(PLAN, QA)
    project.git("add", "-A")
    shutil.rmtree(project.path / ".git/recursive-gate")
    calls = tmp_path / "calls"
    counting = path_with(tmp_path, f'echo >> {calls}; exec {shutil.which("ssh-keygen")} "$@"')
    for _ in range(2):
        project.cli("hook", "pre-commit", PATH=counting)
        assert len(calls.read_text()) == 2


def test_a_repository_without_approvers_loads_none_of_this(landed):
    landed.code("app/report.py")
    script = "import sys, recursive_gate as gate; gate.check(); gate.audit(); print(*sys.modules)"
    loaded = landed.run(sys.executable, "-c", script).stdout.split()
    assert "recursive_gate.gate.judge" in loaded
    assert not [name for name in loaded if ".signing" in name]
    approval_modules = [name for name in loaded if name.startswith("recursive_gate.approvals.")]
    assert approval_modules == ["recursive_gate.approvals.checking"]


def test_a_signature_is_checked_where_none_is_required_and_ignored_without_approvers(project):
    lead = requiring(project, "")
    project.finish()
    lead.approve(PLAN)
    signatures(project)[0].write_text("Approved\n")
    assert errors(project.check()) == [("approval-invalid", PLAN)]
    assert project.check(policy_from="main~1").ok
