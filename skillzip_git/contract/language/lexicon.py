"""The English that the extractor knows. Anything outside these lists is compared as written."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def phrases(text: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in text.split(","))


def groups(text: str) -> dict[str, str]:
    """Maps each word of each `a/b/c` group to the group's first word."""
    return {word: group.split("/")[0] for group in text.split() for word in group.split("/")}


ARTICLES = words("a an the")
UNIVERSALS = words("all every each")
PARTIALS = words("some most several few many")
DETERMINERS = ARTICLES | UNIVERSALS | PARTIALS | words("any this that these those your its their our no both")
PREPOSITIONS = words(
    "about above across after against along among around as at before behind below between by during except for from "
    "in inside into of off on onto out outside over per than through to under until up upon via with within without"
)
PRONOUNS = words("it its itself they them their this these those he she him her his one ones")
COPULAS = words("is are was were has have had does did means isn't aren't doesn't wasn't will would")
NEGATORS = words(
    "not never no none nor neither cannot avoid refrain forbidden prohibited disallowed banned nothing nobody"
)
OBLIGATIONS = words("must always never shall required mandatory")
ADVICE = words("should prefer preferably ideally usually generally typically normally recommended avoid ought")
PERMISSIONS = words("may might could consider optional optionally sometimes occasionally perhaps maybe")
CONDITIONS = words("if when whenever unless until before after once while except provided")
FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | PRONOUNS
    | COPULAS
    | NEGATORS
    | OBLIGATIONS
    | ADVICE
    | PERMISSIONS
    | CONDITIONS
    | words(
        "and or but so then also you we i be been being do can which who whom whose what where how why there here "
        "please just simply very really instead rather because since e.g. i.e. etc sure only too even still already "
        "such whether us me my own yourself actually need needs"
    )
)
# A sentence with one of these cannot be understood, moved or deleted without its neighbour.
LEANING_WORDS = PRONOUNS | words(
    "that otherwise instead also again above below former latter same such there here likewise else too following "
    "previous other another"
)
# These lean only where they open the sentence.
CONNECTIVES = words("then next finally first afterwards afterward however but and so therefore thus earlier later now")
# A guard with one of these asks for consent or sets a precondition.
PRECONDITION_STEMS = (
    "confirm", "approv", "ask", "permi", "agree", "allow", "consent", "authori", "request", "sign", "pass", "succe",
    "green", "verif", "valid", "read", "only", "safe", "merged", "done", "complet", "finish", "exist", "clean", "say",
    "told", "tell", "want", "instruct", "accept", "sure", "certain", "availab", "empty", "backed", "user", "human",
)  # fmt: skip
FILLERS = words("""
carefully thoroughly properly correctly explicitly clearly immediately absolutely strictly fully completely basically
essentially currently important importantly critical crucial essential remember note make keep mind go ahead skill way
thing things time times order well good right proper appropriate relevant specific particular actual given
""")
NUMBER_WORDS = {
    word: str(number)
    for number, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    )
}

