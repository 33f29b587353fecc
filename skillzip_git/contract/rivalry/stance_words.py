"""The English that tells rival instructions from ones that can both be followed. Verbs are stems."""

from itertools import product

from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.words import stem


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


# Not "open" and "close", or "upload" and "download": one does those in turn.
RIVAL_VERBS = frozenset(
    frozenset(pair)
    for one, other in [
        ("include add keep", "exclude omit"),
        ("include", "skip ignore delete drop strip"),
        ("add", "delete strip"),
        ("keep", "delete discard drop strip overwrite"),
        ("enable activate", "disable deactivate"),
        ("allow accept approve permit", "deny forbid block reject refuse disallow prohibit"),
        ("show reveal expose", "hide mask redact suppress"),
        ("increase raise maximize", "decrease lower reduce minimize"),
        ("run check validate verify", "skip"),
        ("follow respect honor use report log", "ignore"),
        ("report log", "hide suppress"),
        ("continue proceed", "stop abort"),
        ("trust", "distrust"),
        ("prepend", "append"),
        ("expand", "collapse"),
        ("uppercase", "lowercase"),
        ("leftalign", "rightalign"),
    ]
    for pair in product(_stems(one), _stems(other))
)
VERBS_WITH_RIVALS = frozenset().union(*RIVAL_VERBS)
# These pick one way of doing a thing. "Validate the input" and "Validate the output" only pick two things.
CHOOSING_VERBS = _stems("use prefer choose favor")
SETTING_VERBS = _stems("set limit cap round default truncate restrict pin pad wrap")
ARRANGING_VERBS = SETTING_VERBS | _stems("sort order rank list put place align indent keep make mark treat turn leave")
PRODUCING_VERBS = _stems("return output emit print write store pass give provide report show")
# These are done for each value in turn: one tests with a network and without.
COVERING_VERBS = _stems("test support handle cover benchmark")
REJECTING_VERBS = _stems("reject skip ignore delete drop discard exclude flag refuse block")
FORMS = lexicon.words("absolute relative short long brief detailed concise verbose")
# Each is the other half of a pair of things, not a rival way of doing one thing.
COUNTERPARTS = lexicon.words("input output request response import export upload download")
NUMBERED_THINGS = lexicon.words("step phase section line column row page version port level tier")
CODED_THINGS = lexicon.words("error response status code redirect")
MANNERS = lexicon.words("""
ascending descending increasing decreasing uppercase lowercase parallel sequentially serially sequence manually
automatically synchronously asynchronously
""")
MORE_OPPOSITES = frozenset(
    frozenset(map(stem, pair.split("/")))
    for pair in lexicon.words("""
    increasing/decreasing parallel/serially parallel/sequence single/double singular/plural active/passive light/dark
    enabled/disabled start/end beginning/end verbose/concise brief/detailed horizontal/vertical portrait/landscape
    allowed/forbidden allowed/prohibited permitted/forbidden permitted/prohibited casesensitive/caseinsensitive
    """)
)
