# always_run makes each hook fire on a commit that only deletes. verbose shows the warnings of a passing check.
- id: recursive-gate
  name: recursive-gate
  description: Every check, on what is about to be committed.
  entry: recursive-gate hook pre-commit
  language: python
  stages: [pre-commit, pre-merge-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: recursive-gate-hashes
  name: recursive-gate (hashes)
  description: Locked documents match their hashes.
  entry: recursive-gate hook pre-commit --select hashes
  language: python
  stages: [pre-commit, pre-merge-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: recursive-gate-order
  name: recursive-gate (order)
  description: Phases appear in order.
  entry: recursive-gate hook pre-commit --select order
  language: python
  stages: [pre-commit, pre-merge-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: recursive-gate-addenda
  name: recursive-gate (addenda)
  description: Locked documents are corrected only by addenda.
  entry: recursive-gate hook pre-commit --select addenda
  language: python
  stages: [pre-commit, pre-merge-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: recursive-gate-diff
  name: recursive-gate (diff)
  description: The code diff matches the implementation summary's file list.
  entry: recursive-gate hook pre-commit --select diff
  language: python
  stages: [pre-commit, pre-merge-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: recursive-gate-record
  name: recursive-gate (record)
  description: Receipts, QA, requirements, ledgers and memory agree with the repository.
  entry: recursive-gate hook pre-commit --select record
  language: python
  stages: [pre-commit, pre-merge-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: recursive-gate-push
  name: recursive-gate (push)
  description: Every check, on the first ref that is pushed.
  entry: recursive-gate hook pre-push --from-env
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
