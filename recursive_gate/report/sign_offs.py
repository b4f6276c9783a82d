"""Who signed a run's QA, as `status`, `log` and the page say it."""

from __future__ import annotations

from recursive_gate.commands.members import SignOff


def sign_off_fields(sign_off: SignOff | None) -> dict[str, str | None]:
    mode, by = sign_off or ("", "")
    return {"mode": mode or None, "signed_off_by": by or None}


def sign_off_words(sign_off: SignOff) -> str:
    kind = f"{sign_off.mode} QA".lstrip()
    return f"{kind}, signed off by {sign_off.by}" if sign_off.by else f"{kind}, no sign-off"
