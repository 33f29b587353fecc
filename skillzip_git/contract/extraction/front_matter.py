"""Front matter, read key by key. It is often not valid YAML, so no parser is needed to read it."""

import re
from collections import deque
from collections.abc import Iterator

from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.sentences import sentence_spans
from skillzip_git.contract.language.words import Kind, Token, tokenize, tokens_of
from skillzip_git.document.blocks import Block, BlockKind
from skillzip_git.document.document import Document
from skillzip_git.document.inline import read_inline

_KEY = re.compile(r"^[\"']?([^\s:#\"'-][^\s:\"']*+)[\"']?[ \t]*:", re.M)
_VALUE = re.compile(r"\s*+(?:[|>][+-]?\d?\s++)?+(?P<quote>[\"']?)(?P<value>.*\S)(?P=quote)\s*", re.S)
_ENTRY = re.compile(r"[^\s,\[\]\"'(]++(?:\([^()\n]*+\))?")
_PROSE_KEYS = lexicon.words("description when_to_use compatibility")
_BOOKKEEPING_KEYS = lexicon.words(
    "version date author authors tags license category origin source created updated history verification"
)


def front_matter_units(block: Block, text: str) -> Iterator[Unit]:
    start, end = block.parts[0]
    keys = list(_KEY.finditer(text, start, end))
    for key, stop in zip(keys, [*(key.start() for key in keys[1:]), end], strict=False):
        found = _VALUE.fullmatch(text, key.end(), stop)
        value = found["value"] if found else ""
        if found and key[1] in _PROSE_KEYS:
            # YAML escapes are blanked in place, so that a change of quoting style changes no unit.
            inline = read_inline(value.replace('\\"', ' "').replace("''", "'*" if found["quote"] == "'" else "''"))
            inline = inline._replace(shadow=inline.shadow.replace("'*", "'\0"))
            for position, (begin, finish) in enumerate(sentence_spans(inline)):
                if tokens := tokens_of(inline, begin, finish):
                    at = found.start("value")
                    yield Unit(
                        UnitType.INTERFACE,
                        Form.SENTENCE,
                        block,
                        at + begin,
                        at + finish,
                        value[begin:finish],
                        tokens,
                        (),
                        position,
                        field=key[1],
                    )
            continue
        source = text[key.start() : stop].rstrip()
        entries = [entry for entry in _ENTRY.findall(re.sub(r"(?:\A|\s)#.*", "", value)) if entry != "-"]
        tokens = (*tokenize(key[1]), *(Token(Kind.LITERAL, entry, entry) for entry in entries))
        kind = UnitType.EVIDENCE if key[1] in _BOOKKEEPING_KEYS else UnitType.INTERFACE
        yield Unit(kind, Form.KEY, block, key.start(), key.start() + len(source), source, tokens, (), field=key[1])


def front_matter_of(document: Document) -> Block | None:
    return next((block for block in document.blocks[:1] if block.kind is BlockKind.FRONT_MATTER), None)


def yaml_fault(document: Document) -> str | None:
    """Why a strict loader would refuse the front matter."""
    import yaml  # Only a commit that edits front matter pays for this import.

    block = front_matter_of(document)
    try:
        # Events need no recursion, so deep nesting cannot overflow the C parser's stack.
        deque(yaml.parse(document.text[slice(*block.parts[0])] if block else "", yaml.CBaseLoader), maxlen=0)
    except (yaml.YAMLError, UnicodeError) as error:
        return str(getattr(error, "problem", None) or "it cannot be parsed")
    return None
