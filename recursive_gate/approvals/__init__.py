"""Checks approvals: SSH signatures by which approvers accept a run's documents and code.

The steps of a range go in, and a `DocumentApproval` comes out for each document that has or needs
a signature. The rules turn those into findings. Read `checking` first. It is the entry point, and
the only module that the commit hook always imports. It loads the others when they are needed:

    by_step              groups each run's steps into pull requests, and checks each
    pull_requests        decides what one pull request needs signed, and whether it is
    at_head              says what is signed at the end of a range, for display
    document_signatures  checks that a signature is for this text in this run
    approved_code        checks that the code which lands is the code that was signed
    candidate_diffs      lists the diffs that an approver may have seen before a rebase
    earlier_signatures   says whether a signature has landed before, and so is spent
    earlier_versions     finds what a document was at the base, wherever it stood
    waived_changes       checks that a signed waiver is for this change, and is not spent
    approvers            decides whose signatures count
    statements, waivers  define the messages that are signed
    verifier, ssh        verify and make signatures, with ssh-keygen
"""
