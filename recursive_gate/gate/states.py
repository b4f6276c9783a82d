"""What the rules about one run find: where a range ends, and on its way."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.changes.ranges import LoadedRange
from recursive_gate.rules.catalog import RULES
from recursive_gate.rules.finding import WARNING, Finding
from recursive_gate.runs.record import Record
from recursive_gate.store.runs import RunStore


def state_findings(store: RunStore, loaded: LoadedRange, record: Record) -> list[Finding]:
    """`record` is the one at the end of the range."""
    commit_range = loaded.range
    findings = _at_the_end(store, loaded, record)
    if commit_range.is_audit:
        on_the_way = {found.fingerprint: found for found in _on_the_way(store, loaded)}
        still_open = {found.fingerprint for found in findings}
        findings = [found for found in findings if not found.inherited and found.fingerprint not in on_the_way]
        for fingerprint, found in on_the_way.items():
            findings += [found._replace(resolved_in=None)] if fingerprint in still_open else _as_past(found)
    if commit_range.steps and store.settings.seal_at_merge:
        return list(_without_seals_of_branches(store, loaded, findings))
    return findings


def _without_seals_of_branches(store: RunStore, loaded: LoadedRange, findings: list[Finding]) -> Iterator[Finding]:
    """A lock that was committed on a branch had not sealed yet. Its hash has to be true when it lands."""
    on_branches = {commit.id for commit in loaded.commits} - loaded.mainline
    for found in findings:
        if found.sealed_in not in on_branches:
            yield found
        elif found.hint_if_unsealed and (not found.resolved_in or _has_landed(store, loaded, found)):
            yield found._replace(sealed_in=None, blobs=(), hint=found.hint_if_unsealed, note="")


def _has_landed(store: RunStore, loaded: LoadedRange, found: Finding) -> bool:
    states = (store.findings_in(store.history.at(commit), found.folder or "") for commit in loaded.mainline)
    return any(other.fingerprint == found.fingerprint for state in states for other in state)


def _at_the_end(store: RunStore, loaded: LoadedRange, record: Record) -> list[Finding]:
    fork = loaded.range.fork
    base = store.history.at(fork.tip if loaded.range.is_forced else fork.base)
    findings = store.summarize(record).findings
    folders = {found.folder for found in findings if found.folder is not None}
    held_at_base = {found.fingerprint for folder in folders for found in store.findings_in(base, folder)}
    kept = []
    for found in findings:
        if found.fingerprint not in held_at_base:
            kept.append(found)
        elif not RULES[found.rule].report_once:
            kept.append(found._replace(inherited=True))
    return kept


def _as_past(found: Finding) -> list[Finding]:
    rule = RULES[found.rule]
    if found.resolved_in and rule.transient:
        return []
    if found.resolved_in and (rule.warns_once_fixed or found.forgiven):
        return [found._replace(severity=WARNING)]
    return [found]


def _on_the_way(store: RunStore, loaded: LoadedRange) -> Iterator[Finding]:
    """Each finding with the commit in which it first holds, and the last one in which it ends."""
    history = store.history
    history.load_all(loaded.commits, loaded.progress)
    found: dict[str, Finding] = {}
    ended: dict[str, str] = {}
    # By folder: findings about a sealed text that was then changed in another way. Only its return ends them.
    superseded: dict[str, dict[str, Finding]] = {}
    for done, commit in enumerate(loaded.commits):
        if loaded.progress:
            loaded.progress("judging commits", done, len(loaded.commits))
        record = history.at(commit.id)
        parents = [history.at(parent) for parent in commit.parents] or [Record()]
        for folder in {folder for parent in parents if parent is not record for folder in record.differing(parent)}:
            before = {old.fingerprint: old for parent in parents for old in store.findings_in(parent, folder)}
            now = {new.fingerprint: new for new in store.findings_in(record, folder)}
            for fingerprint in now.keys() - before.keys():
                found.setdefault(fingerprint, _own_edit(now[fingerprint], before)._replace(commit=commit.id))
                ended.pop(fingerprint, None)
            still_broken = {new.path for new in now.values() if _is_broken_seal(new)}
            for fingerprint, old in (superseded.pop(folder, {}) | before).items():
                if fingerprint in now:
                    continue
                if _is_broken_seal(old) and old.path in still_broken:
                    superseded.setdefault(folder, {})[fingerprint] = old
                else:
                    ended.setdefault(fingerprint, commit.id)
    return (new._replace(resolved_in=ended.get(fingerprint)) for fingerprint, new in found.items())


def _is_broken_seal(found: Finding) -> bool:
    return RULES[found.rule].guards_seal and found.sealed_in is not None


def _own_edit(new: Finding, before: dict[str, Finding]) -> Finding:
    """A second rewrite is shown against the first, so that each author answers for their own."""
    previous = next((old for old in before.values() if old.path == new.path and old.blobs), None)
    return new._replace(blobs=(previous.blobs[1], new.blobs[1])) if previous and new.blobs else new
