"""A model's reading of a skill's requirements, less whatever the text does not support."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from skillzip_git.contract.judging.claims import word_run
from skillzip_git.contract.judging.wording import Wording
from skillzip_git.contract.language.words import tokenize
from skillzip_git.zip.advice.protocols import Requirement, Requirements, Shown


@dataclass
class Reading:
    """By passage id."""

    requirements: dict[str, list[Requirement]] = field(default_factory=lambda: defaultdict(list))
    # Passages that the model could not type with confidence. They become locked residual.
    doubted: set[str] = field(default_factory=set)
    # Passages with a workflow edge, which therefore keep their place.
    ordered: set[str] = field(default_factory=set)
    faults: list[tuple[Requirement, str]] = field(default_factory=list)


def reading_of(answers: Iterable[Requirements | None], passages: Sequence[Shown]) -> Reading:
    reading = Reading()
    known = {passage.id: (at, passage) for at, passage in enumerate(passages)}
    for requirement in (each for answer in answers if answer for each in answer.requirements):
        if fault := _fault(requirement, known):
            reading.faults.append((requirement, fault))
            continue
        reading.requirements[requirement.passage].append(requirement)
        if not requirement.confident:
            reading.doubted.add(requirement.passage)
        if requirement.follows not in ("", requirement.passage):
            reading.ordered |= {requirement.passage, requirement.follows}
    return reading


def _fault(requirement: Requirement, known: Mapping[str, tuple[int, Shown]]) -> str:
    if requirement.passage not in known:
        return "cites a passage that does not exist"
    at, passage = known[requirement.passage]
    quote = word_run(tokenize(requirement.quote))
    if not quote or quote not in word_run(tokenize(passage.text)):
        return "quotes words that the passage does not have"
    negations = Wording([requirement.quote]).negations
    opens_with_denial = any(each.word.at < 2 and each.word.token.word in ("not", "never") for each in negations)
    might_deny = bool(negations) or bool(Wording([passage.under]).negations) or "mistake" in passage.under.lower()
    if (requirement.negated and not might_deny) or (opens_with_denial and not requirement.negated):
        return "has another polarity than its quotation"
    if requirement.tool.strip("`") not in passage.text:
        return "names a tool that the passage does not"
    if requirement.follows and known.get(requirement.follows, (at + 1,))[0] > at:
        return "follows a step that does not come before it"
    return ""
