"""The manual's server recipe and the Action's comment, on a real Gitea."""

import json
import re
import socket
import subprocess
import time
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

import pytest
from agent_programs import CLIENTS
from project import CONFIG, NEXT, ROOT, Project

from recursive_gate.action.api import GitHubClient
from recursive_gate.action.comment import update_comment
from recursive_gate.action.events import GitHubEvent

USER = "maintainer"
# Gitea will not run as root, which is what the tests are inside their namespace.
AS_NOBODY = ["unshare", "--map-user=nobody", "--map-group=65534"]
SETTINGS = """\
RUN_USER = nobody
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
[repository]
ROOT = {folder}/repositories
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""


def eventually(attempt):
    """Returns the first true result of `attempt`. Gitea starts, and tests merges, in the background."""
    for _ in range(600):
        result = attempt()
        if result:
            return result
        time.sleep(0.5)
    pytest.fail("Gitea did not get ready")


class Gitea:
    def __init__(self, folder, environment):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        folder.mkdir()
        (folder / "app.ini").write_text(SETTINGS.format(port=port, folder=folder))
        self.address = f"127.0.0.1:{port}"
        self.bare = Project(folder / "repositories" / USER / "app.git")
        self._environment = environment
        self._command = [*AS_NOBODY, CLIENTS / "conda/bin/gitea", "-w", folder, "-c", folder / "app.ini"]

        self.run("migrate")
        account = ["--password", "only-for-this-test", "--email", "maintainer@example.invalid"]
        self.run("admin", "user", "create", "--username", USER, "--must-change-password=false", *account)
        self.token = self.run("admin", "user", "generate-access-token", "-u", USER, "--scopes", "all", "--raw")

    def run(self, *arguments):
        done = subprocess.run([*self._command, *arguments], env=self._environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def start(self):
        return subprocess.Popen([*self._command, "web"], env=self._environment, stdin=subprocess.DEVNULL)

    def post(self, path, **body):
        """Returns the status and the text of the answer, or None if nothing listens yet."""
        headers = {"Authorization": f"token {self.token}", "Content-Type": "application/json"}
        try:
            with urlopen(Request(f"http://{self.address}/api/v1/{path}", json.dumps(body).encode(), headers)) as answer:
                return answer.status, answer.read().decode()
        except HTTPError as error:
            return error.code, error.read().decode()
        except URLError:
            return None

    def merge(self, branch, style):
        """Opens a pull request for the branch, and returns the answer to merging it."""
        _, text = self.post(f"repos/{USER}/app/pulls", head=branch, base="main", title=branch)
        path = f"repos/{USER}/app/pulls/{json.loads(text)['number']}/merge"

        def attempt():
            status, text = self.post(path, Do=style)
            return status != 405 and (status, text)

        return eventually(attempt)


@pytest.fixture
def gitea(landed, environment, tmp_path):
    """A server that holds `landed` as its remote `origin`, with main protected."""
    landed.write(CONFIG, "require-run: [app/**]\n")
    landed.land()
    server = Gitea(tmp_path / "gitea", environment)
    process = server.start()
    try:
        assert eventually(lambda: server.post("user/repos", name="app", default_branch="main"))[0] == 201
        landed.git("remote", "add", "origin", f"http://{USER}:{server.token}@{server.address}/{USER}/app.git")
        landed.git("push", "-q", "origin", "main")
        assert server.post(f"repos/{USER}/app/branch_protections", rule_name="main", enable_push=False)[0] == 201
        yield server
    finally:
        process.kill()
        process.wait()


def follow_recipe(gitea):
    section = (ROOT / "docs/enforcing.md").read_text().partition("## A self-hosted server\n")[2]
    script = re.search(r"(?ms)^```sh\n(.*?)^```$", section)[1]
    done = gitea.bare.run("sh", "-ec", script, GATE=str(ROOT))
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("style", ["merge", "squash", "rebase"])
def test_only_a_finished_run_can_be_merged(landed, gitea, style):
    follow_recipe(gitea)
    start = gitea.bare.git("rev-parse", "main")
    landed.plan(NEXT)
    landed.commit("Plan")
    landed.code("app/legacy.py")
    landed.commit("Code")
    landed.git("push", "-q", "origin", "work:unfinished")
    status, text = gitea.merge("unfinished", style)
    assert status == 409 and "error[" in text and gitea.bare.git("rev-parse", "main") == start

    landed.finish("app/legacy.py", folder=NEXT)
    landed.commit("Finish")
    landed.git("push", "-q", "origin", "work:finished")
    assert gitea.merge("finished", style) == (200, "")
    assert gitea.bare.git("rev-parse", "main^{tree}") == landed.git("rev-parse", "work^{tree}")


def test_branch_protection_holds_beside_the_gate(landed, gitea):
    # The manual's repair, for a server on which Gitea's own hook has been overwritten.
    gitea.bare.write("hooks/pre-receive", (ROOT / "hooks/pre-receive").read_text())
    gitea.run("admin", "regenerate", "hooks")
    follow_recipe(gitea)
    gitea.run("admin", "regenerate", "hooks")

    landed.finish("app/legacy.py", folder=NEXT)
    landed.commit()
    done = landed.run("git", "push", "origin", "work:main")
    assert done.returncode and "protected branch" in done.stderr and "error[" not in done.stderr

    landed.tamper()
    landed.commit()
    done = landed.run("git", "push", "origin", "work")
    assert done.returncode and "locked-edited" in done.stderr


def test_the_action_keeps_one_comment(landed, gitea, monkeypatch):
    landed.commit()
    landed.git("push", "-q", "origin", "work")
    _, text = gitea.post(f"repos/{USER}/app/pulls", head="work", base="main", title="Work")
    event = GitHubEvent("pull_request", {"pull_request": json.loads(text)})
    monkeypatch.setenv("GITHUB_API_URL", f"http://{gitea.address}/api/v1")
    monkeypatch.setenv("GITHUB_REPOSITORY", f"{USER}/app")

    for verdict in ("passed", "failed"):
        update_comment(event, gitea.token, f"## {verdict}")
    (comment,) = GitHubClient(gitea.token).paginate("issues/1/comments")
    assert "## failed" in comment["body"]