VERBS = words("""
abort accept acknowledge act activate adapt add address adhere adjust adopt aggregate aim alert align allow alter amend
analyse analyze annotate announce answer append apply approve archive ask assemble assert assess assign assume attach
attempt audit authenticate automate await back base batch be begin bind block break bring build bump bundle bypass cache
calculate call cancel cap capture carry cast catch categorize change check choose cite clarify classify clean clear
click clone close collapse collect combine comment commit communicate compare compile complete compose compress compute
concatenate configure confirm connect consolidate construct consult contact continue convert copy correct count cover
craft create crosscheck crossreference cut debug decide declare decode decompose decrease decrypt dedupe deduplicate
default defer define delegate delete deliver demonstrate deploy derive describe design detect determine diagnose disable
discard discover discuss dispatch display distinguish divide do document doublecheck download draft draw drop dump edit
eliminate email embed emit emphasize enable encode encrypt end enforce ensure enter enumerate erase escalate escape
establish estimate evaluate examine exclude execute exit expand expect explain explore export expose express extend
extract fail fall favor fetch file fill filter find finish fix flag flatten focus fold follow force forcepush format
forward gather generate get give go grep group guard guess halt handle hardcode hide highlight hold honor identify
ignore implement import include incorporate increase indent indicate infer inform initialize insert inspect install
integrate interpret introduce invent investigate invoke isolate iterate join judge justify keep kill label launch lead
learn leave let limit link lint list load locate lock log look loop lower maintain make manage map mark mask match
maximize measure mention merge migrate minimize mirror mock modify monitor mount move name navigate normalize note
notify observe obtain offer omit open optimize order organize output override overwrite pad page paginate parse pass
paste patch pause pay perform persist pick pin ping pipe place plan point poll populate post prefix prepare prepend
present preserve press prevent print prioritize proceed process produce prompt propose protect prove provide prune
publish pull purge push put query quote raise rank read reason rebase rebuild recheck recommend recompute reconcile
record recover redact reduce refactor refer reference refine reflect refresh refuse regenerate register reject release
reload rely remember remind remove rename render reopen repair repeat replace reply report represent reproduce request
require reread rerun reserve reset resize resolve respect respond restart restate restore restrict resume retain
retrieve retry return reuse reveal revert review revise rewrite roll rotate round route run sanitize save say scale scan
schedule scope score search seek select send separate serialize serve set share ship show sign simplify sketch skip
sleep solve sort spawn specify spell split squash stage start stash state stay step stick stop store strip structure
submit substitute suggest sum summarise summarize supply support suppress surface swap switch sync tag take target tell
terminate test think throw touch trace track transform translate treat trigger trim truncate trust try tune turn type
undo uninstall unlock unprotect unzip update upgrade upload urlencode use utilize validate verify view visit wait walk
warn watch wipe work wrap write zip
""")
# "Compare A and B" does not ask to compare A.
COLLECTIVE_VERBS = words(
    "compare merge combine swap join separate mix match connect link align reconcile concatenate sum add multiply "
    "distinguish sync group bundle pair balance correlate diff switch squash crosscheck crossreference consolidate"
)
PARTICIPLES = groups(
    "write/written keep/kept run/ran send/sent build/built choose/chosen give/given show/shown take/taken make/made "
    "leave/left hide/hidden overwrite/overwritten rewrite/rewritten find/found tell/told hold/held do/done"
)

# Interchangeable in any sentence, so one may prove the other.
SAME_VERBS = groups(
    "delete/remove modify/change/alter/edit keep/preserve/retain choose/pick/select start/begin show/display "
    "run/execute use/utilize fix/repair calculate/compute get/obtain stop/halt call/invoke notify/inform "
    "analyze/analyse summarize/summarise"
)
SAME_WORDS = groups("every/each/all whole/entire folder/directory folders/directories if/when/whenever")
SAME_PHRASES: dict[tuple[str, ...], tuple[str, ...]] = {
    ("no", "more", "than"): ("at", "most"),
    ("not", "more", "than"): ("at", "most"),
    ("a", "maximum", "of"): ("at", "most"),
    ("no", "fewer", "than"): ("at", "least"),
    ("no", "less", "than"): ("at", "least"),
    ("a", "minimum", "of"): ("at", "least"),
    ("prior", "to"): ("before",),
    ("in", "order", "to"): ("to",),
    ("rather", "than"): ("instead", "of"),
    ("as", "well", "as"): ("and",),
    ("under", "no", "circumstances"): ("never",),
    **{(verb, "to", "be"): ("must", "be") for verb in ("have", "has", "need", "needs")},
    ("percent",): ("%",),
    ("twice",): ("2", "times"),
}

