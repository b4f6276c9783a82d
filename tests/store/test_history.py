"""However a record is reached, it is the one that diffing every commit gives."""

import random

import pytest
from project import FOLDER, MOVED, PHASES, as_locked, draft_text

from recursive_gate.runs.settings import Settings
from recursive_gate.store import history
from recursive_gate.store.session import with_session

pytestmark = pytest.mark.slow

DOCUMENTS = [path.replace(FOLDER, folder) for folder in (FOLDER, MOVED, f"web/{FOLDER}") for path in PHASES[2:5]]
SCOPE = frozenset([".recursive/run", "web/.recursive/run"])
COMMITS, FIRST_DOCUMENT = 60, 20


def some_edit(rng):
    path = rng.choice(DOCUMENTS)
    if rng.random() < 0.3:
        return f"D {path}\n"
    text = draft_text(path, f"Version {rng.randrange(2)}\n")
    text = as_locked(text) if rng.random() < 0.8 else text
    return f"M 100644 inline {path}\ndata {len(text.encode())}\n{text}\n"


def tangled_history(project, rng):
    """With several roots, octopus merges, merges that write or drop documents, and dates in no order."""
    stream = ""
    for number in range(1, COMMITS + 1):
        earlier = range(max(number - rng.choice([3, 30]), 1), number)
        parents = rng.sample(earlier, min(len(earlier), rng.choices([0, 1, 2, 3], [1, 20, 12, 1])[0]))
        date = 1_700_000_000 + number + rng.choice([0, 0, 0, -50, 50])
        stream += f"commit refs/heads/c{number}\nmark :{number}\ncommitter A <a@example.invalid> {date} +0000\n"
        stream += f"data 3\n{number:03}\n"
        stream += "".join(f"{'merge' if place else 'from'} :{parent}\n" for place, parent in enumerate(parents))
        if number >= FIRST_DOCUMENT and rng.random() < 0.4:
            stream += some_edit(rng)
    assert project.run("git", "fast-import", "--quiet", stdin=stream).returncode == 0
    return project.git("rev-parse", *(f"c{number}" for number in range(1, COMMITS + 1))).split()


def records(project, commits, settings, scope, cache=False):
    def work(session):
        found = {commit: session.store(settings).for_scope(scope).history.at(commit) for commit in commits}
        return {
            commit: ({path: slot.folder for path, slot in record.lazy_folders()}, record.lost, record.provisional)
            for commit, record in found.items()
        }

    return with_session(project.path, work, cache=cache)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("warm_walk_limit", [0, 10_000])
def test_a_search_gives_the_records_of_a_full_walk(project, monkeypatch, seed, warm_walk_limit):
    rng = random.Random(seed)
    commits = tangled_history(project, rng)
    settings = Settings(seal_at_merge=bool(seed % 2))
    expected = records(project, commits, settings, None)
    assert any(folders for folders, _, _ in expected.values())

    monkeypatch.setattr(history, "_COLD_WALK_LIMIT", 0)
    monkeypatch.setattr(history, "_WARM_WALK_LIMIT", warm_walk_limit)
    monkeypatch.setattr(history, "_RECENT_COMMITS_CACHED", 2)
    assert records(project, commits[::-1], settings, SCOPE) == expected
    rng.shuffle(commits)
    for start in range(0, COMMITS, 10):
        some = commits[start : start + 10]
        assert records(project, some, settings, SCOPE, cache=True) == {commit: expected[commit] for commit in some}


def test_one_scope_does_not_answer_for_another(project):
    commits = tangled_history(project, random.Random(1))
    narrow = frozenset([".recursive/run"])
    expected = {scope: records(project, commits, Settings(), scope) for scope in (narrow, SCOPE)}
    assert expected[narrow] != expected[SCOPE]
    for scope in (narrow, SCOPE, narrow):
        assert records(project, commits, Settings(), scope, cache=True) == expected[scope]
