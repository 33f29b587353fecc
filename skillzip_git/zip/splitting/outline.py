"""A skill's sections, and which of them every task needs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.references import step_number
from skillzip_git.contract.language.frames import Frame, Role, Topic
from skillzip_git.contract.language.mood import opens_with_verb
from skillzip_git.contract.language.words import is_english, tokenize
from skillzip_git.document.blocks import Block, BlockKind
from skillzip_git.document.scopes import Scope, ScopeKind


class Need(StrEnum):
    """Why text stays in the skill."""

    FRONT_MATTER = "front matter"
    INTERFACE = "says when the skill applies"
    RULES = "global rules"
    WORKFLOW = "main workflow"
    OUTPUT = "output contract"
    DIRECTORY = "says where to read on"
    LOADER = "holds text that works only in the skill itself"
    LOCKED = "holds a locked rule"
    REFERRED_TO = "other text refers to it"
    UNPROVED = "the gate would not pass its move"
    SHORT = "no longer than a line that points to it"


@dataclass(eq=False)
class Section:
    frame: Frame
    opener: Block
    # From the start of its heading's line to the start of whatever follows it.
    start: int
    end: int
    children: list["Section"] = field(default_factory=list)
    need: Need | None = None

    def walk(self) -> Iterator["Section"]:
        yield self
        for child in self.children:
            yield from child.walk()


_STEP = re.compile(
    r"\W*(?:(?:step|phase|stage|adım)\s*\d|第.{1,3}[步阶階]|(?:步骤|步驟|ステップ|단계)\s*\d|\d+\s*단계)", re.I
)
_WORKFLOW = re.compile(
    r"\b(?:workflows?|procedure|steps|stepbystep|process$"
    r"|loop$|cycle$|phases$|stages$|quick ?start|instructions$|how it works|iş akışı)"
    r"|^(?:usage|how to use(?: this skill)?|(?:your )?task|final .*|finish|wrap ?up)$|\bpreflight\b"
    r"|[二三四五六七八九十] 步|流 程|步 骤|步 驟|手 順|ワ ー ク フ ロ ー|절 차|워 크 플 로"
)
_CHAPTER = re.compile(r"when to|troubleshooting|references|best practices|overview|workflow|examples")
_TITLES = {
    Need.INTERFACE: r"^when (?:not )?to (?:use|activate|apply)|^subcommands$|何 [时時] (?:使 用|激 活|啟 用)|ne zaman"
    r"|활 성 화 시 점|사 용 시 점|使 用 (?:场 景|場 面|タ イ ミ ン グ)|い つ",
    Need.OUTPUT: r"\b(?:output|response|report|answer) (?:format|contract|requirements?|schema|template|structure)"
    r"|definition of done|输 出|輸 出|出 力|完 成 合 同",
    Need.RULES: r"\b(?:rules?|constraints|restrictions|guardrails|conduct|red flags"
    r"|defaults|prerequisites|objectives?|goals?)$"
    r"|\b(?:principles?|checklist|discipline|iron law"
    r"|mandatory|nonnegotiables?|do not|must|only when)\b"
    r"|^en iyi uygulamalar$|最 佳 [实實] [践務踐]$|^ベ ス ト プ ラ ク テ ィ ス$"
    r"|^(?:safety|security|privacy|permissions|boundaries|scope|role|goal|purpose|setup|tone|style)(?: (?:and )?\w+)?$"
    r"|^(?:critical|important|warning|always|never|first|read)\b|^before (?:you|starting|anything)"
    r"|^(?:规 则|規 則|原 则|安 全$|权 限|前 置|先 )|[原規规] [则則]$|원 칙$|^do$|自 检|清 单$|风 格$",
    Need.DIRECTORY: r"^(?:references|resources|reading guide|参 考 资 料)$",
}
# Inside a workflow or a list of rules, only a section that is plainly about one case is a branch.
_CASE = re.compile(
    r"^(?:pattern|state|case|option|variant|scenario|alternative|appendix|optional|advanced)\b"
    r"|^(?:if|when|recovering|recovery|troubleshooting|fallback)\b"
    r"|\b(?:troubleshooting|edge cases?|special cases?)\b"
)
_CLOSING = re.compile(r"\b(?:final|finish|last|after|then|next|verif|valid|clean|report|summar|review$|complet|done)")
_MOST_STEPS = 10


def outline(contract: Contract) -> list[Section]:
    """The sections under the skill's title, each marked if it has to stay. What is in it may still move."""
    top = _sections(contract)
    sections = [section for root in top for section in root.walk()]
    for section in _main_workflow(contract, top):
        section.need = Need.WORKFLOW
    _mark(top, None)
    for section in reversed(sections):
        # Only the sections under it can move now, each by itself.
        section.need = section.need or next((child.need for child in section.children if child.need), None)
    return top


