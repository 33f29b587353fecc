"""Splitting a compound order into the orders that it includes."""

from itertools import groupby, pairwise

from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.terms import CLAUSE_GUARDS, singular

_UNSAFE_TO_SPLIT = (
    lexicon.LEANING_WORDS
    | (lexicon.CONNECTIVES - {"and"})
    | lexicon.NEGATORS
    | lexicon.words("only either both between , ; : ( — /")
)


def both_halves(action: list[str], negated: bool) -> list[list[str]]:
    """Both halves of "do A and B" or "never A or B", when nothing in it could belong to both."""
    halves = _halves(action, negated)
    if halves is None or not _UNSAFE_TO_SPLIT.isdisjoint(halves[2]) or (negated and halves[1] != "or"):
        return []
    left, _, right = halves
    if len(left) == 1:
        # Two verbs share one object.
        return (
            [[*left, *right[1:]], right]
            if _is_clause(right)
            or (negated and len(right) > 1 and right[1].isalpha() and right[0] not in lexicon.FUNCTION_WORDS)
            else []
        )
    if _is_clause(right):
        return [] if _has_tail(right) else [left, right]
    is_plain = lexicon.PREPOSITIONS.isdisjoint(left) and not _has_tail(right) and len(right) < 4
    two_plurals = len(left) == 2 and len(right) == 1 and all(singular(word) != word for word in (left[1], right[0]))
    is_pair = two_plurals or right[0] in lexicon.DETERMINERS or right[0][0] == "`" == left[-1][0]
    return [left, [left[0], *right]] if is_plain and is_pair else []


def listed(action: list[str], negated: bool) -> list[list[str]]:
    """Each of three or more, in "never move, copy or delete X" and "lint the code, run the tests and tag the build"."""
    joint = "or" if negated else "and"
    if "," not in action or action.count(joint) != 1 or _is_anothers(action):
        return []
    pieces = [list(piece) for is_joint, piece in groupby(action, lambda word: word in (",", joint)) if not is_joint]
    is_plain = all(_UNSAFE_TO_SPLIT.isdisjoint(piece) and {"and", "or"}.isdisjoint(piece) for piece in pieces)
    if len(pieces) < 3 or action[-len(pieces[-1]) - 1] != joint or not is_plain:
        return []
    *first, last = pieces
    if all(len(piece) == 1 for piece in first) and all(piece[0] in lexicon.VERBS for piece in pieces) and last[1:]:
        return [[piece[0], *last[1:]] for piece in pieces] if negated and last[1] not in lexicon.PREPOSITIONS else []
    return pieces if all(_is_clause(piece) and not _has_tail(piece) for piece in pieces) else []


def first_half(action: list[str], negated: bool) -> list[list[str]]:
    """The first half alone, which stands complete even where the second leans on it."""
    # Without the comma, "do not skip it because it is slow" may ban only that excuse.
    reason = next((at for at, pair in enumerate(pairwise(action)) if pair == (",", "because")), 0)
    if reason > 1 and (CLAUSE_GUARDS | {",", ";", "but", "except", "only"}).isdisjoint(action[reason + 1 :]):
        return [action[:reason]]
    halves = _halves(action, negated)
    if (
        halves is None
        or len(halves[0]) < 2
        or not (CLAUSE_GUARDS | {"only", ",", "(", "when", "where"}).isdisjoint(halves[2])
    ):
        return []
    left, joint, right = halves
    opens_clause = (
        joint == ", and"
        or _is_clause(right)
        or (right[0] in lexicon.VERBS and not lexicon.PRONOUNS.isdisjoint(right[1:2]))
    )
    # In "log and temp files" the first half lacks its noun. A plural or a second "the" shows that it has one.
    has_own_noun = singular(left[-1]) != left[-1] or right[0] in lexicon.DETERMINERS
    if opens_clause:
        return [left] if joint == ", and" or not (negated and _has_tail(right)) else []
    is_bare_noun = len([word for word in right if word not in lexicon.DETERMINERS]) <= 2 and not _has_tail(right)
    return [left] if has_own_noun and is_bare_noun else []


def _halves(action: list[str], negated: bool) -> tuple[list[str], str, list[str]] | None:
    joints = [at for at, word in enumerate(action) if word in ("and", "or")]
    if len(joints) != 1 or not 0 < joints[0] < len(action) - 1 or action[0] in lexicon.COLLECTIVE_VERBS:
        return None
    left, joint, right = action[: joints[0]], action[joints[0]], action[joints[0] + 1 :]
    new_clause = left[-1] == "," and joint == "and" and right[0] in lexicon.VERBS
    # "Do A or B" requires neither, and "never A and B" forbids neither.
    if joint != ("or" if negated else "and") and not new_clause:
        return None
    if _is_anothers(left) and right[0] in lexicon.VERBS:
        return None
    left = left[:-1] if new_clause else left
    return (left, ", and" if new_clause else joint, right) if _UNSAFE_TO_SPLIT.isdisjoint(left) else None


def _is_anothers(words: list[str]) -> bool:
    """After "tell the user to save" or "let the user save", a further verb may be the user's too."""
    has_infinitive = any(word == "to" and following in lexicon.VERBS for word, following in pairwise(words))
    return has_infinitive or words[0] in ("let", "help", "have", "make", "ensure", "watch")


def _is_clause(words: list[str]) -> bool:
    """Whether the words are a verb and its object. Before "the", any word that is no plural will do for a verb."""
    if len(words) < 2:
        return False
    if words[0] in lexicon.VERBS:
        return words[1] in lexicon.DETERMINERS or words[1][0] == "`"
    return may_be_verb(words[0]) and words[1] in ("the", "every")


def may_be_verb(word: str) -> bool:
    return (
        word.isalpha()
        and word not in lexicon.FUNCTION_WORDS
        and not word.endswith(("ing", "ed"))
        and singular(word) == word
    )


def _has_tail(words: list[str]) -> bool:
    """Whether the words end in something that may qualify both halves."""
    return not (lexicon.PREPOSITIONS | CLAUSE_GUARDS | lexicon.COPULAS).isdisjoint(words) or words[-1].endswith(
        ("ly", "ed", "ing")
    )
