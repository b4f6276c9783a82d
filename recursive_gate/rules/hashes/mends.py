"""A faulty lock seals nothing, so that it can be mended. Mending is not a second chance to write the document."""

from __future__ import annotations

from collections.abc import Iterator

from recursive_gate.errors import Unreadable
from recursive_gate.files import REGULAR, File
from recursive_gate.matching.change import Texts
from recursive_gate.rules.finding import Finding
from recursive_gate.rules.rule import Level, Rule
from recursive_gate.rules.wording import noun
from recursive_gate.runs.run import Run
from recursive_gate.wording import waive


def _rewritten_mends(run: Run, texts: Texts) -> Iterator[Finding]:
    for member in run.members:
        if not (member.seal and member.mended and member.document):
            continue
        blobs = (member.mended, member.seal.blob)
        if _differ(*(texts.text(File(REGULAR, blob)) for blob in blobs)):
            yield MEND_REWRITTEN.finding(
                member.path,
                f"mending the lock of {noun(member)} also changed what it says",
                f"put the text back in the commit that mends it, or have a maintainer land: "
                f"{waive(MEND_REWRITTEN.id, member.path)}",
                content=member.seal.digest,
                run=run,
                commit=member.seal.commit or None,
                blobs=blobs,
            )


def _differ(faulty: str, mended: str) -> bool:
    from recursive_gate.documents.mending import substance

    try:
        return bool(faulty and mended) and substance(faulty) != substance(mended)
    except Unreadable:
        return False  # It had to change to be read at all.


MEND_REWRITTEN = Rule(
    "mend-rewritten",
    "hashes",
    Level.WARNING,
    "Mending a faulty lock changed what the document says",
    in_run=_rewritten_mends,
    strict=True,
    shows_edit=True,
    gravity=2,
    plural="{} documents were rewritten while their locks were mended",
    for_a_draft="put back all but the header, gates, boxes and sign-off",
)
