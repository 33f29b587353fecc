"""The words of an order, less the differences of form that never change its meaning."""

from collections.abc import Sequence
from functools import lru_cache

from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.words import stem

Terms = tuple[str, ...]

CLAUSE_GUARDS = lexicon.words("if unless until before after while")
# "A new branch" is not "the new branch".
_TOLD_BY_ARTICLE = lexicon.words("few little most least new fresh different separate second only")


def action_terms(action: Sequence[str], negated: bool) -> Terms:
    rest = [word for at, word in enumerate(action[1:], 1) if not _is_filler(action, at, negated)]
    return (_verb(action[0], action), *map(singular, rest))


def guard_terms(guard: list[str]) -> Terms:
    if len(guard) > 2 and guard[1] == "you" and guard[2] in lexicon.VERBS:
        return (guard[0], *action_terms(guard[2:], False))
    if len(guard) > 1 and guard[0] in CLAUSE_GUARDS and guard[1].endswith("ing"):
        return (guard[0], *action_terms(guard[1:], False))
    return tuple(singular(word) for at, word in enumerate(guard) if not _is_filler(guard, at, False))


def _verb(word: str, action: Sequence[str]) -> str:
    root = stem(word)
    base = next((form for form in (word, root, root + "e", root[:-1] + "y") if form in lexicon.SAME_VERBS), None)
    if root == "save" and "to" in action:
        return "write"
    # To change directory is to go there.
    if root == "chang" and "folder" in action[1:3]:
        return root
    if root in ("check", "confirm", "ensur") and action[1:2] == ["that"]:
        return "verifi"
    # A particle makes another verb: "pick up" is not "choose up".
    return stem(lexicon.SAME_VERBS[base]) if base and not {"up", "out", "off"} & set(action) else root


def _is_filler(words: Sequence[str], at: int, negated: bool) -> bool:
    word, following = words[at], words[at + 1] if at + 1 < len(words) else ""
    if word == ",":
        return following in ("and", "or") and words.count(",") > 1
    return (word in lexicon.ARTICLES and following not in _TOLD_BY_ARTICLE) or (negated and word == "any")


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    if (
        not word.islower()
        or not word.isalpha()
        or word in lexicon.FUNCTION_WORDS
        or len(word) < 4
        or word.endswith(("ss", "us", "is"))
    ):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "shes", "ranches", "tches")) else word.removesuffix("s")
