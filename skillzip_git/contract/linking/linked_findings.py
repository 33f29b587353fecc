"""What is worth telling about a skill's linked files: links that lead nowhere, and rules that two files state."""

from collections.abc import Hashable, Iterator

from skillzip_git.contract.changes import Finding, UnitType
from skillzip_git.contract.linking.links import leads_nowhere
from skillzip_git.contract.linking.mentions import mentions
from skillzip_git.contract.linking.placement import Site
from skillzip_git.contract.linking.tree import MAIN, Tree
from skillzip_git.contract.memory import Version
from skillzip_git.contract.proving.coverage import stands_alone
from skillzip_git.document.blocks import BlockKind

_FEWEST_WORDS = 3


def linked_findings(version: Version) -> list[Finding]:
    tree = Tree(version)
    return [*_dead_links(tree), *_repeats(tree)] if version.linked else []


def _dead_links(tree: Tree) -> Iterator[Finding]:
    for file in tree.own:
        document = tree.contract(file).document
        for mention in mentions(document.text, file):
            # A bare name may well be a file that the agent is to write.
            is_promised = mention.form == "link" or mention.written.startswith(("references/", "./references/"))
            if is_promised and leads_nowhere(tree, mention) and tree.contract(file).unit_at(mention.start):
                block = document.block_at(mention.start)
                is_quoted = mention.form == "link" and block.text.count("`", 0, mention.start - block.start) % 2
                if block.kind is not BlockKind.CODE and not is_quoted:
                    fault = f"has no heading “#{mention.anchor}”" if tree.target(mention) else "does not exist"
                    place = f" (linked in {file}:{document.line_at(mention.start)})" if file else ""
                    yield Finding(
                        "reference", _lines(tree, file, mention.start), f"“{mention.written}” {fault}{place}."
                    )


def _repeats(tree: Tree) -> Iterator[Finding]:
    first: dict[Hashable, Site] = {}
    for file in tree.own if len(tree.own) > 1 else ():
        for unit in tree.contract(file).units:
            if unit.type is UnitType.EVIDENCE or len(unit.content) < _FEWEST_WORDS or not stands_alone(unit):
                continue
            statement = unit.statement
            earlier = first.setdefault((statement.negated, statement.action + statement.guard), Site(file, unit))
            if earlier.file != file:
                places = " and ".join(_place(tree, site) for site in (earlier, Site(file, unit)))
                message = f"“{' '.join(unit.text.split())}” is stated in both {places}."
                yield Finding("suggestion", _lines(tree, earlier.file, earlier.unit.start), message)


def _place(tree: Tree, site: Site) -> str:
    line = tree.contract(site.file).document.line_at(site.unit.start)
    return f"{site.file}:{line}" if site.file else f"line {line}"


def _lines(tree: Tree, file: str, offset: int) -> tuple[int, ...]:
    """A finding's lines are the skill's. For a linked file, that is the line that leads there."""
    offsets = [offset] if file == MAIN else [route[0].start for route in tree.routes(file)[:1]]
    return tuple(map(tree.contract(MAIN).document.line_at, offsets))
