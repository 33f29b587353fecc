"""Two rules that traded their cases. Each alone reads as an edit, and together they turn each other around."""

from collections.abc import Sequence

from skillzip_git.contract.alignment.match import Match
from skillzip_git.contract.changes import ChangeKind, UnitType
from skillzip_git.contract.edits.drift import Drift
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.words import content

_PASSING = (ChangeKind.EDITED, ChangeKind.REWORDED, ChangeKind.NARROWED, ChangeKind.REFINED)
_PLAIN_VERBS = lexicon.words("use run call apply execute invoke check review")
_TRADED = Drift(ChangeKind.RESCOPED, "it traded its case with another rule")


def exchanges(matches: Sequence[Match]) -> dict[Unit, Match]:
    trades = {}
    for match in matches:
        old = match.old
        for new in match.new if match.drift.kind in _PASSING and old.form is Form.SENTENCE else ():
            lost, gained = old.content - new.content, new.content - old.content
            # Numbers that change places are two edited values, and "use" and "run" are two rewordings.
            is_verb = lost == content(old.tokens[:1]) and {old.tokens[0].word, new.tokens[0].word} <= _PLAIN_VERBS
            if (
                old.type is not UnitType.EVIDENCE
                and not is_verb
                and all(any(map(str.isalpha, words)) for words in (lost, gained))
            ):
                trades[lost, gained] = match._replace(new=(new,), drift=_TRADED)
    return {match.old: match for (lost, gained), match in trades.items() if (gained, lost) in trades}
