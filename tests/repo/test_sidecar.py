import json
import random
from itertools import pairwise

import pytest

from skillzip_git.contract.checkpoint import checkpoint
from skillzip_git.contract.memory import Absorbed, Approval, Lock, Memory
from skillzip_git.errors import InputError
from skillzip_git.repo.published import SCHEMA_FILE
from skillzip_git.repo.records import memory_of
from skillzip_git.repo.schema import json_schema
from skillzip_git.repo.sidecar import Sidecar, checkpoint_data, parse, serialise
from tests.repo.sandbox import SIDECAR, TEXT

RECORDS = [Approval("a1", "removed", 'Said "so"\nşimdi'), Absorbed("Be brief.", ("A", "B"), "k", True), Lock("k")]


def sidecar(records=RECORDS):
    return serialise(Sidecar(checkpoint_data(checkpoint(TEXT)), memory_of(records)))


def test_the_published_schema_is_the_one_the_models_generate():
    advice = "Run: python -m skillzip_git.repo.schema > skillzip_git/repo/sidecar.schema.json"
    assert json.loads(SCHEMA_FILE.read_bytes()) == json_schema(), advice


@pytest.mark.parametrize("saved", [bytes, lambda content: b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")])
def test_round_trip(saved):
    parsed = parse("x", saved(sidecar()), validate=True)
    assert parsed.memory == memory_of(RECORDS) != Memory()
    assert serialise(parsed) == sidecar()


def test_the_checkpoint_holds_no_wording():
    assert not {"rollback", "deploy", "Rules"} & set(sidecar([]).decode().replace('"', " ").split())


def test_a_new_record_adds_one_line_and_alters_none():
    records = [Approval(f"{number:x}", "removed", "Why") for number in random.Random(1).sample(range(9999), 40)]
    versions = [sidecar(records[:count]).splitlines() for count in range(len(records))]
    for before, after in pairwise(versions):
        [added] = set(after) - set(before)
        assert [line for line in after if line != added] == before


def test_first_records_on_two_branches_merge_as_text(repo):
    repo.git("branch", "side")
    for branch, record in ("side", RECORDS[0]), ("main", RECORDS[1]):
        repo.git("switch", "--quiet", branch)
        repo.write(sidecar([record]), SIDECAR)
        repo.commit()
    repo.git("merge", "--no-edit", "side")
    assert repo.read(SIDECAR).encode() == sidecar(RECORDS[:2])


@pytest.mark.parametrize("validate", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"version": 1', b'"version": 2', "Upgrade"),
        (b'"version": 1,', b"", "no format version"),
        (b'"00",', b'<<<<<<< HEAD\n"00",\n=======\n>>>>>>> side', "conflict"),
        (b'"end"', b"", "damaged"),
        (b'"end"', b"null", "damaged"),
        (b'"end"', b"[" * 100_000, "damaged"),
        (b'"memory"', b'"memo"', "damaged"),
        (b'"lock"', b'"key"', "damaged"),
        (b'"user"', b'"nobody"', "damaged"),
        (b'"serial": 1', b'"serial": "1"', "damaged"),
        (b'["A", "B"]', b'"A"', "damaged"),
        (b'"loss": "a1", ', b"", "damaged"),
        (b"brief", b"\xff", "damaged"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_bad_sidecar_gets_a_clear_error(old, new, cause, validate):
    assert old in sidecar()
    with pytest.raises(InputError, match=f"^name.*{cause}"):
        parse("name", sidecar().replace(old, new), validate)


@pytest.mark.parametrize(("old", "new"), [(b'"rules"', b'"rulez"'), (b'"block"', b'"extra": 1, "block"')])
def test_full_validation_reads_the_checkpoint(old, new):
    with pytest.raises(InputError, match="damaged"):
        parse("name", sidecar().replace(old, new), validate=True)
