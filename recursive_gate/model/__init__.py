"""The values that the rules and reports read, and the matching of file lists with changed paths.

`changes`, `approvals` and `views` build these values from history. Nothing here runs git. Read
`change.py` first, then `coverage.py`, which says which list entry covers which changed path.

    Change            One judged diff: its documents, its active runs and its files of code.
    Side              The files and runs before or after a change.
    Texts             Parses blobs for the rules, each only once.
    OwnedFile         One changed file of code, with its runs and the entries that list it.
    FileStatus        What accounts for such a file, for example LISTED or NO_RUN.
    Claim             One entry of a file list, with the document and run that it is in.
    Reading           The paths that an entry may mean, since authors write paths in many ways.
    Coverage          The result of matching claims with changed paths.
    PathSelector      Selects the paths that an entry such as `gen/*.json` or `assets/` covers.
    DocumentApproval  Whether a document has an approver's signature.
    Review            What a report tells a reviewer about a change (review.py).
    TracedRequirement What became of a requirement (requirements.py). `tracing.py` works it out.
    Story             The history of one run (story.py).

`entry_paths.py` helps the rules to explain an entry that matches no changed file.

For `tracing.py`, `requirement_sources.py` finds a run's documents, `shared_requirements.py` reads
the definitions that several runs share, and `written_paths.py` finds the files that a line names.
"""
