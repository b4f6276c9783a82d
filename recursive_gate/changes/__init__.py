"""Turns a range of commits into the changes that the rules judge.

In goes a `CommitRange`. Out comes a list of `model.change.Change`, in which every changed file of
code has a status, such as LISTED or NO_RUN. Read `build.py` first. It runs these passes in order:

    grouping/cutting.py   cuts the range into steps                   -> Step
    grouping/by_run.py    finds the steps that each run spans         -> RunInterval
    ownership.py          gives each file of code a run and a status  -> StepFiles
    backports.py          excuses files that repeat a landed change   -> StepFiles
    build.py itself       marks the files that `require-run` names    -> StepFiles
    build.py itself       excuses code if no layout's runs take any   -> StepFiles
    resolutions.py        notes the faults that a later list resolves -> StepFiles
    likely_runs.py        finds the run that last listed runless code -> StepFiles

Before them, merge_result.py gives a pull request the files that merging it would produce.

The main classes:

    CommitRange   What was asked for: a head, its base, and options such as `--merge`.
    Fork          Where the head leaves its base branch.
    LoadedRange   A CommitRange with its commits, which are read from git on first use.
    Step          One diff that is judged: a whole range, or one first-parent commit.
    StoredSide    The files and runs before or after a step.
    StepChain     All the steps, oldest first. It gives each step its `index`.
    RunInterval   The consecutive steps in which one run was worked on, and its file lists.
    StepFiles     A step, paired with the files that are judged there.
    OwnerIndex    The cached result of these passes for a whole history, for the `why` command.

An example, checked with `--steps`, where each commit is a step:

    ───P───C───X───S───F───Y
       └───────────────┘      the run's interval

    P  locks the plan
    C  changes app.py and extra.py   app.py is LISTED and extra.py is UNLISTED, both judged at S
    X  changes README.md             NO_RUN, since nothing ties this commit to the run
    S  locks the summary, which lists app.py
    F  changes app.py                LISTED and `after_lock`: a review fix
    Y  changes app.py and README.md  NO_RUN for both, since a review fix has only listed files

docs/judging.md states the same rules for users.
"""
