"""A skill together with the files that it leads to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from skillzip_git.contract.extraction.extract import Contract, contract_of
from skillzip_git.contract.extraction.references import slug
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.linking.mentions import Mention, is_own, mentions, skill_name
from skillzip_git.contract.memory import Version
from skillzip_git.document.blocks import BlockKind
from skillzip_git.document.document import Document

MAIN = ""
# The sentences that lead from the skill to a file, outermost first. The skill itself has the empty route.
Route = tuple[Unit, ...]

_DEFINITION = re.compile(r"^ {0,3}(\[[^\]\n]+\]): ", re.M)
_HTML_ANCHOR = re.compile(r"<\w+\s[^<>]{0,200}?\b(?:name|id)=[\"']([^\"']+)")
_REFUSAL = re.compile(r"\b(?:not|never|don't|no need to)\s+(?:\w+\s+)?(?:read|load|open|use|follow|consult)\b", re.I)
_MOST_ROUTES = 12


class Tree:
    """Files are named by their path from the skill's folder."""

    def __init__(self, version: Version, other: Version | None = None, main: Contract | None = None) -> None:
        """A file that `version` says nothing about is taken to be as `other` has it.

        Units are compared by identity, so whoever has read the skill already passes that reading as `main`.
        """
        self.known = dict((*(other.linked if other else ()), *version.linked))
        self.stated = version.linked
        self.texts = {MAIN: version.text}
        self._contracts: dict[str, Contract] = {MAIN: main} if main else {}
        self._anchors: dict[str, dict[str, int]] = {}
        self._routes: dict[str, list[Route]] = {MAIN: [()]}
        self._sources: dict[str, list[tuple[str, int]]] = defaultdict(list)
        own = [MAIN]
        for file in own:
            for path, start in self._leads(file):
                self._sources[path].append((file, start))
                if path not in self.texts:
                    self.texts[path] = self.known[path] or ""
                    own += [path] if is_own(path) else []
        # The files that make up the contract. Other skills are only places that text can move to.
        self.own = own

    def _leads(self, file: str) -> Iterator[tuple[str, int]]:
        text = self.texts[file]
        yield from ((path, mention.start) for mention in mentions(text, file) if (path := self.target(mention)))
        for path, sibling in self.known.items():
            if sibling and (name := skill_name(path)):
                word = re.escape(name)
                marked = word if "-" in name else rf"(?<=[`*/:]){word}|{word}(?=\W{{1,3}}skill)|(?<=skill ){word}"
                yield from ((path, found.start()) for found in re.finditer(rf"(?<![\w-])(?:{marked})(?![\w-])", text))

    def target(self, mention: Mention) -> str | None:
        return next((path for path in mention.paths if self.known.get(path) is not None), None)

    def is_missing(self, mention: Mention) -> bool:
        return self.target(mention) is None and mention.paths[0] in self.known

    def contract(self, file: str) -> Contract:
        if file not in self._contracts:
            self._contracts[file] = contract_of(self.texts[file])
        return self._contracts[file]

    def anchors(self, file: str) -> dict[str, int]:
        if file not in self._anchors:
            self._anchors[file] = anchors_of(self.contract(file).document)
        return self._anchors[file]

    def routes(self, file: str) -> list[Route]:
        if file not in self._routes:
            # Files may link each other, and a circle leads nowhere.
            self._routes[file] = []
            self._routes[file] = [
                (*route, pointer)
                for source, pointer in self.pointers(file)
                for route in self.routes(source)[:1]
                if not _REFUSAL.search(pointer.text) or not lexicon.CONDITIONS.isdisjoint(pointer.spelling.split())
            ][:_MOST_ROUTES]
        return self._routes[file]

    def pointers(self, file: str, with_definitions: bool = False) -> list[tuple[str, Unit]]:
        """The units that link or name the file, each with the file that it stands in."""
        found = []
        for source, start in self._sources.get(file, ()):
            contract = self.contract(source)
            text = contract.document.text
            places = [start]
            if label := _DEFINITION.match(text, contract.document.line_start(start)):
                places = [use.start() for use in re.finditer(rf"{re.escape(label[1])}(?![:(])", text, re.I)]
                places += [start] if with_definitions else []
            found += [(source, unit) for unit in map(contract.unit_at, places) if unit and not unit.field]
        return list(dict.fromkeys(found))

    def is_imported(self, file: str) -> bool:
        """Whether the file loads with the skill, and not on demand."""
        return file in self._imports

    @cached_property
    def _imports(self) -> set[str | None]:
        return {self.target(mention) for mention in mentions(self.texts[MAIN]) if mention.form == "import"}


def anchors_of(document: Document) -> dict[str, int]:
    """Each name that a link can end in, with the offset that it leads to."""
    anchors = {found[1].lower(): found.start() for found in _HTML_ANCHOR.finditer(document.text)}
    seen: Counter[str] = Counter()
    for block in document.blocks:
        if block.kind is BlockKind.HEADING:
            name = slug(document.text[slice(*block.parts[0])])
            anchors[f"{name}-{seen[name]}" if seen[name] else name] = block.start
            seen[name] += 1
    return anchors
