# The layouts that are off until `use-layouts` names them. Each is written as a project would write its own
# under `layouts:`, and nothing else in the gate knows them.
#
# An installer writes skills and commands, named after its tool, into each agent's hidden folder. `instructions` leaves
# out those in .codex/, because every file there is the workflow's already.

gsd:
  markers: [.planning, ".*/get-shit-done"]
  root: [.planning/phases/*, .planning/quick/*, .planning/workstreams/*/phases/*, .planning/workstreams/*/quick/*]
  archive: [.planning/milestones/*/*, .planning/milestones/*/phases/*]
  ids: ["*[0-9]*"]
  anywhere: true
  own-files: [.planning/]
  instructions: ["**/.*/get-shit-done/", "**/.*/gsd-*", "**/.*/skills/gsd*", "**/.*/command*/gsd*", "**/.*/prompts/gsd*",
    "**/.*/agent*/gsd*", "**/.*/hooks/gsd-*", "**/.*/.gsd-*", "**/.claude/package.json", "!**/.codex/*", "!**/.codex/*/*"]
  phases:
    - file: "*-PLAN.md"
      role: plan
      seal: {with: "*-SUMMARY.md"}
      plans-files: true
    - file: "*-SUMMARY.md"
      role: summary
      seal: commit
      may-append: [Self-Check, Checkpoint, Human Verification]
      lists: [key-files, Files Created/Modified, Files Created, Files Modified, Files Changed]
  requirements:
    ids: ["*-*-#", "*-#"]
    defined-in: [REQUIREMENTS.md, "milestones/*-REQUIREMENTS.md"]
    planned-key: requirements
    completed-key: requirements-completed
    verified-in: "*VERIFICATION.md"

bmad:
  markers: [_bmad]
  root: [_bmad-output/implementation-artifacts, _bmad-output/implementation-artifacts/stories,
    _bmad-output/specs/*/stories]
  # A number may have a few letters before it, as in se1-2-login or supp-1-login.
  ids: ["[0-9]*-*", "story-[0-9]*", "spec-*", "tech-spec-*", "?[0-9]*-[0-9]*", "??[0-9]*-[0-9]*", "???[0-9]*-[0-9]*",
    "??-[0-9]*", "???-[0-9]*", "????-[0-9]*", "!epic-*"]
  anywhere: true
  own-files: [_bmad-output/]
  instructions: [_bmad/, "**/.*/skills/bmad*", "**/.*/command*/bmad*", "**/.*/prompts/bmad*", "**/.*/agent*/bmad*",
    "**/.*/workflows/bmad*.md", "!**/.codex/*/*"]
  phases:
    - file: "*.md"
      role: plan
      called: story
      seal: {status: [ready-for-dev, in-progress, review, in-review, ready-for-review, implementation-complete, completed, done]}
      sections: [Story, User Story, Acceptance Criteria, frozen-after-approval, intent-contract]
      lists: [File List]
      lists-when: [review, in-review, ready-for-review, implementation-complete, completed, done]
      plans-files-under: [Tasks & Acceptance]
  requirements: {numbered-under: [Acceptance Criteria], label: AC, prefix: AC, tasks: "*.md"}

openspec:
  markers: [openspec/config.yaml, openspec/project.md, openspec/changes, openspec/specs]
  root: openspec/changes
  archive: openspec/changes/archive
  anywhere: true
  own-files: [/openspec/, "**/openspec/changes/", "**/openspec/specs/", "**/openspec/*.md", "**/openspec/config.yaml"]
  instructions: ["**/.*/skills/openspec-*", "**/.*/command*/opsx*", "**/.*/command*/openspec*", "**/.*/prompts/opsx-*",
    "**/.*/prompts/openspec-*", "**/.*/skills/.openspec-*", "**/.*/workflows/opsx-*.md", "!**/.codex/*/*"]
  phases:
    - {file: proposal.md, role: requirements, called: proposal, seal: archive, optional: true}
    - {file: design.md, role: plan, called: design, seal: archive, optional: true}
    - {file: tasks.md, called: task list, seal: archive, optional: true}
  others: {role: requirements, called: spec, seal: archive}
  requirements: {label: Requirement, dropped-under: [REMOVED Requirements], tasks: tasks.md, seldom-cited: true}

adr:
  markers: [.adr-dir]
  root: [docs/adr, doc/adr, docs/adrs, docs/decisions, docs/architecture/decisions, doc/architecture/decisions,
    docs/adr/*, docs/decisions/*, docs/ADR, adr]
  ids: ["[0-9]*", "adr[0-9]*", "adr[-_][0-9]*"]
  anywhere: true
  own-files: ["**/doc*/adr*/*.md", "**/doc*/**/decisions/*.md", "**/docs/ADR/*.md", "**/adr/*.md"]
  phases:
    - file: "*.md"
      role: decisions
      called: decision record
      seal: {status: [accepted, approved, superseded, partly-superseded, partially-superseded, deprecated]}
      may-change: [Date, Last updated, Supersedes, Superseded by, Amends, Amended by, Related ADRs, Related decisions]
      may-link: true
      dropped-when: [rejected, withdrawn, declined, abandoned]

spec-kit:
  markers: [.specify]
  root: specs
  ids: ["[0-9]*"]
  instructions: [/.specify/, "/.*/skills/speckit*", "/.*/command*/speckit*", "/.*/prompts/speckit*", "/.*/agent*/speckit*",
    "/.*/workflows/speckit*.md", "!/.codex/*/*"]
  rules: {locked-edited: warning, locked-deleted: warning}
  phases:
    - {file: spec.md, role: requirements, called: spec, seal: {ticked: tasks.md}, optional: true}
    - {file: plan.md, role: plan, optional: true}
    - {file: tasks.md, called: task list, optional: true}
  others: {}
  requirements: {ids: ["FR-#", "NFR-#"], tasks: tasks.md, seldom-cited: true}

kiro:
  markers: [.kiro]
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
