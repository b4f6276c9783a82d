"""Builds the brief, which tells a reviewer what a range did and where the work left its plan.

A `Judgement` goes in, and a `Review` (see `model.review`) comes out. `report/` renders it. Read
`build` first. It gathers the facts about the range into a `BriefContext`, with the help of `runs`,
`files`, `changed_lines`, `plans`, `outcomes` and `addenda`, and then fills in each field of the
review. `redactions` takes out any diff that may hold a removed secret.

To point reviewers at something new, write a function that takes the `BriefContext` and yields
`Attention` items, and list it in `attention.SOURCES`. A new `Kind` goes in `model.review`, where
its position sets its order in the brief. A fact that several sources need goes in `context`.
"""
