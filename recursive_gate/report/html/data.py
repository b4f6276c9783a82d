"""A report as the JSON that the page reads. `scripts/report.js` is the other end."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from recursive_gate import __version__
from recursive_gate.commands.timelines import Story
from recursive_gate.gate.evidence import DIFF_LINES, LINE_LENGTH
from recursive_gate.gate.report import Report
from recursive_gate.report import summary
from recursive_gate.report.html.highlights import GRAVITY, highlights, level_of
from recursive_gate.report.html.stages import STAGES, mark_of, stage_of
from recursive_gate.report.terminal import clean
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import Finding

Fields = dict[str, Any]

_COMMIT_PAGES = {"github.com": "/commit/", "gitlab.com": "/-/commit/"}
# A formatter can rewrite every document of every run. The page holds this many characters of their diffs.
DIFF_BUDGET = 3_000_000


def page_data(report: Report) -> Fields:
    """Commits and runs are named by their place in their table."""
    commits = {commit: place for place, commit in enumerate(report.commits)}
    ids = {found.folder: found.run for found in report.findings if found.folder and found.run}
    ids = dict(sorted((ids | {story.folder: story.id for story in report.stories}).items()))
    data = {
        "version": __version__,
        "kind": report.kind,
        "ok": report.ok,
        "strict": report.strict,
        "project": report.project,
        "subject": summary.subject(report),
        "head": commits.get(report.compared.head_commit or ""),
        "commitAddress": commit_address(report.remote),
        "checks": [outcome._asdict() for outcome in summary.outcomes(report)],
        "notes": summary.advice(report),
        "rules": [
            {
                "id": rule.id,
                "group": rule.group,
                "default": str(rule.default),
                "summary": rule.summary,
                "gravity": GRAVITY[rule.id],
                "checked": rule.id in report.rules,
            }
            for rule in RULES.values()
        ],
        "stages": STAGES,
        "highlights": [highlight._asdict() for highlight in highlights(report)],
        "commits": _table({"id": commit, **signature._asdict()} for commit, signature in report.commits.items()),
        "runs": list(_runs(report, ids, commits)),
        "findings": _table(_findings(report, {folder: place for place, folder in enumerate(ids)}, commits)),
    }
    return {key: _visible(value) for key, value in data.items()}


def commit_address(remote: str) -> str:
    """What goes before a commit's id to link to it; empty for any other host."""
    address = urlsplit(remote)
    page = _COMMIT_PAGES.get(address.netloc.lower()) if address.scheme == "https" else None
    return remote + page if page else ""


def _findings(report: Report, runs: Mapping[str, int], commits: Mapping[str, int]) -> Iterator[Fields]:
    room = DIFF_BUDGET
    for found in report.findings:
        size = sum(map(len, found.diff))
        fits = size <= room
        room -= size if fits else 0
        is_cut = not fits or len(found.diff) >= DIFF_LINES or any(len(line) >= LINE_LENGTH for line in found.diff)
        yield {
            "id": found.fingerprint,
            "rule": found.rule,
            "level": level_of(report, found),
            "path": found.path,
            "line": found.line,
            "message": found.message,
            "hint": found.hint,
            "note": found.note,
            "reason": found.reason,
            "files": [file for file in found.files if found.files != (found.path,)],
            "run": runs.get(found.folder or ""),
            "commit": commits.get(found.commit or ""),
            "sealedIn": commits.get(found.sealed_in or ""),
            "resolvedIn": commits.get(found.resolved_in or ""),
            "diff": found.diff if fits else (),
            "isCut": is_cut,
            # A check's changed text may not be in git yet.
            "blobs": found.blobs if is_cut and report.kind == "audit" else (),
        }


def _runs(report: Report, ids: Mapping[str, str], commits: Mapping[str, int]) -> Iterator[Fields]:
    stories = {story.folder: story for story in report.stories}
    findings: dict[str | None, list[Finding]] = {}
    for found in report.findings:
        findings.setdefault(found.folder, []).append(found)
    uses = Counter(ids.values())
    for folder, run in ids.items():
        yield {
            "name": run if uses[run] == 1 else folder,
            "folder": folder,
            "mark": mark_of(findings.get(folder, ()), report.strict),
            "story": _story(stories[folder], commits) if folder in stories else None,
        }


def _story(story: Story, commits: Mapping[str, int]) -> Fields:
    return {
        "stage": stage_of(story),
        "layout": story.layout,
        "phase": story.phase,
        "next": story.next,
        "papers": _table({"name": paper.name, "kind": paper.kind, "state": paper.state} for paper in story.members),
        "events": _table({**event._asdict(), "commit": commits[event.commit]} for event in story.events),
        "files": _table(row._asdict() for row in story.files),
        "deliveries": _table({"commit": commits[part.commit], "files": len(part.files)} for part in story.deliveries),
    }


def _table(records: Iterable[Fields]) -> list[list[Any]]:
    """The field names once, then a row of values for each record."""
    rows: list[list[Any]] = []
    for record in records:
        if not rows:
            rows.append(list(record))
        rows.append(list(record.values()))
    return rows


def _visible(value: Any) -> Any:
    """Spells out the characters that could hide text or reverse it."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, dict):
        return {key: _visible(inner) for key, inner in value.items()}
    return [_visible(inner) for inner in value] if isinstance(value, list | tuple) else value
