"""In Python and YAML, indentation says what a line stands under."""

from collections.abc import Iterator

from skillzip_git.contract.alignment.align import Alignment
from skillzip_git.contract.changes import Change, ChangeKind, Excerpt, UnitType
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.document.blocks import Block, BlockKind

_LANGUAGES = ("python", "py", "python3", "yaml", "yml")
_DEEPEST = 16


def unnested_lines(alignment: Alignment) -> Iterator[Change]:
    """Lines that kept their neighbours and left the `if` or the key that they stood under."""
    for block in alignment.old.document.blocks:
        if block.kind is BlockKind.CODE and block.info in _LANGUAGES and (twins := _twins(alignment, block)):
            now = dict(_parents(alignment.new, next(iter(twins.values())).block))
            for line, over in _parents(alignment.old, block):
                twin, parent = twins.get(line), twins.get(over[-1]) if over and over[-1].text.endswith(":") else None
                is_kept = twin in now and parent in now and line.type is not UnitType.EVIDENCE
                if twin and parent and is_kept and parent.start < twin.start and parent not in now[twin]:
                    excerpts = _with_indent(alignment.old, line), _with_indent(alignment.new, twin)
                    yield Change(ChangeKind.RESCOPED, line.type, *excerpts, f"no longer under `{parent.text}`")


def _twins(alignment: Alignment, block: Block) -> dict[Unit, Unit]:
    """The lines that the new version has too, or nothing if the block is unchanged."""
    old, new, places = alignment.old, alignment.new, alignment.places
    home = new.document.block_at(places[block.start]) if block.start in places else None
    if home and home.text == block.text:
        return {}
    lines = old.units_of(block)
    if home and [line.text for line in lines] == [line.text for line in new.units_of(home)]:
        return dict(zip(lines, new.units_of(home), strict=True))
    placed = ((line, new.unit_at(places[line.start])) for line in lines if line.start in places)
    return {line: twin for line, twin in placed if twin and twin.text == line.text}


def _parents(contract: Contract, block: Block) -> Iterator[tuple[Unit, tuple[Unit, ...]]]:
    """Each line with the lines that it is indented under, outermost first."""
    open_ones: list[tuple[int, Unit]] = []
    for line in contract.units_of(block):
        if line.text.startswith("#"):
            continue
        # YAML lets a list stand at the indentation of its key.
        depth = line.start - contract.document.line_start(line.start) + line.text.startswith("- ")
        while open_ones and open_ones[-1][0] >= depth:
            open_ones.pop()
        yield line, tuple(each for _, each in open_ones[-_DEEPEST:])
        open_ones.append((depth, line))


def _with_indent(contract: Contract, line: Unit) -> Excerpt:
    document = contract.document
    return contract.excerpt_at(document.line_start(line.start), line.end, document.scope_of(line.block), (line.key,))
