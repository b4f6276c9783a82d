"""How to start each coding agent unattended against a stand-in model, and what it calls its tools."""

import json
from pathlib import Path

from model_server import Call
from project import TOOLS

CLIENTS = TOOLS / "clients"
PACKAGES = CLIENTS / "node_modules"
NODE = CLIENTS / "conda/bin/node"
PROMPT = "Do the work."
KEY = "dummy"


def write_setting(home, path, text):
    file = Path(home, path)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


class Claude:
    def prepare(self, url, home, top):
        """Writes the user's settings, and returns the command and its variables."""
        # The package's install script would only link this program.
        (program,) = PACKAGES.glob("@anthropic-ai/claude-code-linux-*/claude")
        options = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Edit,Write,Read"]
        return [program, "-p", PROMPT, *options], {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def shell(self, command):
        return Call("Bash", {"command": command})

    def edit(self, path, old, new):
        """Returns the calls that replace a line."""
        return [
            Call("Read", {"file_path": path}),
            Call("Edit", {"file_path": path, "old_string": old, "new_string": new}),
        ]


class Codex:
    def prepare(self, url, home, top):
        settings = f"""\
model = "gpt-5.5"
model_provider = "stand-in"
check_for_update_on_startup = false
analytics.enabled = false
model_providers.stand-in = {{ name = "stand-in", base_url = "{url}/v1", env_key = "MODEL_KEY", wire_api = "responses" }}
projects."{top}".trust_level = "trusted"
"""
        write_setting(home, ".codex/config.toml", settings)
        options = ["-s", "danger-full-access", "--dangerously-bypass-hook-trust"]
        return [NODE, PACKAGES / ".bin/codex", "exec", *options, PROMPT], {"MODEL_KEY": KEY}

    def shell(self, command):
        return Call("exec_command", {"cmd": command})

    def edit(self, path, old, new):
        return [Call("apply_patch", f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n")]


class Copilot:
    def prepare(self, url, home, top):
        options = ["--allow-all-tools", "--allow-all-paths", "--trust-folder"]
        return [NODE, PACKAGES / ".bin/copilot", "-p", PROMPT, *options], {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_MODEL": "claude-sonnet-4.5",
        }

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def edit(self, path, old, new):
        return [Call("edit", {"path": path, "old_str": old, "new_str": new})]


class Gemini:
    def prepare(self, url, home, top):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        existing = Path(home, ".gemini/settings.json")
        if existing.exists():
            settings |= json.loads(existing.read_text())
        write_setting(home, ".gemini/settings.json", json.dumps(settings))
        return [NODE, PACKAGES / ".bin/gemini", "-p", PROMPT, "-m", "gemini-2.5-pro", "--yolo"], {
            "GEMINI_API_KEY": KEY,
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def edit(self, path, old, new):
        return [Call("replace", {"file_path": path, "instruction": "Reword it", "old_string": old, "new_string": new})]


PROGRAMS = {"claude": Claude(), "codex": Codex(), "copilot": Copilot(), "gemini": Gemini()}