# Close enough that an author who swaps them is rewording. Never used to delete text.
SIMILAR_WORDS = groups("""
delete/remove/erase/drop/discard/wipe/purge/clear/strip/eliminate/prune/clean
modify/change/alter/edit/update/adjust/revise/amend/touch/tweak/modification
keep/preserve/retain/maintain/leave/stay/remain choose/pick/select/decide start/begin/launch/initiate/kick
report/tell/show/display/print/list/state/mention/present/notify/inform
report/announce/say/surface/give/provide/return/output/respond/reply/emit/alert/warn/flag
run/execute/invoke/call/perform/apply/dispatch use/utilize/employ/leverage fix/repair/correct/resolve/address
calculate/compute get/obtain/fetch/retrieve/collect/gather/grab/pull stop/halt/abort/quit/exit/terminate
check/verify/validate/confirm/ensure/inspect/examine/review/assert
check/doublecheck/approve/agree/consent/approval/confirmation/permission
create/make/generate/produce/build/construct write/save/store/persist/record/log read/load/scan/consult/see/look/view
find/locate/search/identify/discover/detect ask/request/prompt/want
overwrite/replace/clobber retry/repeat/rerun/reattempt/again
error/failure/fail/broken/break/crash/problem/issue succeed/success/successful/pass/green finish/complete/done/over/end
folder/directory/dir whole/entire/full big/large/huge small/little/tiny short/brief/concise/terse number/count/many
user/human/person/requester/partner temporary/temp/scratch repository/repo configuration/config/setting
documentation/docs/document/doc argument/parameter/option need/require/necessary explain/describe
reveal/disclose/expose/leak/share/divulge send/submit/deliver/forward/post/email attach/include/add/append/insert
sort/order/rank/arrange cite/quote/reference/credit wait/pause/sleep/hold guess/assume/invent/fabricate
missing/absent/unavailable original/source/input unclear/ambiguous/unsure/uncertain multiple/several
""")
ABBREVIATIONS = {"pr": "pull request", "prs": "pull request", "db": "database", "env": "environment"}
# Putting one of these in place of another is a different instruction, however much of the sentence stays.
DISTINCT_ACTIONS = words(
    "delete archive overwrite commit push stage merge rebase read write upload download deploy publish send rename "
    "copy move round truncate encrypt restart keep ignore skip report check run modify stop retry create"
)
# Within a group, each word rules out the others.
_OPPOSITES = """
before/after before/once
ascending/descending include/exclude enable/disable allow/deny allow/forbid allow/block allow/reject
accept/reject approve/reject confirm/decline confirm/refuse confirm/reject add/remove keep/delete keep/remove
keep/discard keep/drop preserve/delete preserve/remove preserve/overwrite preserve/discard create/delete open/close
start/stop continue/stop continue/abort show/hide hidden/visible succeed/fail pass/fail success/failure true/false
yes/no increase/decrease raise/lower more/less more/fewer most/least maximum/minimum max/min maximize/minimize
above/below over/under higher/lower high/low highest/lowest larger/smaller large/small largest/smallest longer/shorter
long/short longest/shortest first/last earliest/latest oldest/newest older/newer earlier/later inside/outside
within/outside internal/external public/private local/remote absolute/relative upload/download import/export
encode/decode encrypt/decrypt push/pull input/output request/response uppercase/lowercase upper/lower left/right
top/bottom on/off in/out up/down sync/async synchronous/asynchronous parallel/sequential parallel/sequentially
manual/automatic manually/automatically present/absent present/missing exists/missing required/optional strict/lenient
same/different same/separate together/separately tabs/spaces prepend/append staging/production
development/production run/skip follow/ignore
respect/ignore use/ignore report/ignore report/hide log/ignore check/skip validate/skip verify/skip >/< >=/<= >/<=
>=/< ==/!= ✅/❌ ≥/≤
"""
OPPOSITES = tuple(group.split("/") for group in _OPPOSITES.split())
UPPER_BOUNDS = phrases(
    "at most, up to, under, below, within, less than, fewer than, shorter than, smaller than, max, maximum"
)
LOWER_BOUNDS = phrases("at least, over, above, more than, longer than, larger than, greater than, exceed, min, minimum")
# A section on one of a group is not about another.
RIVAL_CASES = tuple(
    frozenset(group.split("/"))
    for group in words("""
        windows/linux/macos/android/ios python/javascript/rust/java/ruby/php/swift/kotlin aws/gcp/azure
        pdf/docx/xlsx/pptx/csv/json/yaml/xml/html github/gitlab/bitbucket postgres/mysql/sqlite/mongodb
        frontend/backend client/server mobile/desktop
    """)
)
# Bounds and order in Chinese, Japanese, Korean and Turkish. Spaces set whole words apart.
FOREIGN_OPPOSITES = (
    (("最多", "至多", "不超过", "最大", "최대", " fazla "), ("至少", "最少", "最小", "最低", "최소", " az ")),
    (("以下", "以内", "未満", "이하", "미만"), ("以上", "이상", "초과")),
    (("前", "전에", " önce "), ("后", "後", "후에", " sonra ")),
    (("升序", "昇順", "오름차순", " artan "), ("降序", "降順", "내림차순", " azalan ")),
    (("启用", "开启", "有効", "有效"), ("禁用", "关闭", "無効", "无效")),
)
NEGATIVE_PREFIXES = ("un", "dis", "non", "in", "im")
