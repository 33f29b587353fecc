"""Reports built from parts, so that rendering is tested apart from the gate."""

from skillzip_git.contract.changes import Change, ChangeKind, Excerpt, UnitType, Verdict
from skillzip_git.report.results import SkillReport, Status


def excerpt(text, line=10, scope=()):
    return Excerpt(text, line, line, 0, len(text), scope, ())


def change(kind, old=None, new=None, *, unit="rule", id="a1b2c3", scope=(), **fields):
    before, after = old and excerpt(old, 10, scope), new and excerpt(new, 12, scope)
    return Change(ChangeKind(kind), UnitType(unit), before, after, id=id, **fields)


def skill(*changes, path="release/SKILL.md", status="changed", claims=(), **fields):
    verdict = Verdict(changes, (*claims, *(each.approval for each in changes if each.approval)))
    fields = {"blocking": tuple(verdict.blocking()), "tokens_before": 200, "tokens_after": 150} | fields
    return SkillReport(path, Status(status), verdict, **fields)


REMOVED = change("removed", "Never push to main.")
WEAKENED = change("weakened", "You must run the tests.", "You may run the tests.", id="d4e5f6", detail="must → may")
ADDED = change("added", new="Sign the tag.", unit="step", id="")
REWORDED = change("reworded", "Keep the notes short.", "Keep the notes brief.")
EDITED = change("edited", "Wait 5 minutes.", "Wait 9 minutes.")
