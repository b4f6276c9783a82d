"""`addendum`: starts the next addendum about a locked document."""

from __future__ import annotations

import re
from typing import NamedTuple

from recursive_gate.author import addendum_names, restore
from recursive_gate.author.amendments import amend
from recursive_gate.author.disk import Plan, with_line_ends_of
from recursive_gate.documents import edits, header
from recursive_gate.documents.file_lists import read_listing
from recursive_gate.documents.text import to_text
from recursive_gate.errors import GateError, Refusal, Unreadable
from recursive_gate.files import REGULAR, File
from recursive_gate.model.coverage import Claim, Coverage
from recursive_gate.model.readings import read_entry
from recursive_gate.runs.layouts import Phase
from recursive_gate.runs.run import Member, Run
from recursive_gate.views.workspace import Workspace
from recursive_gate.wording import command, count, some

_MISREAD = re.compile(r'[`"\\:#]| [-=]')
_NEEDS_ESCAPE = re.compile(rb"[^A-Za-z0-9/._-]")
_LOCK_LINE = re.compile(
    r"(?im)^[-*> \t]*+(?:status\W++(?:draft|locked)"
    r"|lock[ _]?hash\W++(?:[0-9a-f]{64}|pending)|locked[ _]?at\W++[-+:.\dTZ]++)[`\"'* \t]*+\n"
)


class Contents(NamedTuple):
    message: str = ""
    from_edit: bool = False
    unlisted: bool = False
    retract: tuple[str, ...] = ()


def addendum(workspace: Workspace, plan: Plan, path: str, contents: Contents) -> str | None:
    """Returns the addendum's path; None if it needs no file of its own."""
    place = workspace.store.locator.locate(path)
    if place and place.form:
        _amend(workspace, plan, path, contents)
        return None
    if contents.unlisted and not contents.from_edit and (run := _run_awaiting(workspace, path)):
        return _slice(workspace, plan, run, contents)
    run, member = workspace.find(path)
    if member.phase is None and not (run.layout and member.locked):
        remedy = f"write the correction in a new document, and undo any edit with `{command('restore', path)}`"
        raise Refusal(f"{path} is no phase of a run, so it takes no addendum", remedy)
    if not member.locked:
        raise Refusal(f"{path} is still a draft", "edit it directly")
    target = member.phase or run.current
    assert target
    message = contents.message.strip()
    sections: dict[str, str] = {}
    listed: list[str] = []
    retracted = list(contents.retract)
    plan.said += [f"note: no list of {run.id} names `{entry}`" for entry in _unknown_entries(workspace, run, retracted)]
    if contents.from_edit:
        correction, gained, dropped = _take_edit(workspace, plan, run, member)
        sections["Correction"] = correction
        listed, retracted = listed + gained, retracted + dropped
    if contents.unlisted:
        listed += _unlisted(workspace, run)
    sections["Files Changed"] = _bullets(listed)
    sections["Files Not Changed"] = _bullets(retracted)
    if contents.from_edit and not message and not any(sections.values()):
        plan.said.append("the edit touched only the lock, so no addendum is needed")
        return None

    current, new = _place(plan, run, target, bool(listed or retracted))
    complete = bool(message) or any(sections.values())
    sections = {"Addendum Content": message or _default_message(member, contents), **sections}
    text = _compose(
        run, current, new, member.path, f"Corrects `{member.name}`, which stays as it was locked.", sections, complete
    )
    model = workspace.session.texts.data(member.version.blob) if member.document and member.document.readable else None
    # The addendum comes first: were the machine to stop between two writes, the edit would be in both.
    earlier, plan.writes = plan.writes, {}
    plan.write(new, with_line_ends_of(model, text))
    plan.writes.update(earlier)
    plan.said.append(f"wrote {new}" + (f", which lists {some(listed)}" if listed else ""))
    if run.profile and run.is_waiting_for(current):
        plan.said.append(f"before you lock {current.file}, name this addendum under its `Inputs`")
    others = len(set(workspace.change.code) - {path.lstrip("/") for path in listed})
    if others and not workspace.change.active_runs:
        plan.said.append(
            f"it puts {run.id} in play: list this branch's {count(others, 'other file')}, or send it alone"
        )
    return new


