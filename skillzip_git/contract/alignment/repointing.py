"""Keeping "step 3" pointed at its step when the steps are renumbered."""

from collections.abc import Iterator, Mapping

from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.references import Reference, References
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language.words import spelling, tokenize
from skillzip_git.document.blocks import Block
from skillzip_git.document.edits import Edit, apply_edits


class Repointing:
    def __init__(self, old: Contract, new: Contract, places: Mapping[int, int]) -> None:
        self._old, self._new, self._places = old, new, places
        self.before, self.after = References(old), References(new)

    def disturbed(self) -> set[tuple[str, str]]:
        """The names whose bearers changed. Only references to these can have broken by themselves."""
        return {
            name
            for name, blocks in self.before.named.items()
            if [block.text for block in blocks] != [block.text for block in self.after.named.get(name, ())]
        }

    def heir(self, target: Block) -> Block | None:
        """What a numbered item or heading became. A heading is found again by its title, whatever its number."""
        if target.start in self._places:
            return self._new.document.block_at(self._places[target.start])
        was = self._old.frame_opened_by(target)
        same = self._new.frames_named(was.name) if was else []
        return same[0].scope.opener if was and len(same) == 1 == len(self._old.frames_named(was.name)) else None

    def new_wording(self, reference: Reference) -> str:
        """An old reference as it must now read to mean the same step."""
        targets = self.before.targets(reference) if reference.kind == "step" else []
        heir = self.heir(targets[0]) if len(targets) == 1 else None
        number = self.after.number_over(heir) if heir else None
        return reference.text.replace(reference.name, number) if number else reference.text

    def explains(self, old: Unit, new: Unit) -> bool:
        """Whether the two differ only in step numbers that followed their steps."""
        edits = [
            Edit(
                reference.start - old.start,
                reference.start - old.start + len(reference.text),
                self.new_wording(reference),
            )
            for reference in self.before.near(old.start)
            if reference.kind == "step" and old.start <= reference.start < old.end
        ]
        return bool(edits) and spelling(tokenize(apply_edits(old.text, edits))) == new.spelling

    def edits(self) -> Iterator[Edit]:
        """Edits to the new text for each reference that it left as it was."""
        for block in self._old.document.blocks:
            references = self.before.within(block)
            if not references or block.start not in self._places:
                continue
            successors = self.after.within(self._new.document.block_at(self._places[block.start]))
            for was, now in zip(references, successors, strict=False):
                if was.text == now.text != (wording := self.new_wording(was)):
                    yield Edit(now.start, now.start + len(now.text), wording)
