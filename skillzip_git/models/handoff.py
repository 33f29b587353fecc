"""Replies from the user's coding agent: each request is a file, and so is its answer."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from skillzip_git.errors import InputError
from skillzip_git.models.advisor import Usage
from skillzip_git.models.requests import Request, Unusable
from skillzip_git.zip.tokens import count_tokens

WAITING = "waiting for handoff answers"
_REQUEST, _ANSWER = ".request.md", ".answer.json"
_FRESH = (
    "Answer in a fresh context, such as a new subagent, that has seen neither the skill nor requests of another kind. "
    "Read nothing but requests of this kind.\n\n"
)


def agent_skill() -> str:
    """The Agent Skill that runs the loop. A wheel holds a copy, and a checkout has it at the root."""
    packed = files("skillzip_git") / "skills/skillzip-handoff/SKILL.md"
    source = packed if packed.is_file() else Path(__file__).parents[2] / "skills/skillzip-handoff/SKILL.md"
    return source.read_text(encoding="utf-8")


class Handoff:
    """The folder holds open requests only. An answer that has been read lives on in the cache."""

    origin = "handoff"

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.open: dict[str, Path] = {}
        self.malformed: dict[Path, str] = {}

    def fetch(self, requests: Sequence[Request], usage: Usage) -> Iterator[tuple[Request, str | Unusable]]:
        waiting = False
        for request in requests:
            asking, answer = (self.folder / f"{request.name}{suffix}" for suffix in (_REQUEST, _ANSWER))
            reply = self._read(request, answer)
            if reply is None:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                asking.write_text(_explained(request, answer.name), encoding="utf-8")
                self.open[request.name], waiting = asking, True
                continue
            usage.calls += 1
            usage.input_tokens += count_tokens(request.instructions + request.data)
            usage.output_tokens += count_tokens(reply)
            yield request, reply
            asking.unlink(missing_ok=True)
            answer.unlink()
        if waiting:
            raise InputError(WAITING)

    def _read(self, request: Request, answer: Path) -> str | None:
        try:
            reply = answer.read_text(encoding="utf-8-sig")
            request.parse(reply)
        except FileNotFoundError:
            return None
        except (Unusable, UnicodeDecodeError) as fault:
            self.malformed[answer] = str(fault)
            return None
        return reply

    def sweep(self) -> list[Path]:
        """Deletes what belongs to no open request, and returns the answers among it."""
        found = [path for suffix in (_REQUEST, _ANSWER) for path in sorted(self.folder.glob(f"*{suffix}"))]
        stale = [path for path in found if path.name.partition(".")[0] not in self.open]
        for path in stale:
            path.unlink()
        if self.open:
            (self.folder / "INSTRUCTIONS.md").write_text(agent_skill(), encoding="utf-8")
        return [path for path in stale if path.name.endswith(_ANSWER)]


def _explained(request: Request, answer: str) -> str:
    context = _FRESH if request.kind in ("verify", "audit", "compare") else ""
    return (
        f"# skillzip-git request: {request.kind}\n\n"
        f"Write the reply to `{answer}`, beside this file, as plain JSON with no code fence. Edit no other file.\n"
        f"{context or chr(10)}{request.instructions}\n\n## Input\n\n```json\n{request.data}\n```\n"
    )
