#!/usr/bin/env bash
# Installs the gate from the Action's own folder, apart from the job's Python, and runs it.
# Python always runs with -I, so that no file in the checkout can stand in for a module.
set -euo pipefail

give_up() {
    echo "::error title=recursive-gate::$1"
    echo "verdict=error" >>"${GITHUB_OUTPUT:-/dev/null}"
    exit 2
}

if [ -n "${GATE_PYTHON:-}" ]; then
    candidates=("$GATE_PYTHON")
else
    candidates=(python3 python python3.1{4,3,2,1} "${RUNNER_TOOL_CACHE:-/opt/hostedtoolcache}"/Python/3.1[1-9]*/*/bin/python)
fi
python=
for candidate in "${candidates[@]}"; do
    if "$candidate" -I -c 'import sys, venv; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1; then
        python=$candidate
        break
    fi
done
[ -n "$python" ] || give_up "Python 3.11 or later was not found. Add actions/setup-python, or set the input 'python'."

home=$(mktemp -d "${RUNNER_TEMP:-/tmp}/recursive-gate.XXXXXX")
trap 'rm -rf "$home"' EXIT
"$python" -I -m venv "$home" || give_up "Python could not make a virtual environment. Install python3-venv."
python=$home/bin/python
[ -x "$python" ] || python=$home/Scripts/python.exe

install() {
    (cd "$home" && env -u GATE_TOKEN "$python" -I -m pip install --quiet --disable-pip-version-check "$@")
}
# Only wheels, because building a package would fetch tools that the lock file does not pin.
install --require-hashes --only-binary :all: --requirement "$GATE_SOURCE/recursive_gate/action/requirements.txt" ||
    give_up "pip could not install the gate's locked packages. The runner needs to reach a package index that has them as wheels for this Python; or set the input 'python'."
install --no-index --no-build-isolation "$GATE_SOURCE" || give_up "pip could not build the gate."

"$python" -I -m recursive_gate.action
