import os
import random
import sqlite3
import subprocess
from contextlib import closing

import pytest
from project import PLAN, SUMMARY, errors, git_processes

pytestmark = pytest.mark.slow

EXPECTED = [("locked-edited", PLAN)]


@pytest.fixture
def warm(landed):
    landed.tamper()
    landed.commit()
    assert errors(landed.check()) == EXPECTED
    return landed


def cache_file(project):
    (file,) = (project.path / ".git/recursive-gate/cache").glob("*.sqlite")
    return file


def test_a_warm_check_is_the_cold_one(warm):
    assert warm.check() == warm.check(cache=False) and warm.audit() == warm.audit(cache=False)


def test_a_new_commit_needs_no_walk(warm):
    warm.land()
    warm.check()
    warm.git("switch", "-q", "main")
    warm.commit()
    assert not any(line.startswith("rev-list") for line in git_processes(warm, "check", "--staged"))
    assert any(line.startswith("rev-list") for line in git_processes(warm, "check", "--staged", "--no-cache"))


def test_damage_anywhere_in_the_file_changes_no_verdict(warm):
    whole, expected, rng = cache_file(warm).read_bytes(), warm.check(cache=False), random.Random(7)
    file = cache_file(warm)
    used = [place for place, byte in enumerate(whole) if byte]
    for attempt in range(25):
        damaged = bytearray(whole)
        for place in rng.sample(used, 1 + attempt):
            damaged[place] ^= 1 << rng.randrange(8)
        file.write_bytes(damaged[: rng.randrange(len(whole))] if attempt % 5 == 0 else damaged)
        assert warm.check() == expected


def test_lost_entries_change_no_verdict(warm):
    with closing(sqlite3.connect(cache_file(warm))) as database, database:
        database.execute("DELETE FROM entries WHERE key NOT LIKE 'record %'")
    assert errors(warm.check()) == EXPECTED


def test_a_kill_in_mid_write_changes_no_verdict(warm):
    half_write = (
        "import os, sqlite3, sys; database = sqlite3.connect(sys.argv[1]); database.execute('PRAGMA cache_size = 1');"
        "database.execute('UPDATE entries SET value = zeroblob(9999)'); os.kill(os.getpid(), 9)"
    )
    assert warm.run("python", "-c", half_write, cache_file(warm)).returncode == -9
    assert errors(warm.check()) == EXPECTED


def test_several_hooks_at_once(warm):
    cache_file(warm).unlink()
    command = ["recursive-gate", "check", "--staged"]
    hooks = [
        subprocess.Popen(command, cwd=warm.path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) for _ in range(4)
    ]
    assert len({hook.communicate()[0] for hook in hooks}) == 1 and {hook.returncode for hook in hooks} == {1}


@pytest.mark.parametrize("has_cache", [True, False])
def test_a_read_only_git_directory(warm, has_cache):
    if not has_cache:
        warm.run("rm", "-r", ".git/recursive-gate")
    warm.commit()
    warm.run("chmod", "-R", "a-w", ".git")
    # Without this, root writes anyway.
    as_a_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    writes, checked = (warm.run(*as_a_user, *command) for command in (["touch", ".git/x"], ["recursive-gate", "check"]))
    warm.run("chmod", "-R", "u+w", ".git")
    assert writes.returncode and (checked.returncode, checked.stderr) == (1, "")


def test_a_rewritten_history(warm):
    warm.git("reset", "-q", "--hard", "main")
    warm.tamper(SUMMARY)
    warm.commit()
    warm.git("reflog", "expire", "--expire=now", "--all")
    warm.git("gc", "-q", "--prune=now")
    assert errors(warm.check()) == [("locked-edited", SUMMARY)]


def test_a_deepened_shallow_clone(warm):
    warm.land()
    clone = warm.clone("shallow", "--depth=1", "--branch=main")
    assert clone.check().ok
    clone.git("fetch", "-q", "--unshallow")
    assert errors(clone.check()) == EXPECTED
