"""The length model: what a way of writing a contract costs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Costs:
    """Tokens charged on top of the text, for the reader's trouble with each abstraction."""

    definition: int = 4
    reference: int = 2
    scope: int = 1

    def overhead(self, definitions: int = 0, references: int = 0, scopes: int = 0) -> int:
        return definitions * self.definition + references * self.reference + scopes * self.scope
