"""Runs what the README and the manual tell people to run."""

import json
import re
import shutil

import jsonschema
import pytest
import yaml
from project import CONFIG, FOLDER, PLAN, ROOT, TOOLS, Project

from recursive_gate.policy.config_file import read_config
from recursive_gate.policy.waivers_file import read_waivers

pytestmark = pytest.mark.slow

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def blocks(page, heading, language):
    section = (ROOT / page).read_text().partition(f"# {heading}\n")[2].partition("\n## ")[0]
    found = re.findall(rf"(?ms)^```{language}\n(.*?)^```$", section)
    assert found
    return found


def recipe(project, heading, **variables):
    script = "".join(blocks("docs/enforcing.md", heading, "sh"))
    done = project.run("sh", "-ec", script, GATE=str(ROOT), RUN=FOLDER, DOC=PLAN, **variables)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_python_example(landed):
    assert landed.run("python", "-c", blocks("docs/commands.md", "Python", "python")[0]).stdout == "True True\n"


def test_the_configuration_examples():
    (config,) = blocks("docs/configuration.md", "Configuration", "yaml")
    jsonschema.validate(yaml.safe_load(config), json.loads((ROOT / "recursive_gate/policy/schema.json").read_text()))
    assert read_config(config.encode()).base == "develop"
    assert read_waivers(blocks("docs/configuration.md", "Waivers", "yaml")[0].encode())[0].expires == "2027-06-30"


def test_every_input_and_output_of_the_action_is_described():
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    page = (ROOT / "docs/ci.md").read_text()
    assert [name for name in (*action["inputs"], *action["outputs"]) if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / (target or page.name)
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], target


def test_a_rule_and_a_layout_each_take_one_source_file(landed, tmp_path):
    package = shutil.copytree(ROOT / "recursive_gate", tmp_path / "copy/recursive_gate")
    (package / "rules/diff/secrets.py").write_text(blocks("docs/architecture.md", "A rule", "python")[0])
    with open(package / "policy/workflows.yaml", "a") as workflows:
        workflows.write(blocks("docs/architecture.md", "A layout", "yaml")[0])
    landed.write(CONFIG, "use-layouts: [rfc]\nrules: {diff-key: error}\n")
    landed.write("docs/rfcs/1.md", "Status: final\n\nUse CSV.\n")
    landed.commit()
    landed.write("docs/rfcs/1.md", "Status: final\n\nUse XML.\n")
    landed.code("app/server.pem")
    said = landed.cli("check", code=1, PYTHONPATH=str(package.parent)).stdout
    assert "error[diff-key]: a key file changed" in said and "error[locked-edited]: the RFC was rewritten" in said


def test_the_workflows_are_valid(tool, tmp_path):
    for number, workflow in enumerate(blocks("docs/ci.md", "The Action", "yaml")):
        (tmp_path / f"{number}.yml").write_text(workflow)
    done = Project(tmp_path).run(tool("actionlint"), *tmp_path.glob("*.yml"))
    assert done.returncode == 0, done.stdout + done.stderr


def test_any_other_ci(landed):
    landed.tamper()
    landed.commit()
    (script,) = blocks("docs/ci.md", "Any other CI", "sh")
    done = landed.clone("job").run("sh", "-ec", script, TARGET="main")
    assert done.returncode == 1 and "locked-edited" in done.stdout


def test_a_self_hosted_server(landed):
    server = landed.clone("server.git", "--bare", "--branch=main")
    recipe(server, "A self-hosted server")
    landed.tamper()
    landed.commit()
    assert "locked-edited" in landed.run("git", "push", str(server.path), "work:main").stderr


@pytest.mark.parametrize("has_hook_folder", [True, False])
def test_the_server_recipe_replaces_no_hook(project, has_hook_folder):
    server = project.clone("server.git", "--bare")
    server.write("hooks/pre-receive", "Theirs.\n")
    if has_hook_folder:
        server.write("hooks/pre-receive.d/gitea", "")
    done = server.run("sh", "-ec", blocks("docs/enforcing.md", "A self-hosted server", "sh")[0], GATE=str(ROOT))
    assert server.read("hooks/pre-receive") == "Theirs.\n"
    assert (server.path / "hooks/pre-receive.d/recursive-gate").exists() == has_hook_folder == (done.returncode == 0)


@pytest.mark.parametrize("manager", ["prek", "lefthook", "husky"])
def test_another_hook_manager_refuses_a_commit_that_only_deletes(landed, tool, tmp_path, monkeypatch, manager):
    monkeypatch.setenv("PATH", str(TOOLS / "node_modules/.bin"), prepend=":")
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))
    tool(manager)
    if manager == "prek":
        landed.cli("init", "--hooks", "pre-commit")
        landed.run("rm", "-r", ".git/hooks")
    (script,) = (block for block in blocks("docs/hooks.md", "Without `init`", "sh") if manager in block)
    assert landed.run("sh", "-ec", script).returncode == 0
    landed.git("add", "-A")
    landed.git("commit", "-m", "Add the hook")
    landed.git("rm", "-q", PLAN)
    done = landed.run("git", "commit", "-m", "Tidy")
    assert done.returncode and "locked-deleted" in done.stdout + done.stderr


def test_the_exclude_keeps_a_formatter_off_a_locked_document(landed, tmp_path):
    (hook,) = yaml.safe_load(blocks("docs/enforcing.md", "Living with formatters", "yaml")[0])
    hook |= {"name": "format", "entry": "sed -i.bak s/e/E/", "language": "system", "files": r"\.md$"}
    landed.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]}))
    landed.run("pre-commit", "run", "--all-files", PRE_COMMIT_HOME=str(tmp_path / "pre-commit"))
    assert landed.git("diff", "--name-only") == "README.md"