def _place(plan: Plan, run: Run, about: Phase, lists_files: bool) -> tuple[Phase, str]:
    phase, name = addendum_names.choose(run, about, lists_files)
    path = f"{run.folder}/addenda/{name}"
    if plan.read(path) is not None:
        raise GateError(f"{path} exists, but git ignores it", "check .gitignore")
    return phase, path


def _run_awaiting(workspace: Workspace, path: str) -> Run | None:
    """The run whose summary belongs at `path`, if that is not locked yet."""
    place = workspace.store.locator.locate(path)
    run = workspace.store.run(workspace.record, place.folder) if place else None
    summary = run.phase_for("summary") if run else None
    if run is None or summary is None or run.path_of(summary) != path:
        return None
    member = run.member_for("summary")
    return None if member and member.begun else run


def _slice(workspace: Workspace, plan: Plan, run: Run, contents: Contents) -> str:
    """Lists a part of the work that is to land before the summary is written."""
    summary, agreed = run.phase_for("summary"), run.member_for("plan")
    assert summary
    if agreed is None or not agreed.locked:
        raise Refusal(f"{run.id} has no locked plan, so none of its work can land yet", "lock the plan first")
    listed = _files_to_list(workspace, run)
    phase, new = _place(plan, run, summary, lists_files=True)
    sections = {
        "Addendum Content": contents.message.strip() or "This part of the plan lands ahead of the rest.",
        "Files Changed": _bullets(listed),
        "Files Not Changed": _bullets(list(contents.retract)),
    }
    text = _compose(run, phase, new, agreed.path, f"Lists work that lands before `{summary.file}`.", sections, True)
    plan.write(new, with_line_ends_of(workspace.session.texts.data(agreed.version.blob), text))
    plan.said.append(f"wrote {new}, which lists {some(listed)}")
    return new


def _amend(workspace: Workspace, plan: Plan, path: str, contents: Contents) -> None:
    run, member = workspace.find(path)
    listed = _files_to_list(workspace, run) if contents.unlisted else []
    amend(
        workspace,
        plan,
        run,
        member,
        message=contents.message.strip(),
        from_edit=contents.from_edit,
        listed=[_as_entry(file) for file in listed],
        retracted=[_as_entry(entry) for entry in contents.retract],
    )


def _unknown_entries(workspace: Workspace, run: Run, entries: list[str]) -> list[str]:
    texts, headings = workspace.session.texts, workspace.store.settings.headings
    known: set[str] = set()
    for member in run.lists if entries else ():
        for entry in texts.listing(member.version.blob, member in run.addenda, headings).entries:
            known.update(read_entry(entry.text, run.home, run.folder).paths)
    return [entry for entry in entries if known.isdisjoint(read_entry(entry, run.home, run.folder).paths)]


def _take_edit(workspace: Workspace, plan: Plan, run: Run, member: Member) -> tuple[str, list[str], list[str]]:
    """Restores the document. Returns the edit as Markdown, the files that it listed and the entries it dropped."""
    if member.seal is None:
        remedy = f"no commit holds a good lock of it, so lock it as it is with `{command('lock', member.path)}`"
        raise Refusal(f"{member.path} has no sealed text to go back to", remedy)
    if member.altered and restore.is_waived(workspace, run, member):
        cause = f"a waiver approves this text of {member.path}, and an addendum would repeat what it removed"
        raise Refusal(cause, "land the waiver; or delete it, and run this again")
    data = plan.read(member.path) if member.altered else restore.staged_edit(workspace, member)
    if not data:
        state = "is empty or gone" if member.altered or data is not None else "holds its sealed text"
        raise Refusal(f"{member.path} {state}, so there is no edit to keep", f"see `{command('restore', member.path)}`")
    sealed = workspace.session.texts.text(File(REGULAR, restore.approved_text(workspace, run, member)[0]))
    try:
        edited = to_text(data)
        old, new = (_firm_entries(text) if run.may_list(member) else [] for text in (sealed, edited))
    except Unreadable as error:
        raise Refusal(
            f"{member.path} cannot be read: {error.cause}", f"run `{command('restore', member.path)}`"
        ) from None
    restore.put_back(workspace, plan, run, member)
    sealed, edited = _LOCK_LINE.sub("", sealed), _LOCK_LINE.sub("", edited)
    if sealed == edited:
        return "", [], []
    correction = f"Read `{member.name}` with these lines changed:\n\n{_fenced_diff(sealed, edited)}"
    # An old edit may name files that have since gone, so only those of this change are listed again.
    unlisted = workspace.holding(plan.contents).unlisted() if new else []
    claims = (Claim(run, member, entry) for entry in workspace.change.head.listing(member).entries)
    covered = Coverage(claims, workspace.change.deltas, workspace.snapshot).claims
    gained = _from_the_top([path for path in unlisted if path in covered], run)
    is_this_changes = any(other.path == member.path for _, other in workspace.change.added_documents)
    return correction, gained, [entry for entry in old if entry not in new and is_this_changes]


