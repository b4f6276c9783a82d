"""Streams, locales and output files."""

import os
import resource
import subprocess
import sys

import pytest
from project import FOLDER, PLAN

pytestmark = pytest.mark.slow

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_a_closed_stream_keeps_the_verdict(landed, closed):
    assert landed.run("sh", "-c", f"recursive-gate audit {closed}").returncode == 0
    landed.tamper()
    done = landed.run("sh", "-c", f"recursive-gate check {closed}")
    assert (done.returncode, done.stderr) == (1, "")


def test_a_name_that_the_locale_cannot_spell(project):
    folder = ".recursive/run/07-café"
    plan = PLAN.replace(FOLDER, folder)
    project.finish(folder=folder)
    project.land()
    project.tamper(plan)
    assert plan in project.cli("check", code=1, **ASCII).stdout
    program = "import recursive_gate; print(recursive_gate.check('.').errors[0].rule)"
    assert project.run(sys.executable, "-c", program, **ASCII).stdout == "locked-edited\n"
    project.cli("restore", plan, **ASCII)
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize(("options", "kept"), [([], True), (["--no-cache"], False)])
def test_the_cache_is_on_unless_it_is_turned_off(landed, options, kept):
    landed.cli("check", *options)
    assert (landed.path / ".git/recursive-gate/cache").exists() is kept


def test_a_failed_output_leaves_the_old_file(landed):
    landed.write("out/report.json", "The last report.\n")
    done = subprocess.run(
        ["recursive-gate", "audit", "--no-cache", "--format", "json", "--output", "out/report.json"],
        cwd=landed.path,
        capture_output=True,
        text=True,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},  # The limit would cut those files short too.
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
    )
    assert done.returncode == 2 and "out/report.json: File too large" in done.stderr
    assert [file.read_text() for file in (landed.path / "out").iterdir()] == ["The last report.\n"]


def test_output_follows_a_link_and_reaches_a_device(landed):
    (landed.path / "latest").symlink_to("report.txt")
    landed.cli("audit", "--output", "latest")
    assert landed.read("report.txt") == landed.cli("audit", "--output", "/dev/stdout").stdout != ""
