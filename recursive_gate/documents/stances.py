"""What the words around a path say of it: that it changed and how, that it did not, or nothing."""

from __future__ import annotations

import re
from enum import IntEnum

from recursive_gate.documents.document import ADDED, DELETED, MODIFIED

# How much is read on each side of a path.
REACH = 160


class Stance(IntEnum):
    DENIED = 0
    MENTIONED = 1
    LISTED = 2  # Said to have changed, in words too loose to hold against the diff.
    CLAIMED = 3


_CHANGED = (
    "added|adjusted|changed|created|deleted|dropped|edited|extended|fixed|implemented|introduced|modified|moved|patched"
    "|refactored|refreshed|regenerated|removed|renamed|repaired|replaced|reworked|rewritten|touched|updated|written"
)
_CHANGES = (
    rf"{_CHANGED}|rewrote|wrote|wired|split|extracted|expanded|corrected|hardened|tightened|bumped|strengthened|improved"
    "|adds?|creates?|updates?|modif(?:y|ies)|edits?|deletes?|removes?|fix(?:es)?|extends?|changes?|touches|new"
)
_ALTER = r"(?:chang|touch|modif|edit|updat|alter|creat|delet|remov|add|implement|writ|rewrit)\w*+"
_GAP = r"[\s*_:,(\[|\u2013\u2014-]*+"
# Ignoring case in such wide ranges would take longer to compile than all the rest.
_DECORATION = r"(?-i:[\u2300-\u2bff\ufe0f\U0001f300-\U0001faff])"
_IS = r"(?:(?:it|this|file|itself|is|are|was|were|has|have|had|been|remains?|stays?|left|kept|still|also|\w+ly) )*+"
# A denial is whole only if the clause ends there, or goes on to say when or why.
_AND_THAT_IS_ALL = (
    r"(?: (?:were |was |is |are )?(?:needed|required|necessary|made|yet|here|at all|in the end|in run [\w-]++"
    r"|from (?:main|master|the base\w*+)))*+[*_]*+"
    rf"(?=(?:\s|{_DECORATION})*+(?:$|[.;,:()|\]\u2013\u2014]|- )"
    r"| (?:in this|by this|for this|for now|this|because|since|as|after|and)\b)"
    r"(?!\W*+(?:except|but|apart|other than|only|just|besides)\b)"
)
_LEFT_ALONE = (
    r"unchanged|untouched|unmodified|unaffected|as[ -]is|as it was|alone|out.of.scope|reverted|deferred|postponed"
    r"|todo(?!:)|planned|identical to (?:main|master|the base\w*+)|not part of this \w++"
    rf"|(?:not|never|\w+n['\u2019]t) (?:yet |been |be |actually )*+(?:{_ALTER}|done|affected|started)"
    r"|(?:(?:needs?|needed|requires?|required) )?(?:no|0|zero) (?:code |further )?"
    r"(?:changes?|edits?|modifications?|updates?|diff)"
    r"|(?:(?:I|we) )?(?:did|does|do)(?: not|n['\u2019]t) "
    r"(?:(?:change|touch|modify|edit)(?: it| this(?: file)?)?|need (?:any |a |to )?(?:chang|edit|updat)\w++)"
    r"|no need to (?:change|touch|modify|edit|update)(?: it)?|nothing (?:changed|to change)"
    r"|(?:reviewed|inspected|reference|context) only|for reference(?: only)?"
)
# These can also start the description of a change, as in "pending, paid and void states". So nothing may follow.
_LEFT_ALONE_IF_ALL = (
    r"skipped|pending|tbd|to do|n/a|none|intact|same as before|rolled back|changes? reverted"
    r"|future work|dropped from the plan|needs to be \w++"
)
_DENIED_AFTER = re.compile(
    rf"{_GAP}(?:{_DECORATION}++ ?)?"
    rf"(?:(?:reviewed|read|inspected|checked|verified|planned)(?: only)?\W++(?:but |and )?)?{_IS}"
    rf"(?:(?:{_LEFT_ALONE}){_AND_THAT_IS_ALL}"
    rf"|(?:{_LEFT_ALONE_IF_ALL}|not needed)\W*+$"
    r"|(?:deferred|postponed|left|planned) (?:to|until|for) (?:a |the )?(?:later|next|future|follow|another|run\b)"
    rf"|should be (?:{_CHANGED}) later"
    rf"|(?:will|to) be (?:{_CHANGED}|done)\b(?!.*\b(?:now|meanwhile)\b))",
    re.IGNORECASE,
)
_SOME_WORDS = r"(?:[\w`'()-]++ ){0,4}"
_DENIED_BEFORE = re.compile(
    r"(?:^|\b(?=\w)|(?=n['\u2019]t))"  # Only for speed: every form starts at one of these.
    rf"(?:\bno (?:\w++ )?(?:changes?|edits?|modifications?|updates?)"
    r"(?: (?:were|was|are|is|have|has|been|made|needed|required|necessary))*+ (?:to|in|for|under)"
    rf"|\bnothing (?:was |has )?(?:{_CHANGED} )?(?:in|under)"
    rf"|(?:\bnot|\bnever|n['\u2019]t|\bwithout|\bno need to) (?:yet |need to |have to |actually )?{_ALTER}"
    rf"|\b(?:will|plan to|intend to|still need to|todo:?) (?:later |also )?{_ALTER}(?: {_SOME_WORDS}(?:in|to))?"
    r"|\b(?:deferred|postponed)(?: (?:the )?(?:changes?|work|edits?) (?:to|in|on))?"
    r"|(?:\bnot|\bnever|n['\u2019]t) (?:make|made|need|needed) (?:any )?(?:changes?|edits?) (?:to|in)"
    rf"|\b(?:not (?:necessary|needed) to|decided (?:against|not to)|avoided|instead of|rather than|we should) {_ALTER}"
    r"|(?:\bnot|n['\u2019]t) affect|\bnone of the changes (?:touch|affect)"
    r"|^\W*+(?:skipped|reviewed only|unchanged[)\]]|(?:unchanged|untouched) [-\u2013\u2014]|everything except)"
    r"|\b(?:unchanged|untouched|neither)"
    r")[*_:]*+ (?:the |any of )?(?:files? )?$",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r".*(?:[.;!?] |, (?:but|which|so|because|while) | (?:because|so that|which|that) )")
