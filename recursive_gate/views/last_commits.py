"""Finds the commit behind each finding about code, in a range that is judged as one change."""

from __future__ import annotations

from recursive_gate.gate.judge import Judgement
from recursive_gate.repo import graph


def add_last_commits(judgement: Judgement) -> Judgement:
    """Return the judgement with `Report.last_commits` filled in, and with their authors."""
    report = judgement.report
    findings = []
    for finding in report.findings:
        if finding.group == "diff" and not finding.commit and not finding.inherited:
            findings.append(finding)
    if not findings:
        return judgement

    loaded = judgement.loaded
    repo = loaded.session.repo
    commit_changes = graph.non_merge_changes(repo, loaded.commits)
    last_index = {}
    for index, (_, deltas) in enumerate(commit_changes):
        for delta in deltas:
            last_index[delta.path] = index

    last_commits = {}
    for finding in findings:
        paths = (finding.path, *finding.files)
        if any(path in loaded.range.head.uncommitted for path in paths):
            continue
        indexes = [last_index[path] for path in paths if path in last_index]
        if indexes:
            commit, _ = commit_changes[max(indexes)]
            last_commits[finding.fingerprint] = commit

    authors = repo.objects.authors(sorted(set(last_commits.values())))
    report = report._replace(last_commits=last_commits, commits={**report.commits, **authors})
    return judgement._replace(report=report)
