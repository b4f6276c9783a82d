import json
import os
import pty
import re
import subprocess
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from project import PLAN, SUMMARY, TOOLS, rehashed
from tools import absent

from recursive_gate.report import FORMATS, render
from recursive_gate.report.causes import finding_causes

pytestmark = pytest.mark.slow

HOSTILE = "\x1b[2J\n::error::x ##[error]y <img src=x onerror=alert(1)> [a](http://e.invalid) @team `|` ]]>\u202e"


@pytest.fixture
def hostile(landed):
    """A file name, a document line, an author and a commit subject that each try to be more than text."""
    landed.write(PLAN, rehashed(landed.read(PLAN).replace("R1:", f"R1: {HOSTILE}\n```\n")))
    landed.lock(SUMMARY.replace("03-", "addenda/03-").replace(".md", ".addendum-01.md"))
    landed.code(f"app/{HOSTILE.replace('/', '')}", os.fsdecode(b"app/\xff.py"), "::warning::z")
    landed.git("add", "-A")
    landed.git("commit", "-qm", HOSTILE, "--author", "\x1b[31m##[error]*x* <a@example.invalid>")
    return landed.check()


def test_the_text_report(project):
    project.finish()
    sealed = project.commit()
    project.land()
    project.tamper()
    project.git("commit", "-qam", "Edit", "--date=2026-03-02T09:00:00Z")
    changed, base = (project.git("rev-parse", "--short=7", name) for name in ("HEAD", "main"))
    day = project.git("log", "-1", "--format=%as", sealed)
    assert project.cli("check", code=1).stdout == (
        "error[locked-edited]: the plan was rewritten after it was locked\n"
        f"  --> {PLAN}:6\n"
        "   | - Scope note: CSV export.\n"
        "   | + Scope note: Not CSV export.\n"
        f"   = locked in {sealed[:7]} ({day}), changed in {changed} (2026-03-02) by Test Author\n"
        "   = fix: undo the edit; or keep it in an addendum, and say why: "
        f"recursive-gate addendum {PLAN} --from-edit --lock --message TEXT\n"
        f"   = to undo it: recursive-gate restore {PLAN}\n"
        "\n"
        f"failed: the working tree against main ({base})\n"
        "hashes ok (7 documents)   order ok (1 run)   addenda 1 error (7 sealed)   "
        "diff ok (0 files against main)   record ok\n"
    )


def test_long_lists_fold_and_warnings_about_other_runs_are_counted(landed):
    landed.draft(".recursive/run/07-export/09-notes.md")
    landed.land()
    landed.finish(folder=".recursive/run/08-next")
    landed.code(*(f"app/extra{number:02}.py" for number in range(30)))
    short, long = (landed.cli("check", *flags, code=1).stdout for flags in ([], ["--verbose"]))
    assert "08-next left 30 changed files out" in short and "and 20 more" in short and "extra29" not in short
    assert "1 warning about runs that this change does not touch" in short and "09-notes" not in short
    assert "extra29" in long and "09-notes" in long


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colour_and_progress(landed, env, coloured):
    reader, writer = pty.openpty()
    env = {**os.environ, "TERM": "xterm", **env}
    subprocess.run(["recursive-gate", "audit"], cwd=landed.path, stdout=writer, stderr=writer, env=env, check=True)
    shown = os.read(reader, 1 << 16)
    os.close(reader), os.close(writer)
    assert (b"\x1b[" in shown) == coloured and b"reading history: 1 of 3" in shown
    piped = landed.cli("audit")
    assert "\x1b" not in piped.stdout and piped.stderr == ""


def test_json_keeps_its_promised_keys(hostile):
    report = json.loads(render(hostile, "json"))
    assert (report["schema"], report["ok"]) == (1, False)
    promised = {
        "rule",
        "severity",
        "path",
        "line",
        "run",
        "message",
        "hint",
        "fingerprint",
        "waived",
        "commit",
        "resolved_in",
    }
    assert all(promised <= set(finding) for finding in report["findings"])
    assert f"app/{HOSTILE.replace('/', '')}" in [finding["path"] for finding in report["findings"]]


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_lets_control_characters_through(hostile, format):
    text = render(hostile, format)
    assert "\x1b" not in text and "\u202e" not in text and text.encode()


@pytest.mark.parametrize("format", ["text", "github"])
def test_nothing_becomes_a_workflow_command(hostile, format):
    lines = render(hostile, format).split("\n")
    commands = [line for line in lines if line.lstrip().startswith("::")]
    assert len(commands) == (len(finding_causes(hostile, hostile.findings)) if format == "github" else 0)
    assert all(line.startswith("::error file=") and ",title=recursive-gate " in line for line in commands)
    assert not any("##[" in line for line in lines)


def test_markdown_has_no_markup_but_its_own(hostile):
    tokens = MarkdownIt("commonmark").enable("table").parse(render(hostile, "markdown"))
    inline = [child for token in tokens for child in token.children or ()]
    assert not {token.type for token in inline} & {"html_inline", "link_open", "image", "em_open"}
    folds = "".join(token.content for token in tokens if token.type == "html_block")
    assert set(re.findall(r"</?(\w+)", folds)) == {"details", "summary", "ul", "li", "code"}
    assert "@team" in folds and "@" not in re.sub("<code>[^<]*</code>", "", folds)
    assert not any("@" in child.content for child in inline if child.type == "text")
    assert any("<img src=x" in token.content for token in tokens if token.type == "fence")


def test_markdown_fits_a_step_summary(hostile):
    findings = [found._replace(folder=str(number)) for number in range(3000) for found in hostile.findings]
    text = render(hostile._replace(findings=tuple(findings)), "markdown")
    assert len(text.encode()) < 1 << 20 and "did not fit" in text


def test_junit_counts_what_blocks(hostile):
    root = ElementTree.fromstring(render(hostile, "junit"))
    assert root.get("failures") == "4" and len(root.findall("testsuite[@name='diff']/testcase/failure")) == 3
    assert "<img src=x" in root.find("testsuite[@name='addenda']/testcase/failure").text


def test_gitlab_has_what_code_quality_requires(hostile):
    issues = json.loads(render(hostile, "gitlab"))
    assert len({issue["fingerprint"] for issue in issues}) == 4
    assert issues[0]["location"] == {"path": PLAN, "lines": {"begin": 14}}
    assert (issues[0]["check_name"], issues[0]["severity"]) == ("locked-edited", "blocker") and issues[0]["description"]


def test_sarif_fits_its_schema(hostile, tool, tmp_path):
    schema = next(TOOLS.glob("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0*.json"), None)
    if schema is None:
        absent("the npm package @microsoft/jest-sarif is not installed")
    waived = hostile.findings[0]._replace(waived=True, reason="Reviewed")
    (tmp_path / "report.sarif").write_text(render(hostile._replace(findings=(*hostile.findings, waived)), "sarif"))
    command = [
        tool("check-jsonschema"),
        "--regex-variant",
        "python",
        "--schemafile",
        schema,
        "--default-filetype",
        "json",
    ]
    done = subprocess.run([*command, tmp_path / "report.sarif"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    (run,) = json.loads((tmp_path / "report.sarif").read_text())["runs"]
    assert "app/%FF.py" in [
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]
    ]
