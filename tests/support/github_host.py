"""A stand-in for GitHub on loopback: a private repository's git server, and the API for comments.

As a script, `github_host.py REPOSITORY PORT COMMAND...` serves while COMMAND runs.
"""

import base64
import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

TOKEN = "a-test-token"
JOB_LOGIN = "github-actions[bot]"
REPOSITORY = "me/shop"
GIT_HEADER = "basic " + base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
API = f"/api/repos/{REPOSITORY}"


def variables(port):
    """What the runner tells a job about its host."""
    url = f"http://127.0.0.1:{port}"
    return {
        "GITHUB_SERVER_URL": url,
        "GITHUB_API_URL": f"{url}/api",
        "GITHUB_GRAPHQL_URL": f"{url}/api/graphql",
        "GITHUB_REPOSITORY": REPOSITORY,
        "no_proxy": "127.0.0.1",
    }


def remote(port):
    return f"http://127.0.0.1:{port}/{REPOSITORY}"


class Host(ThreadingHTTPServer):
    def __init__(self, repository, port):
        super().__init__(("127.0.0.1", port), Handler)
        self.repository = str(repository)
        self.login = JOB_LOGIN
        self.refusal = None  # The status with which writes are refused.
        self.rate_limits = []  # The (status, content, headers) that answer the next writes.
        self.is_gitea = False
        self.pull_request = {"draft": False, "base": {"ref": "main"}}
        self.comments = []

    def add_comment(self, login, body):
        comment = {"id": len(self.comments) + 1, "user": login and {"login": login}, "body": body}
        self.comments.append(comment)
        return comment


@contextmanager
def serving(repository, port=0):
    with Host(repository, port) as host:
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_api = url.path.startswith("/api/")
        if self.headers.get_all("Authorization") != [f"Bearer {TOKEN}" if is_api else GIT_HEADER]:
            self.reply(401, b"", {"WWW-Authenticate": 'Basic realm="private"'})
        elif is_api:
            status, content, headers = self.api(url, json.loads(body or "{}"))
            self.reply(status, json.dumps(content).encode(), headers)
        else:
            self.git(url, body)

    do_GET = do_POST = do_PATCH = serve

    def git(self, url, body):
        env = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": self.server.repository,
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": url.path.replace(REPOSITORY, ".git"),
            "QUERY_STRING": url.query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        done = subprocess.run(["git", "http-backend"], input=body, env=env, capture_output=True)
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self.reply(int(headers.pop("Status", "200")[:3]), content, headers)

    def api(self, url, fields):
        host = self.server
        if url.path == "/api/graphql":
            if host.is_gitea:
                return 404, {"message": "Not Found"}, {}
            return 200, {"data": {"viewer": {"login": host.login}}}, {}
        if url.path == "/api/user":
            if host.is_gitea:
                return 200, {"login": host.login}, {}
            return 403, {"message": "Resource not accessible by integration"}, {}
        if url.path == f"{API}/pulls/1":
            command = ["git", "-C", host.repository, "rev-parse", "refs/pull/1/head"]
            head = subprocess.check_output(command, text=True).strip()
            return 200, {**host.pull_request, "head": {"sha": head}}, {}
        if self.command == "GET" and url.path == f"{API}/issues/1/comments":
            return self.page(dict(parse_qsl(url.query)))
        if host.rate_limits:
            return host.rate_limits.pop(0)
        if host.refusal:
            return host.refusal, {"message": "Refused"}, {}
        if len(fields["body"]) > 65_536:
            return 422, {"message": "Body is too long"}, {}
        if self.command == "POST" and url.path == f"{API}/issues/1/comments":
            return 201, host.add_comment(host.login, fields["body"]), {}
        for comment in host.comments:
            if self.command == "PATCH" and url.path == f"{API}/issues/comments/{comment['id']}":
                comment["body"] = fields["body"]
                return 200, comment, {}
        return 404, {"message": "Not Found"}, {}

    def page(self, query):
        size, number = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        comments = self.server.comments
        address = f"http://127.0.0.1:{self.server.server_port}{API}/issues/1/comments?per_page={size}"
        links = [f'<{address}&page=1>; rel="first"']
        if number * size < len(comments):
            links.append(f'<{address}&page={number + 1}>; rel="next"')
        return 200, comments[(number - 1) * size : number * size], {"Link": ", ".join(links)}

    def reply(self, status, content, headers):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    with serving(sys.argv[1], int(sys.argv[2])) as stand_in:
        code = subprocess.run(sys.argv[3:]).returncode
    print("comments:", json.dumps(stand_in.comments))
    sys.exit(code)