_VERB_THEN_PLACE = re.compile(
    rf"\b(?:{_CHANGES})\b(?:(?P<what> [^;]*?)?? (?P<where>in|into|to|at|under|from|inside|within|across)"
    r"|[*_:]*+(?P<kind>(?: (?!(?:for|of|with|on|by|like|as|than|about)\b)[\w-]++){0,3}?))[*_:]*+ \(?$",
    re.IGNORECASE,
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:see|like|as in|similar|same as|mirror\w*|match\w*|based on|according|per|calls?|uses?|using|reads?|imports?"
    r"|references?|links?|(?:described|defined|found|documented|recorded|listed|shown|used|seen|stored) in"
    r"|to (?:call|use|read|load|point|import|follow|match))\b",
    re.IGNORECASE,
)
_CHANGED_AFTER = re.compile(
    rf"[*_]*+ (?:(?:(?:was|were|is|are|has|have|been|also|then|\w+ly) )++(?P<verb>{_CHANGED})"
    r"|(?:also )?(?:now|no longer|gained|gains|gets|adds|changed))\b",
    re.IGNORECASE,
)
_INTRODUCES = re.compile(r"(?:[:\u2013\u2014]|^[*_]*+`[^`]++`.{0,40} in| -|->|\u2192)[*_]*+\s*+\(?$")
_IS_NO_FILE = re.compile(
    r" (?:route|endpoint|url|import|dependency|package|library|support|handling|response)s?\b", re.IGNORECASE
)
_ACTIONS = {
    **dict.fromkeys(("a", "??", "add", "added", "create", "created", "new"), ADDED),
    **dict.fromkeys(("m", "modify", "modified", "update", "updated", "edit", "edited"), MODIFIED),
    **dict.fromkeys(("d", "delete", "deleted", "remove", "removed"), DELETED),
}
_ACTION_AFTER = re.compile(
    rf"{_GAP}{_IS}(new|added|created|modified|updated|edited|deleted|removed)(?: file| entirely)?[*_]*+"
    r"(?:\s*+(?:$|[.;,()|\]\u2013\u2014]|- )| (?:as|because|since|in favou?r)\b)",
    re.IGNORECASE,
)
_MAY_BE_GONE = re.compile(r"delet|remov|renam|\bmoved|replaced|dropped|retired|merged|->|\u2192", re.IGNORECASE)


def action_of(word: str) -> str:
    """What a verb, or a letter of git's, says happened."""
    return _ACTIONS.get(word.lower(), "")


def denies(after: str) -> bool:
    return bool(_DENIED_AFTER.match(after))


def action_after(after: str) -> str:
    stated = _ACTION_AFTER.match(after)
    return action_of(stated[1]) if stated else ""


def may_be_gone(description: str) -> bool:
    """Whether an item's own words might overrule a heading such as "Files Modified"."""
    return bool(_MAY_BE_GONE.search(description))


def of_head(verb: str, after: str) -> tuple[Stance, str]:
    """For the paths that head an item, with at most a verb before them."""
    if not after:
        return Stance.CLAIMED, action_of(verb)
    if denies(after):
        return Stance.DENIED, ""
    if _IS_NO_FILE.match(after):
        return Stance.LISTED, ""
    action = action_after(after) or action_of(verb)
    # "Removed `a.py` from the build" leaves the file where it is.
    return Stance.CLAIMED, "" if after.startswith((" from ", "'s")) else action


def in_sentence(before: str, after: str, has_subject: bool) -> tuple[Stance, str]:
    """`has_subject`: the sentence describes another file, which came before."""
    if earlier := _CLAUSE_END.match(before):
        before = before[earlier.end() :]
    if denies(after) or _DENIED_BEFORE.search(before):
        return Stance.DENIED, ""
    if changed := _CHANGED_AFTER.match(after):
        if changed["verb"] and not before.strip(" *_"):
            return Stance.CLAIMED, "" if " from " in after else action_of(changed["verb"])
        return Stance.LISTED, ""
    if _POINTS_ELSEWHERE.search(before) or _IS_NO_FILE.match(after):
        return Stance.MENTIONED, ""
    if verb := _VERB_THEN_PLACE.search(before):
        # Things are added "to" and removed "from" a file, but so are redirects and imports.
        is_plain = not has_subject and (verb["where"] or "in").lower() == "in" and not verb["kind"]
        return Stance.CLAIMED if is_plain else Stance.LISTED, ""
    if action := action_after(after):
        return Stance.LISTED, action
    if not has_subject and _INTRODUCES.search(before):
        return Stance.LISTED, ""
    return Stance.MENTIONED, ""
