# The layouts that are off until `use-layouts` names them. Each is written as a project would write its own
# under `layouts:`, and nothing else in the gate knows them.

gsd:
  root: [.planning/phases/*, .planning/quick/*]
  archive: .planning/milestones/*/*
  ids: ["*[0-9]*"]
  anywhere: true
  own-files: [.planning/]
  phases:
    - file: "*-PLAN.md"
      role: plan
      seal: {with: "*-SUMMARY.md"}
      plans-files: true
    - file: "*-SUMMARY.md"
      role: summary
      seal: commit
      lists: [key-files, Files Created/Modified, Files Created, Files Modified, Files Changed]
  requirements:
    ids: ["*-*-#", "*-#"]
    defined-in: [REQUIREMENTS.md, "milestones/*-REQUIREMENTS.md"]
    planned-key: requirements
    completed-key: requirements-completed
    verified-in: "*VERIFICATION.md"

bmad:
  root: [_bmad-output/implementation-artifacts, _bmad-output/implementation-artifacts/stories]
  ids: ["[0-9]*-[0-9]*", "story-[0-9]*", "spec-*", "tech-spec-*"]
  anywhere: true
  own-files: [_bmad-output/]
  instructions: [_bmad/]
  phases:
    - file: "*.md"
      role: plan
      called: story
      seal: {status: [ready-for-dev, in-progress, review, in-review, ready-for-review, implementation-complete, completed, done]}
      sections: [Story, User Story, Acceptance Criteria, frozen-after-approval, intent-contract]
      lists: [File List]
      lists-when: [review, in-review, ready-for-review, implementation-complete, completed, done]
  requirements: {numbered-under: [Acceptance Criteria], label: AC, prefix: AC, tasks: "*.md"}

openspec:
  root: openspec/changes
  archive: openspec/changes/archive
  anywhere: true
  own-files: [/openspec/, "**/openspec/changes/", "**/openspec/specs/", "**/openspec/*.md", "**/openspec/config.yaml"]
  phases:
    - {file: proposal.md, role: requirements, called: proposal, seal: archive, optional: true}
    - {file: design.md, role: plan, called: design, seal: archive, optional: true}
    - {file: tasks.md, called: task list, seal: archive, optional: true}
  others: {role: requirements, called: spec, seal: archive}
  requirements: {label: Requirement, dropped-under: [REMOVED Requirements], tasks: tasks.md, seldom-cited: true}

adr:
  root: [docs/adr, doc/adr, docs/adrs, docs/decisions, docs/architecture/decisions, doc/architecture/decisions,
    docs/adr/*, docs/decisions/*]
  ids: ["[0-9]*", "adr[0-9]*", "adr[-_][0-9]*"]
  anywhere: true
  own-files: ["**/doc*/adr*/*.md", "**/doc*/**/decisions/*.md"]
  phases:
    - file: "*.md"
      role: decisions
      called: decision record
      seal: {status: [accepted, superseded, deprecated]}
      may-change: [Date, Last updated, Supersedes, Superseded by, Amends, Amended by, Related ADRs, Related decisions]
      may-link: true

spec-kit:
  root: specs
  ids: ["[0-9]*"]
  instructions: [/.specify/]
  rules: {locked-edited: warning, locked-deleted: warning}
  phases:
    - {file: spec.md, role: requirements, called: spec, seal: {ticked: tasks.md}, optional: true}
    - {file: plan.md, role: plan, optional: true}
    - {file: tasks.md, called: task list, optional: true}
  others: {}
  requirements: {ids: ["FR-#", "NFR-#"], tasks: tasks.md, seldom-cited: true}

kiro:
  root: .kiro/specs
  anywhere: true
  own-files: ["**/.kiro/specs/"]
  instructions: ["**/.kiro/steering/", "**/.kiro/hooks/"]
  rules: {locked-edited: warning, locked-deleted: warning}
  phases:
    - {file: requirements.md, role: requirements, called: requirements document, seal: {ticked: tasks.md}, optional: true}
    - {file: bugfix.md, role: requirements, called: bug report, seal: {ticked: tasks.md}, optional: true}
    - {file: design.md, role: plan, called: design, optional: true}
    - {file: tasks.md, called: task list, optional: true}
  others: {}
  requirements:
    numbered-under: [Acceptance Criteria, Expected Behavior, Unchanged Behavior]
    label: Requirement
    tasks: tasks.md