def _fenced_diff(old: str, new: str) -> str:
    diff = "\n".join(line.rstrip() for line in edits.unified(old, new))
    longest_ticks = max(map(len, re.findall("`+", diff)), default=0)
    fence = "`" * max(3, longest_ticks + 1)
    return f"{fence}diff\n{diff}\n{fence}"


def _firm_entries(text: str) -> list[str]:
    return [entry.text for entry in read_listing(header.parse(text)).entries if entry.firm]


def _unlisted(workspace: Workspace, run: Run) -> list[str]:
    if not run.has_locked("summary"):
        raise Refusal(f"{run.id} has no locked implementation summary yet", "list the files in the summary itself")
    return _files_to_list(workspace, run)


def _files_to_list(workspace: Workspace, run: Run) -> list[str]:
    files = _from_the_top(workspace.unlisted(), run)
    # While a commit is being prepared, scratch files beside it are no part of the work.
    staged = workspace.as_staged()
    if staged and (in_the_commit := set(_from_the_top(staged.unlisted(), run)).intersection(files)):
        files = sorted(in_the_commit)
    files = files or _from_the_top(workspace.unlisted_earlier(run), run)
    if not files:
        raise Refusal(f"no file is unlisted against {workspace.range.fork.label}", "for another base, pass --base")
    return files


def _from_the_top(files: list[str], run: Run) -> list[str]:
    """So that a package's file of the same name is not meant."""
    return [f"/{file}" if run.home else file for file in files]


def _bullets(paths: list[str]) -> str:
    return "\n".join(f"- `{_as_entry(path)}`" for path in dict.fromkeys(paths))


def _as_entry(path: str) -> str:
    """A name that Markdown or the list syntax would misread is written as git quotes it."""
    if path.isprintable() and path == path.strip() and not _MISREAD.search(path):
        return path
    raw = path.encode("utf-8", "surrogateescape")
    escaped = _NEEDS_ESCAPE.sub(lambda byte: b"\\%03o" % byte[0][0], raw)
    return f'"{escaped.decode()}"'


def _default_message(member: Member, contents: Contents) -> str:
    if contents.from_edit:
        return f"`{member.name}` was edited after it was locked. The edit is recorded here instead."
    if contents.unlisted or contents.retract:
        return f"This corrects the file list of `{member.name}`."
    return "<!-- What is wrong or missing, why, and what later phases should do about it. -->"


def _compose(
    run: Run, current: Phase, path: str, source: str, scope: str, sections: dict[str, str], complete: bool
) -> str:
    inputs = [source]
    if current.file in run.phases and run.path_of(current) != source:
        inputs.append(run.path_of(current))
    verdict = "PASS" if complete else "FAIL"
    sections = {
        "TODO": f"- [{'x' if complete else ' '}] Record the correction",
        **sections,
        "Coverage Gate": f"Coverage: {verdict}",
        "Approval Gate": f"Approval: {verdict}",
    }
    return (
        f"Run: `/{run.folder}/`\nPhase: `{current.stem}`\nStatus: `DRAFT`\n"
        + (f"Workflow version: `{run.profile}`\n" if run.profile else "")
        + "Inputs:\n"
        + "".join(f"- `/{name}`\n" for name in inputs)
        + f"Outputs:\n- `/{path}`\nScope note: {scope}\n"
        + "".join(f"\n## {title}\n\n{body}\n" for title, body in sections.items() if body)
    )
