"""The kinds of file that a run's folder can hold."""

PHASE = "phase"  # The document of one of the layout's phases.
ADDENDUM = "addendum"  # A correction to a locked document.
STRAY = "stray"  # Numbered like a phase, but not one of the layout's.
NOTE = "note"  # Any other Markdown file at the top of the run's folder.
LOOSE = "loose"  # A document that `locked-paths` names.
RECEIPT = "receipt"  # A file in `locks/` that repeats a lock's hash.
PART = "part"  # In a layout without lock headers, a document that is not a phase.
MISFILED = "misfiled"  # Markdown in a subfolder that no workflow uses. It never seals.
