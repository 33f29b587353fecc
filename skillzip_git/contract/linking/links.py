"""Links between a skill's files: those that a change broke, and those that lead nowhere."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from skillzip_git.contract.alignment.align import Alignment
from skillzip_git.contract.alignment.diff import in_files
from skillzip_git.contract.changes import Change, ChangeKind
from skillzip_git.contract.linking.mentions import Mention, is_own, mentions
from skillzip_git.contract.linking.placement import Site
from skillzip_git.contract.linking.tree import MAIN, Tree

_LOCAL_ANCHOR = re.compile(r"\]\(#([^)\s]+)\)")


def broken_links(
    trees: tuple[Tree, Tree], alignments: Mapping[str, Alignment], heirs: Mapping[Site, Site]
) -> Iterator[Change]:
    """Links that led somewhere and no longer do. `heirs` tells where a unit that moved between files came from."""
    before, after = trees
    origins = {
        Site(file, unit): Site(file, match.old)
        for file, alignment in alignments.items()
        for match in alignment.matches
        for unit in match.new
    } | dict(heirs)
    for file in after.own:
        earlier = {(each.written, each.anchor): each for each in mentions(before.texts.get(file, ""), file)}
        for mention in mentions(after.texts[file], file):
            same, target = earlier.get((mention.written, mention.anchor)), after.target(mention)
            is_untouched = same and target == before.target(same) and target not in alignments
            # Another skill may be deleted or edited without answering to this one.
            is_theirs = same and not is_own(before.target(same) or MAIN)
            if is_untouched or is_theirs or not leads_nowhere(after, mention):
                continue
            new = _site(after, file, mention.start)
            old = _site(before, file, same.start) if same else new and origins.get(new)
            if old and new and (_leads_on(before, same) if same else _lost_a_link(trees, old, new)):
                yield _broken(trees, old, new, mention.written + (f"#{mention.anchor}" if mention.anchor else ""))
    for new, old in heirs.items():
        for link in _LOCAL_ANCHOR.finditer(new.unit.text) if is_own(new.file) else ():
            name = unquote(link[1]).lower()
            if name in before.anchors(old.file) and name not in after.anchors(new.file):
                yield _broken(trees, old, new, f"#{link[1]}")


def leads_nowhere(tree: Tree, mention: Mention) -> bool:
    target = tree.target(mention)
    if target and mention.anchor and tree.texts.get(target) and not re.fullmatch(r"l\d+(?:-l\d+)?", mention.anchor):
        return mention.anchor not in tree.anchors(target)
    return tree.is_missing(mention)


def _leads_on(tree: Tree, mention: Mention) -> bool:
    return tree.target(mention) is not None and not leads_nowhere(tree, mention)


def _lost_a_link(trees: tuple[Tree, Tree], old: Site, new: Site) -> bool:
    before, after = (
        sum(_leads_on(tree, mention) for mention in mentions(site.unit.text, site.file))
        for tree, site in zip(trees, (old, new), strict=True)
    )
    return after < before


def _site(tree: Tree, file: str, offset: int) -> Site | None:
    unit = tree.contract(file).unit_at(offset)
    return Site(file, unit) if unit else None


def _broken(trees: tuple[Tree, Tree], old: Site, new: Site, link: str) -> Change:
    before, after = trees[0].contract(old.file).excerpt([old.unit]), trees[1].contract(new.file).excerpt([new.unit])
    change = Change(ChangeKind.BROKEN, old.unit.type, before, after, f"“{link}” no longer leads anywhere")
    return in_files(change, old.file, new.file)
