"""Which deleted skill an added one continues. Git's own similarity misses a small skill that was also edited."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from skillzip_git.repo.stored import Stored

_NAME = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*+---[ \t\r]*\n(?:(?!---).*\n)*?name:(.*)")
# A line that this many deleted skills share is boilerplate, and says nothing about which one was renamed.
_COMMON = 8


def match_renames(deleted: Sequence[Stored], added: Sequence[Stored]) -> dict[str, Stored]:
    """The earlier version of each added path that has one."""
    gone = {skill.path: skill for skill in deleted}
    renames: dict[str, Stored] = {}
    keys: tuple[Callable[[Stored], Hashable], ...] = (lambda skill: skill.content[0], _name, _checkpoint)
    for key in keys:
        waiting = defaultdict(list)
        for old in gone.values():
            waiting[key(old)].append(old.path)
        for new in added:
            if new.path not in renames and (value := key(new)) and waiting[value]:
                renames[new.path] = gone.pop(waiting[value].pop(0))
    for _, old_path, new_path in _similar(list(gone.values()), [new for new in added if new.path not in renames]):
        if old_path in gone and new_path not in renames:
            renames[new_path] = gone.pop(old_path)
    return renames


def _name(skill: Stored) -> bytes | None:
    found = _NAME.match(skill.skill or b"")
    return found[1].strip(b" \t\r\"'") if found else None


def _checkpoint(skill: Stored) -> bytes:
    """The part of a moved sidecar that `accept` leaves alone."""
    return (skill.content[1] or b"").partition(b'"memory"')[0]


def _similar(deleted: Sequence[Stored], added: Sequence[Stored]) -> list[tuple[int, str, str]]:
    """Pairs in which most of the shorter text is lines of the other, best first."""
    holders = defaultdict(list)
    sizes = {}
    for old in deleted:
        lines = _lines(old)
        sizes[old.path] = sum(map(len, lines))
        for line in lines:
            holders[line].append(old.path)
    pairs = []
    for new in added:
        lines = _lines(new)
        shared: Counter[str] = Counter()
        for line in lines:
            if len(holders[line]) < _COMMON:
                shared.update(dict.fromkeys(holders[line], len(line)))
        size = sum(map(len, lines))
        pairs += [(-count, path, new.path) for path, count in shared.items() if 2 * count > min(size, sizes[path])]
    return sorted(pairs)


def _lines(skill: Stored) -> set[bytes]:
    return {line.strip() for line in (skill.skill or b"").splitlines()}
