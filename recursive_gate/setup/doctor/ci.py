"""Checks that a CI job runs the gate. Hooks can be skipped, so only a job can block a merge."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import yaml

from recursive_gate.setup import ci_jobs, texts
from recursive_gate.setup.doctor.result import Check, Status
from recursive_gate.setup.editor import Editor

# The events on which a workflow can stop a change. With `workflow_call`, its caller decides.
_CHANGE_EVENTS = {"pull_request", "pull_request_target", "merge_group", "push", "workflow_call"}


def check_ci(editor: Editor) -> Iterator[Check]:
    """Check the CI files in the working tree. A forge's settings cannot be seen from here."""
    is_on_gitlab = "gitlab" in editor.repo.web_address().removeprefix("https://").partition("/")[0]

    problems = []
    for path in ci_jobs.files_that_run_gate(editor):
        if is_on_gitlab and path.startswith(".github/"):
            continue
        problem = _find_problem(path, editor.read(path))
        if problem is None:
            message = f"{path} runs the gate; it blocks a merge only if it is a required check"
            yield Check("ci", Status.OK, message)
            return
        problems.append(problem)
    if problems:
        yield from problems
        return

    fix = "run: recursive-gate init"
    has_workflows = editor.plan.exists(ci_jobs.WORKFLOWS_FOLDER)
    if is_on_gitlab or (editor.plan.exists(ci_jobs.GITLAB_FILE) and not has_workflows):
        fix = f"add the GitLab job from the manual's docs/ci.md to {ci_jobs.GITLAB_FILE}"
    elif editor.plan.exists(ci_jobs.WORKFLOW_FILE):
        fix = f"remove {ci_jobs.WORKFLOW_FILE}, and run: recursive-gate init"
    yield Check("ci", Status.PROBLEM, "no CI job runs the gate", fix)


def _find_problem(path: str, text: str) -> Check | None:
    """Return why a file that names the gate would not fail a bad change, or None."""

    def problem(cause: str, fix: str) -> Check:
        return Check("ci", Status.PROBLEM, f"{path} {cause}", fix)

    if texts.UNKNOWN_ACTION in text:
        fix = f"in {path}, replace OWNER with the GitHub account that hosts recursive-gate"
        return problem("does not say where the Action is", fix)
    if not path.endswith((".yml", ".yaml")):
        return None

    try:
        # This loader keeps `on` a string, and accepts GitLab's tags such as `!reference`.
        settings = yaml.load(text, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return problem("is not valid YAML", f"correct {path}")
    if not isinstance(settings, dict):
        return None

    if "/workflows/" in path and _CHANGE_EVENTS.isdisjoint(_events(settings)):
        return problem(
            "runs the gate on no pull request or push", f"add `pull_request` to `on` in {path}"
        )
    for job in _gate_jobs_and_steps(settings):
        for key in ("continue-on-error", "allow_failure"):
            if job.get(key) == "true":
                return problem(
                    "passes when the gate fails", f"remove `{key}` from the gate's job in {path}"
                )
    return None


def _events(workflow: dict[str, Any]) -> list[str]:
    events = workflow.get("on", [])
    if isinstance(events, str):
        return [events]
    return [event for event in events if isinstance(event, str)]


def _gate_jobs_and_steps(settings: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield each job that runs the gate, and then those of its steps that do."""
    jobs = settings.get("jobs", settings)  # GitLab has its jobs at the top.
    if not isinstance(jobs, dict):
        return
    for job in jobs.values():
        if _runs_gate(job):
            yield job
            yield from filter(_runs_gate, job.get("steps", []))


def _runs_gate(job_or_step: Any) -> bool:
    return isinstance(job_or_step, dict) and ci_jobs.calls_gate(yaml.dump(job_or_step))
