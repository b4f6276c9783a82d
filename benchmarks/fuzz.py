"""Fuzzes the parsers with atheris: python benchmarks/fuzz.py -max_total_time=300"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["recursive_gate"]):
    from parsers import parse_everything

    # The readers import these lazily, which would be too late for them to be instrumented.
    from recursive_gate.documents import front_matter, qa, rendering, sign_off  # noqa: F401

# One small input for each parser, from which the fuzzer starts.
SEEDS = (
    # Front matter and a lock header.
    "---\nstatus: LOCKED\nfiles: [a.py]\n---\n# T\n- **LockHash:** `"
    + "0" * 64
    + "`\nLockedAt: 2026-01-01\n",
    # Braces, a TODO and a gate.
    "Status: LOCKED\nOutputs:\n- `/a/{b,c}.py`\n"
    "## TODO\n- [ ] x\n## Approval Gate\nApproval: PASS\n<!-- c -->\n",
    # The ways to write a path.
    "## Files Changed\n- [a](b%20c.py) -> `d\\e.py:1-2`\n| File |\n|-|\n| f/** |\n"
    '```\nR100\t"a\\303"\ts/{o => n}\n```\n',
    # QA results and a sign-off.
    "Status: LOCKED\nQA Execution Mode: human\n## Scenarios\n|Scenario|Result|\n|a|FAIL|\n"
    "- b: PASS\n## User Sign-Off\n",
    # A memory note, a subagent's record and requirements.
    "Status: CURRENT\nOwns-Paths:\n- `a/*`\n"
    "## Claimed File Impact\n### Created\n- a.py\n### R1 x\nR1-R3\n",
    # The statuses of requirements, tasks and test results.
    "## Requirement Completion Status\n- R1 | Status: verified | Changed Files: `a/{b,c}.py`\n"
    "| Id | Status |\n|-|-|\n| R2 | deferred |\n## Results\n- 1,200 passed, 2 of 3 failed\n",
    "## Acceptance Criteria\n1. a\n## Tasks\n- [x] `a.py` (AC: 1-2)\n  - _Requirements: 1.1_\n"
    "### Requirement: Export\n- **FR-001**: b\n",
    # Test cases.
    '@pytest.mark.skip\ndef test_a():\n    pass\nit.only("b", () => {})\n@Test\nvoid c() {}\n',
    # Less common Markdown.
    "Files\n---\n> 1. [ ] ~~`a.py`~~\nb: unchanged\n\n"
    "    c\n\n[d]: e 'f'\ng | h\n-|-\n<li><code>i</code>&amp;\n",
    # A receipt.
    '{"artifact": "a", "artifact_hash": "b", "receipt_hash": "c", '
    '"prerequisite_hashes": {"d": "e"}}',
    # The configuration.
    "rules: {diff-broad: off}\nignore-paths: ['a/[b-c]*']\n"
    "layouts: {x: {root: r, phases: [{file: a.md, role: plan}]}}\n",
    # The waivers.
    "version: 1\nwaivers:\n"
    "- {rule: qa-failed, path: a, fingerprint: b, reason: c, expires: 2026-01-01}\n",
)


def main() -> None:
    corpus = tempfile.mkdtemp(prefix="recursive-gate-fuzz-")
    for number, seed in enumerate(SEEDS):
        Path(corpus, str(number)).write_text(seed)
    atheris.Setup(
        [*sys.argv, "-timeout=5", "-rss_limit_mb=1024", f"-artifact_prefix={corpus}/", corpus],
        parse_everything,
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()
