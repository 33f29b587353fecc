"""Text to tokens."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import Stemmer

from skillzip_git.contract.language import lexicon
from skillzip_git.document.inline import ATOM, COMMENT, MARKUP, Inline, read_inline


class Kind(IntEnum):
    WORD = auto()
    # Code, a path, a flag, a URL or a short quotation: it means exactly what it spells.
    LITERAL = auto()
    NUMBER = auto()
    # A word inside a longer quotation: it is mentioned, so its "not" or "must" is not the sentence's.
    QUOTED = auto()
    # One character of a script that leaves no spaces between words, or a Hangul syllable.
    GLYPH = auto()
    PAUSE = auto()
    SYMBOL = auto()


class Token(NamedTuple):
    kind: Kind
    text: str
    # Lower case and without hyphens for a word; otherwise the text.
    word: str


_GLYPHS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u0e00-\u0e7f"
_QUOTE = r"\"[^\"]{1,400}+\"|(?<!\w)'[^'\s][^']{0,80}+'(?!\w)"
_TAG = r"</?[A-Za-z][\w -]{0,40}+>"
_TOKEN = re.compile(
    r"(?P<atom>\x01)"
    rf"|(?P<quote>{_QUOTE})"
    r"|(?P<word>(?:[Ee]\.g|[Ii]\.e)\.|[A-Za-z][a-z]*+(?:['-][A-Za-z]++)*+(?![A-Za-z0-9_]|[./:\\][\w/]|\(\)))"
    r"|(?P<number>(?:(?<![\w)])-)?\d++(?:[.,]\d++)*+(?![A-Za-z_]))"
    rf"|(?P<literal>https?://[^\s<>\x01)]*[^\s<>\x01).,;:!?]|{_TAG}"
    r"|(?:(?<![\w-])--?|[$@]|(?<!\w)(?:~?/|\.{1,2}/?))?+[A-Za-z0-9_]++(?:(?:[./\\=-]|::|'(?=[a-z]))[A-Za-z0-9_]++)*+(?:\(\))?+)"
    r"|(?P<pause>--++|\.\.\.|(?<!\S)-(?!\S)|[,;:.!?()—–，；：。！？、（）|])"
    r"|(?P<symbol>[<>!=]=|[-=]>|\S)",
    re.A,
)
_SPANNING = re.compile(r"[\"<'](?<!\w')")
_PIECE = re.compile(rf"(?:{_QUOTE}|{_TAG}|\S)+")
_ATOM = Token(Kind.LITERAL, ATOM, ATOM)
_GLYPH = re.compile(f"[{_GLYPHS}]")
_ACCENTED_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_PLAIN_WORDS = re.compile(r"[A-Za-z]+(?:['/-][A-Za-z]+)*")
_CAMEL_CASE = re.compile(r"\A[a-z]+[A-Z]")
_PARTS = re.compile(r"[^\W_]+")
_TYPOGRAPHY = {"’": "'", "‘": "'", "“": '"', "”": '"', "\ufe0f": "", MARKUP: "", COMMENT: " "}
_CONTRACTIONS = {"can't": ("can", "not"), "cannot": ("can", "not"), "won't": ("will", "not")}
_KINDS = {"literal": Kind.LITERAL, "number": Kind.NUMBER, "pause": Kind.PAUSE}
_ENDINGS = frozenset(".!。！;；,，:：")
# Without its hyphen each of these is another word.
_KEEP_HYPHEN = lexicon.words("re-sign re-cover re-create re-sort re-sent re-serve re-form re-lease re-solve")
# Its own cache is slower than none, and `stem` has one.
_stemmer = Stemmer.Stemmer("english", maxCacheSize=0)


def tokens_of(inline: Inline, start: int, end: int) -> tuple[Token, ...]:
    shadow = inline.shadow[start:end]
    text = unicodedata.normalize("NFC", shadow)
    for written, read in _TYPOGRAPHY.items():
        text = text.replace(written, read)
    # Only quotations and tags reach across spaces. The words between them recur, so each is split once.
    tokens = list(chain.from_iterable(map(_split, _PIECE.findall(text) if _SPANNING.search(text) else text.split())))
    at = offset = -1
    while (offset := shadow.find(ATOM, offset + 1)) >= 0:
        at = tokens.index(_ATOM, at + 1)
        tokens[at] = _literal(inline.atoms[start + offset])
    while tokens and tokens[-1].kind is Kind.PAUSE and tokens[-1].text in _ENDINGS:
        tokens.pop()
    return tuple(tokens)


def tokenize(markdown: str) -> tuple[Token, ...]:
    return tokens_of(read_inline(markdown), 0, len(markdown))


@lru_cache(maxsize=1 << 16)
def _split(text: str) -> tuple[Token, ...]:
    tokens: list[Token] = []
    position = 0
    while match := _TOKEN.search(text, position):
        found, group, position = match[0], match.lastgroup, match.end()
        if not text[match.start() : position + 1].isascii() and (accented := _accented(text, match.start())):
            position = match.start() + len(accented)
            tokens.append(Token(Kind.WORD, accented, accented.lower()))
        elif group == "quote":
            tokens += _quotation(found[1:-1])
        else:
            tokens += (_ATOM,) if group == "atom" else _classify(found, group or "")
    return tuple(tokens)


def _accented(text: str, start: int) -> str:
    """The word at `start`, if it is spelled with letters outside ASCII."""
    match = _ACCENTED_WORD.match(text, start, start + 60)
    word = _GLYPH.split(match[0], maxsplit=1)[0] if match else ""
    return "" if word.isascii() else word


def _quotation(text: str) -> list[Token]:
    if ATOM not in text and len(text.split()) <= 3 and len(text) <= (40 if text.isascii() else 8):
        return [_literal(" ".join(text.split()))]
    inner = [
        token._replace(kind=Kind.QUOTED) if token.kind in (Kind.WORD, Kind.PAUSE) else token for token in _split(text)
    ]
    return [Token(Kind.SYMBOL, '"', '"'), *inner, Token(Kind.SYMBOL, '"', '"')]


def _literal(text: str) -> Token:
    return Token(Kind.LITERAL, text, text)


@lru_cache(maxsize=1 << 16)
def _classify(text: str, group: str) -> tuple[Token, ...]:
    if group == "literal" and _PLAIN_WORDS.fullmatch(text) and not _CAMEL_CASE.search(text) and text.count("/") < 2:
        if "/" in text:
            left, right = text.split("/")
            return (*_classify(left, "word"), Token(Kind.SYMBOL, "/", "/"), *_classify(right, "word"))
        group = "word"
    if group == "word":
        word = text.lower()
        if word in _CONTRACTIONS or word.endswith("n't"):
            return tuple(Token(Kind.WORD, part, part) for part in _CONTRACTIONS.get(word, (word[:-3], "not")))
        return (Token(Kind.WORD, text, word if word in _KEEP_HYPHEN else word.replace("-", "")),)
    return (Token(_KINDS.get(group) or (Kind.GLYPH if _GLYPH.match(text) else Kind.SYMBOL), text, text),)


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    root: str = _stemmer.stemWord(lexicon.PARTICIPLES.get(word, word))
    return root


@cache
def _similar() -> dict[str, str]:
    return {stem(word): stem(head) for word, head in lexicon.SIMILAR_WORDS.items()}


def sense(word: str) -> str:
    """One name for all the words that an author might use for the same thing."""
    root = stem(lexicon.NUMBER_WORDS.get(word, word))
    return _similar().get(root, root)


@lru_cache(maxsize=1 << 16)
def _senses(token: Token) -> tuple[str, ...]:
    if token.kind in (Kind.WORD, Kind.QUOTED):
        is_telling = token.word not in lexicon.FUNCTION_WORDS and token.word[:1].isalpha()
        return tuple(map(sense, lexicon.ABBREVIATIONS.get(token.word, token.word).split())) if is_telling else ()
    if token.kind is Kind.LITERAL:
        return tuple(sense(part) for part in _PARTS.findall(token.text.lower())) or (token.text,)
    return (token.text,) if token.kind in (Kind.NUMBER, Kind.GLYPH) else ()


def content(tokens: Iterable[Token]) -> frozenset[str]:
    """What the tokens are about, for telling which sentence became which."""
    return frozenset(chain.from_iterable(map(_senses, tokens)))


def first_content(tokens: Iterable[Token]) -> frozenset[str]:
    """The content of the first token that has any."""
    return next(filter(None, (content([token]) for token in tokens)), frozenset())


def spelling(tokens: Sequence[Token]) -> str:
    """The tokens as one string that emphasis, wrapping and a capital first letter do not change."""
    plain, lowered = Kind.WORD, lexicon.FUNCTION_WORDS
    words = [word if kind is plain and word in lowered else text for kind, text, word in tokens]
    if tokens and tokens[0].kind is plain:
        words[0] = tokens[0].word
    return " ".join(words)


def plain_words(tokens: Iterable[Token]) -> list[str]:
    """The words, with "_" for each other token, so that code and quotations are not read as grammar."""
    word = Kind.WORD
    return [text if kind is word else "_" for kind, _, text in tokens]


def is_english(tokens: Sequence[Token]) -> bool:
    kinds = (Kind.WORD, Kind.GLYPH)
    words = [word for kind, _, word in tokens if kind in kinds]
    english = sum(map(str.isascii, words))
    is_known = not (lexicon.FUNCTION_WORDS.isdisjoint(words) and lexicon.VERBS.isdisjoint(words))
    return is_known and english * 8 >= len(words) * 7


@cache
def _opposites() -> frozenset[tuple[str, str]]:
    return frozenset((stem(a), stem(b)) for group in lexicon.OPPOSITES for a in group for b in group if a != b)


def are_opposite(first: str, second: str) -> bool:
    if (stem(first), stem(second)) in _opposites():
        return True
    short, long = sorted((first, second), key=len)
    return (
        (len(short) > 3 or (short in lexicon.VERBS and long.startswith("un")))
        and long not in ("input", "inline", "inside", "import", "inform")
        and any(
            long.startswith(prefix) and stem(long[len(prefix) :]) == stem(short) for prefix in lexicon.NEGATIVE_PREFIXES
        )
    )