def _sections(contract: Contract) -> list[Section]:
    document = contract.document
    top: list[Section] = []
    by_scope: dict[Scope, Section] = {}
    for index, block in enumerate(document.blocks):
        frame = contract.frame_opened_by(block) if block.kind is BlockKind.HEADING else None
        if frame and frame.scope.kind is ScopeKind.HEADING and not _is_title(contract, block, index):
            last = document.index_at(document.extent(frame.scope)[1] - 1)
            following = document.blocks[last + 1 : last + 2]
            end = document.line_start(following[0].start) if following else len(document.text)
            section = by_scope[frame.scope] = Section(frame, block, document.line_start(block.start), end)
            parent = next((by_scope[over] for over in frame.scope.lineage()[-2::-1] if over in by_scope), None)
            (parent.children if parent else top).append(section)
    return top


def _is_title(contract: Contract, block: Block, index: int) -> bool:
    """A stray first-level heading further down does not make the title a branch."""
    is_first = block.level == 1 and index < 2 and all(each.start == 0 for each in contract.document.blocks[:index])
    return block is contract.title or is_first


def _main_workflow(contract: Contract, top: list[Section]) -> list[Section]:
    """The outermost sections that are steps or hold them. Failing that, the first with a numbered list."""
    level = [top]
    while level:
        found = [section for siblings in level for section in _steps_among(siblings)]
        if found:
            return found
        level = [each.children for siblings in level for each in siblings if not _only_shows(each) and each.children]
    blocks = contract.document.blocks
    numbered = [block.start for block in blocks if block.item and block.item.number == 2 and not block.item.parent]
    holders = (
        section
        for start in numbered
        for root in top
        if root.start <= start < root.end and not _only_shows(root) and root.frame.role is not Role.GUARD
        for section in root.walk()
        if section.start <= start < (section.children[0].start if section.children else section.end)
        if section.frame.topic in (Topic.NONE, Topic.STEPS) and not _is_case(section) and not _titled_need(section)
    )
    return [section for section in [next(holders, None)] if section]


def _steps_among(siblings: list[Section]) -> list[Section]:
    numbered = [each for each in siblings if step_number(each.frame.scope.title)]
    orders = sum(opens_with_verb(tokenize(each.frame.name)) for each in numbered if is_english(each.frame.tokens))
    are_chapters = len(numbered) > _MOST_STEPS or any(_CHAPTER.search(each.frame.name) for each in numbered)
    steps = numbered if orders * 2 > len(numbered) or not are_chapters else []
    return [
        each
        for each in siblings
        if each in steps
        or _STEP.match(each.frame.scope.title)
        or (sum(bool(_STEP.match(child.frame.scope.title)) for child in each.children) > 1 and not _is_case(each))
        or (_WORKFLOW.search(each.frame.name) and not _is_case(each))
    ]


def _mark(sections: list[Section], parent: Section | None) -> None:
    around = parent.need if parent else None
    asides = _after_the_steps(sections) if around is Need.WORKFLOW else []
    # Each pitfall with a title of its own is about one situation.
    lists_cases = parent is not None and parent.frame.name.endswith(("pitfalls", "gotchas"))
    for section in sections:
        is_free = around in (Need.RULES, Need.WORKFLOW) and (section in asides or _is_case(section))
        if section.need is None and not is_free:
            section.need = (None if lists_cases else around) or _titled_need(section)
        # Under a second first-level heading stands another part of the skill, and not a branch's own rules.
        if section.need or section.opener.level == 1 or any(each.need for each in section.walk()):
            _mark(section.children, section)


def _after_the_steps(siblings: list[Section]) -> list[Section]:
    """The sections that follow the last numbered step and name a situation, where a step would give an order."""
    last = max((at for at, each in enumerate(siblings) if _is_numbered(each)), default=len(siblings))
    return [
        each
        for each in siblings[last + 1 :]
        if len(each.frame.name.split()) > 2 and is_english(each.frame.tokens) and not _titled_need(each)
        if not (
            opens_with_verb(each.frame.tokens) or _CLOSING.search(each.frame.name) or _WORKFLOW.search(each.frame.name)
        )
    ]


def _is_numbered(section: Section) -> bool:
    return bool(_STEP.match(section.frame.scope.title) or step_number(section.frame.scope.title))


def _titled_need(section: Section) -> Need | None:
    frame = section.frame
    by_topic = {Topic.INTERFACE: Need.INTERFACE, Topic.OUTPUT: Need.OUTPUT}.get(frame.topic)
    by_title = next((need for need, pattern in _TITLES.items() if re.search(pattern, frame.name)), None)
    return by_topic or by_title or (Need.RULES if frame.role is Role.NEUTRAL or "⚠" in frame.scope.title else None)


def _only_shows(section: Section) -> bool:
    return section.frame.role in (Role.EXAMPLE, Role.BACKGROUND)


def _is_case(section: Section) -> bool:
    frame = section.frame
    is_output = re.search(_TITLES[Need.OUTPUT], frame.name) or frame.topic is Topic.OUTPUT
    if is_output or frame.topic is Topic.INTERFACE or _is_numbered(section):
        return False
    return frame.role is Role.EXAMPLE or bool(_CASE.search(frame.name) and not _titled_need(section))
