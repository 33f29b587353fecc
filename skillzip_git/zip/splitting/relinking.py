"""Keeping a skill's links working while parts of it move to other files."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote, unquote

from skillzip_git.contract.linking.tree import anchors_of
from skillzip_git.document.blocks import BlockKind, Span
from skillzip_git.document.document import Document
from skillzip_git.document.edits import Edit

_TARGET = re.compile(
    r"(?<!`)(`++).*?(?<!`)\1(?!`)"
    r"|\]\(\s*+(?:<(?P<angled>[^<>\n]++)>|(?P<inline>[^\s()<>]++(?:\([^\s()]*+\)[^\s()<>]*+)*+))"
    r"|^ {0,3}\[(?!\^)[^\]\n]++\]:[ \t]++<?(?P<defined>[^\s<>]++)(?=>?[ \t]*+(?:[\"'(].*)?\r?$)"
    r"|\b(?:href|src)=[\"'](?P<html>[^\"'\n]++)",
    re.M,
)
_DEFINITION = re.compile(
    r"^ {0,3}(\[\^[^\]\n]+\](?=: )|\[[^\]\n]+\](?=:[ \t]+\S+[ \t]*(?:[\"'(].*)?\r?$))[^\r\n]*", re.M
)
_ABSOLUTE = re.compile(r"[A-Za-z][\w+.-]*:|[/~${]")


def link_targets(document: Document) -> Iterator[Span]:
    for block in document.blocks:
        if block.kind not in (BlockKind.CODE, BlockKind.FRONT_MATTER):
            for found in _TARGET.finditer(block.text):
                if found.lastgroup and not _ABSOLUTE.match(found[found.lastgroup]):
                    start, end = found.span(found.lastgroup)
                    yield block.start + start, block.start + end


def definitions(document: Document) -> dict[str, Span]:
    """The line that defines each label, such as `[guide]` or `[^1]`."""
    return {
        found[1].lower(): found.span()
        for found in _DEFINITION.finditer(document.text)
        if document.block_at(found.end() - 1).kind is BlockKind.PARAGRAPH
    }


class Relinker:
    def __init__(
        self, document: Document, name: str, moved: Sequence[tuple[Span, str]], heads: Mapping[str, str]
    ) -> None:
        """`moved` gives each stretch's file, in order, and `heads` what each file opens with. `name` is the skill's."""
        self._document, self._name, self._moved = document, name, moved
        self._starts = [start for (start, _), _ in moved]
        self._targets = list(link_targets(document))
        self._anchors = anchors_of(document) if any("#" in document.text[a:b] for a, b in self._targets) else {}
        self._places = self._new_anchors(heads) if self._anchors else {}

    def edits(self, span: Span, file: str) -> Iterator[Edit]:
        """For the links in a stretch that will stand in `file`, with offsets from its start."""
        for start, end in self._targets[
            bisect_right(self._targets, (span[0],)) : bisect_right(self._targets, (span[1],))
        ]:
            yield Edit(start - span[0], end - span[0], self._target(self._document.text[start:end], file))

    def _target(self, target: str, file: str) -> str:
        path, mark, anchor = target.partition("#")
        folder = posixpath.dirname(file)
        if posixpath.normpath(path or self._name) == self._name and (
            place := self._places.get(unquote(anchor).lower())
        ):
            home, renamed = place
            anchor = anchor if renamed == unquote(anchor).lower() else renamed
            if home == file:
                return f"{path if file == self._name else ''}#{anchor}"
            path = home if home != self._name else quote(home)
        if not path or not folder:
            return path + mark + anchor
        path = path.removeprefix("./")
        inside = path.removeprefix(f"{folder}/")
        return (inside or "./" if inside != path else f"../{path}") + mark + anchor

    def _file_at(self, offset: int) -> str:
        at = bisect_right(self._starts, offset) - 1
        return self._moved[at][1] if at >= 0 and offset < self._moved[at][0][1] else self._name

    def _new_anchors(self, heads: Mapping[str, str]) -> dict[str, tuple[str, str]]:
        """The file and name of each anchor afterwards. Headings with one title are numbered anew in each file."""
        titles = {(file, name): 1 for file, head in heads.items() for name in anchors_of(Document(head))}
        places = {}
        counts: dict[str, int] = {}
        for name, offset in self._anchors.items():
            stem, _, number = name.rpartition("-")
            title = stem if number == str(counts.get(stem)) else name
            counts[title] = counts.get(title, 0) + 1
            file = self._file_at(offset)
            earlier = titles.get((file, title), 0)
            titles[file, title] = earlier + 1
            places[name] = file, f"{title}-{earlier}" if earlier else title
        return places
