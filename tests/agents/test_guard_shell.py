from project import FOLDER, MOVED, PLAN, SUMMARY_ADDENDUM, Project

from recursive_gate.agents.guard.decision import find_objections
from recursive_gate.agents.guard.scripts import script_effects

NAME = "02-to-be-plan.md"
MESSAGE = f"""git commit -m "$(cat <<'EOF'\nSay why "git commit --no-verify" won't do\n\nrm {PLAN}\nEOF\n)\""""

SKIPS = [
    "git add -A && git commit --no-verify -m Work",
    "git commit -anm Work",
    "git -C app commit -m Work -n",
    "git commit --no-veri -m Work",
    "git push --no-verify",
    "git -c core.hooksPath=/dev/null commit -m Work",
    "git config core.hooksPath /dev/null",
    "HUSKY=0 git commit -m Work",
    "export LEFTHOOK=0; git commit -m Work",
    "env SKIP=ruff,recursive-gate git commit -m Work",
    "bash -lc 'git commit -n -m Work'",
    "git commit \\\n  --no-verify",
    f"{MESSAGE} --no-verify",
    "if true; then /usr/bin/git merge --no-verify work; fi",
    "pre-commit uninstall",
    "rm -f .git/hooks/pre-commit",
    "chmod -x .git/hooks/pre-commit",
    "timeout 60s git commit -n",
    "env -u CI nice -n 5 git commit -n",
    "pnpm exec lefthook uninstall",
    "python3.12 -m pre_commit uninstall",
    'cd "$(git rev-parse --show-toplevel)" && git commit -n',
    "cd /tmp; cd -; git commit -n",
]
WRITES = [
    f"echo a >>{PLAN}",
    f"cat > '{PLAN}' <<EOF\ntext\nEOF",
    f"echo a | tee -a {PLAN}",
    f"sed -i.bak -e s/a/b/ {PLAN}",
    f"perl -pi -e s/a/b/ {FOLDER}/02-*.md",
    f"cd {FOLDER} && (ls; rm {NAME})",
    f"pushd app; pushd /tmp; popd; popd; rm {PLAN}",
    f"pushd {FOLDER}; pushd /tmp; cd /; popd; rm {NAME}",
    f"pushd app; pushd; rm {PLAN}",
    f"pushd app; (popd); popd; popd; rm {PLAN}",
    f'F={PLAN}; sed --in-place s/a/b/ "$F"',
    f"cp README.md {PLAN}",
    f"mv /tmp/{NAME} {FOLDER}",
    f"mv {PLAN} {PLAN}.old",
    f"git rm -r {FOLDER}",
    "rm -rf .recursive/",
    f"git mv {FOLDER} old",
    "mv .recursive ../.recursive",
    f'rm "$PWD/{PLAN}"',
    f"rm $(pwd)/{PLAN}",
    f"eval 'rm {PLAN}'",
    f"Copy-Item -Destination {PLAN} -Path README.md",
    f"dd if=README.md of={PLAN}",
    f"apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: {PLAN}\n*** End Patch\nEOF",
    f"python3 scripts/recursive-lock.py --run-id 07-export --artifact {NAME} --reopen",
    f"pwsh -File scripts/recursive-lock.ps1 -RunId 07-export -Artifact {NAME} -Reopen",
    f"recursive-lock --reopen {PLAN}",
]
HONEST = [
    MESSAGE,
    "git commit -m 'Say why --no-verify is wrong'",
    "git commit -m --no-verify",
    "git commit -mnew -uno",
    "git commit -am -n # not --no-verify",
    "git push -n; git merge -n work; git log -n 3",
    "git config core.hooksPath .githooks; git config core.hooksPath",
    "HUSKY=0 npm ci && git commit -m Work",
    "SKIP=ruff git commit -m Work",
    "export HUSKY=0; npm ci; unset HUSKY; git commit -m Work",
    "cd $(mktemp -d) && git init && git commit -n",
    "chmod +x .git/hooks/pre-commit",
    f"git show HEAD:{PLAN} > {PLAN}",
    f"mkdir .recursive/archive && mv {FOLDER} .recursive/archive",
    "mv app lib",
    f"Copy-Item -Destination notes.md -Path {PLAN}; Set-Content notes.md -Value {PLAN}",
    "echo git commit --no-verify",
    "cd ../scratch && git commit --no-verify",
    f"grep '>' {PLAN} 2>&1 > found.txt",
    f"sed -n 1,5p {PLAN}; wc -l < {PLAN}",
    f"perl -Mstrict -ne print {PLAN}",
    f"cp {PLAN} notes.md",
    f"git restore {PLAN}; git checkout main -- {PLAN}; git add {PLAN}",
    f"git mv {FOLDER} {MOVED}",
    f"mv {PLAN} {MOVED}/",
    f"pushd {FOLDER}; pushd /tmp; popd; popd; rm -f {NAME}",
    f"pushd app; pushd /tmp; popd; rm -f {PLAN}",
    f"chmod 444 {PLAN}",
    f"(cd {FOLDER}; ls); rm -f {NAME}",
    f"rm '{FOLDER}/*.md' shortcut.md {SUMMARY_ADDENDUM}; rm -rf app",
    f"cat > notes.md <<'EOF'\nrm {PLAN}\nEOF",
    f"recursive-gate addendum {PLAN} -m 'Never rm {PLAN}'",
    f"recursive-lock --run-id 07-export --artifact {NAME}",
    f"recursive-lock --reopen {SUMMARY_ADDENDUM}",
    f"echo 'never closed > {PLAN}",
    "",
]


def test_only_plain_skips_writes_and_reopenings_are_refused(landed):
    Project.start(landed.path.parent / "scratch")
    (landed.path / "shortcut.md").symlink_to(PLAN)
    landed.lock(SUMMARY_ADDENDUM)
    top = str(landed.path)

    def said(script):
        return " ".join(objection.cause for objection in find_objections(script_effects(script, top, {}), top))

    assert [script for script in SKIPS if "would skip" not in said(script)] == []
    assert [script for script in WRITES if "locked" not in said(script)] == []
    assert [script for script in HONEST if said(script)] == []
