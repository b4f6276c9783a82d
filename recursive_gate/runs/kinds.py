"""The kinds of file that the record holds."""

# The document of one of the layout's phases.
PHASE = "phase"
# A correction to a locked document.
ADDENDUM = "addendum"
# A document that is numbered like a phase, but is not one of the layout's.
STRAY = "stray"
# Any other Markdown file at the top of a run's folder.
NOTE = "note"
# A document that `locked-paths` names. It need not be in a run.
LOOSE = "loose"
# A file in `locks/` that repeats a lock's hash.
RECEIPT = "receipt"
# In a layout without lock headers, a document that is not a phase.
PART = "part"
# Markdown in a subfolder that no workflow uses. It never seals.
MISFILED = "misfiled"
