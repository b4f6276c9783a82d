name: recursive-gate
description: Fails a change that rewrites a locked document, skips a phase, or changes code that its summary does not list.
branding:
  icon: lock
  color: gray-dark

inputs:
  mode:
    description: "`check` judges the event's change. `audit` judges all history and writes an HTML report."
    default: check
  base:
    description: A branch or commit to compare with, in place of the event's. In an audit, where the range starts.
    default: ""
  steps:
    description: Judge each first-parent step by itself, for a pull request that holds several others.
    default: "false"
  strict:
    description: Fail on warnings too.
    default: "false"
  select:
    description: Only these rules or groups, with commas between.
    default: ""
  ignore:
    description: Not these rules or groups, with commas between.
    default: ""
  policy-from:
    description: Trust the configuration and waivers of this revision alone.
    default: ""
  comment:
    description: "Keep the report in one comment on the pull request. The job needs `pull-requests: write`."
    default: "false"
  sarif-file:
    description: Also write a SARIF report to this path.
    default: ""
  report-file:
    description: Where to write the report, which is JSON for a check and HTML for an audit. Default, a temporary folder.
    default: ""
  working-directory:
    description: The checkout to judge.
    default: "."
  python:
    description: The Python, 3.11 or later, to install the gate with. Default, the first that the runner has.
    default: ""
  token:
    description: Fetches what the checkout lacks, for which read access is enough, and writes the comment.
    default: ${{ github.token }}

outputs:
  verdict:
    description: "`pass`, `fail`, or `error` when there is no verdict."
    value: ${{ steps.gate.outputs.verdict }}
  errors:
    description: The number of errors that are not waived.
    value: ${{ steps.gate.outputs.errors }}
  warnings:
    description: The number of warnings that are not waived.
    value: ${{ steps.gate.outputs.warnings }}
  waived:
    description: The number of waived findings.
    value: ${{ steps.gate.outputs.waived }}
  report:
    description: The path of the report.
    value: ${{ steps.gate.outputs.report }}

runs:
  using: composite
  steps:
    - id: gate
      shell: bash
      run: bash "$GATE_SOURCE/recursive_gate/action/run.sh"
      env:
        GATE_SOURCE: ${{ github.action_path }}
        GATE_MODE: ${{ inputs.mode }}
        GATE_BASE: ${{ inputs.base }}
        GATE_STEPS: ${{ inputs.steps }}
        GATE_STRICT: ${{ inputs.strict }}
        GATE_SELECT: ${{ inputs.select }}
        GATE_IGNORE: ${{ inputs.ignore }}
        GATE_POLICY_FROM: ${{ inputs.policy-from }}
        GATE_COMMENT: ${{ inputs.comment }}
        GATE_SARIF_FILE: ${{ inputs.sarif-file }}
        GATE_REPORT_FILE: ${{ inputs.report-file }}
        GATE_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        GATE_PYTHON: ${{ inputs.python }}
        GATE_TOKEN: ${{ inputs.token }}
