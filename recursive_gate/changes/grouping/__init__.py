r"""Decides which commits are judged together.

A range of commits goes in, and steps come out. A step is one diff that the rules judge. Read
`cutting` first: it makes the first attempt. `retries` and `passing_groups` hold the others. This
package cannot run the rules, so each caller supplies a way to ask whether a group passes.

The rule
--------

A pull request is one step: the net diff from its merge base to its head. A push or an audit
(`CommitRange.steps`) may hold many pull requests. There, each commit on the first-parent chain is
a step, and a merge is judged as the pull request that it lands:

    main  A---B-----------M---C         three steps: B, M against B, and C
           \             /
            P---Q---R---S

git does not record where a pull request began, so that is a guess. A pull request that passed
must still pass after a merge, a squash or a rebase. A guess that fails is therefore retried.

Retry 1: split a merge
----------------------

A catch-up from the default branch, a `git pull` and a release all merge changes that landed one by
one. Those need not add up to one valid change: M2 may delete a file that M1 adds and lists.

    main     A---------------R          first try: R against A
              \             /
    develop    `---M1---M2-'            retry: M1, M2, and what R itself writes

This happens in two places. While it makes the steps, `cutting` splits a merge that changes a file
which no file list accounts for, if the merge is of one of those kinds or merely holds merged runs.
After the rules have run, `retries.regroup_if_failing` splits a merge of one of those kinds that has
any blocking finding, and repeats until there is none.

Retry 2: combine plain commits
------------------------------

A range with no side branch may be one pull request that was rebased.

    main  A---P---Q---R                 first try: P, Q and R
                                        retry: R against A

`retries.regroup_if_failing` keeps the retry only if it passes.

Retry 3: try a failing pull request step by step
------------------------------------------------

A pull request from `develop` to `main`, as drawn for retry 1, may be a release.
`retries.passes_only_as_steps` finds out. The verdict stands, and the report suggests `--steps`.

Retry 4: find the pull requests that signatures approve
-------------------------------------------------------

A signature is committed after the code that it approves, so a rebased commit cannot be checked for
approval alone. `passing_groups` splits one run's plain commits into the longest groups that pass.

    main  C1---S1---C2---S2             C changes code, and S signs it
          `---------------'             first try: all four, then three, then two
          `-----'   `-----'             result: two pull requests

This grouping is used for approvals only. The other rules still see the steps described above.
"""
