"""A skill and its sidecar as bytes, from the working tree or from git."""

from contextlib import suppress
from dataclasses import dataclass

from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.linking.mentions import is_own
from skillzip_git.contract.memory import Memory, Version
from skillzip_git.document.scan import MAX_CHARACTERS
from skillzip_git.errors import InputError
from skillzip_git.repo.files import decode, sidecar_of, with_lf
from skillzip_git.repo.sidecar import Sidecar, parse


@dataclass(frozen=True)
class Stored:
    path: str
    # None for a file that does not exist.
    skill: bytes | None = None
    sidecar: bytes | None = None
    # Why the files could not be read. It is raised on use, so that other skills are still processed.
    fault: str = ""
    # As in Version. Empty until `with_linked` has looked.
    linked: tuple[tuple[str, bytes | None], ...] = ()

    @property
    def exists(self) -> bool:
        return self.skill is not None or bool(self.fault)

    @property
    def size(self) -> int:
        return len(self.skill or b"")

    @property
    def content(self) -> tuple[bytes | None, bytes | None, str]:
        """Equal for two copies that differ in line ends at most."""
        return with_lf(self.skill), with_lf(self.sidecar), self.fault

    def is_like(self, other: "Stored") -> bool:
        """Whether the skill, its sidecar and its own linked files are the same, line ends aside."""
        ours, theirs = (
            {name: with_lf(content) for name, content in each.linked if content and is_own(name)}
            for each in (self, other)
        )
        return self.content == other.content and ours == theirs

    def linked_texts(self) -> tuple[tuple[str, str | None], ...]:
        return tuple((name, None if content is None else linked_text(content)) for name, content in self.linked)

    def text(self) -> str:
        if self.fault:
            raise InputError(self.fault)
        return decode(self.skill or b"")

    def parsed_sidecar(self, validate: bool = False) -> Sidecar | None:
        return None if self.sidecar is None else parse(sidecar_of(self.path), self.sidecar, validate)

    def memory(self, validate: bool = False) -> Memory:
        sidecar = self.parsed_sidecar(validate)
        return sidecar.memory if sidecar else Memory()

    def version(self, validate: bool = False) -> Version:
        version = Version(self.text(), self.memory(validate), self.linked_texts())
        for name, text in version.linked:
            if is_own(name) and len(text or "") > MAX_CHARACTERS:
                raise InputError(
                    f"it links {name}, which has more than {MAX_CHARACTERS:,} characters. "
                    "Split that file, or list it under `exclude`."
                )
        return version

    def baseline(self) -> Version:
        """As much of an earlier version as can be read, so that its repair can be committed."""
        text, memory = "", Memory()
        with suppress(InputError):
            # Raises for a text that is past a limit. The contract is cached, so the gate does not parse it again.
            text = contract_of(decode(self.skill or b"")).document.text
            memory = self.memory() if self.exists else memory
        return Version(text, memory, self.linked_texts())


def searchable(content: bytes | None) -> str:
    """The text in which to look for names. A file past the limit names nothing, so that it is refused at once."""
    text = linked_text(content or b"")
    return text if len(text) <= MAX_CHARACTERS else ""


def linked_text(content: bytes) -> str:
    """Stray bytes survive, so that a linked file in an old encoding does not stop every commit to its skill."""
    return content.decode(errors="surrogateescape")
