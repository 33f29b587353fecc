"""Retries, against the real server but with a clock that does not wait."""

import time
from dataclasses import replace

import pytest

from skillzip_git.github.api import Api, ApiError
from skillzip_git.github.comment import Comment
from skillzip_git.github.job import Job
from tests.github.server import REPOSITORY, TOKEN, GitHub


@pytest.fixture
def job(github):
    return Job("pull_request", {}, REPOSITORY, "", "", github.url, github.api_url, TOKEN)


@pytest.mark.parametrize(
    ("status", "message", "headers", "expected"),
    [
        (500, "Server Error", {}, [1, 2, 4]),
        (429, "Slow down", {"Retry-After": "7"}, [7, 7, 7]),
        (403, "Slow down", {"Retry-After": "50"}, [50, 50]),
        (403, "You have exceeded a secondary rate limit", {}, [60]),
        (429, "Slow down", {"Retry-After": "3600"}, []),
        (403, "Resource not accessible by integration", {"X-RateLimit-Remaining": "998"}, []),
        (404, "Not Found", {}, []),
    ],
)
def test_waiting_is_bounded(github, job, status, message, headers, expected):
    github.fail("GET", status, message, headers, times=9)
    pauses = []
    with pytest.raises(ApiError, match=f"{status}: {message}") as raised:
        Comment(Api(job, pauses.append), "7").post("Report")
    assert pauses == expected
    assert raised.value.forbidden == ("integration" in message)


def test_an_exhausted_limit_is_waited_out(github, job):
    github.fail("POST", 403, headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": int(time.time()) + 100})
    pauses = []
    Comment(Api(job, pauses.append), "7").post("Report")
    assert pauses == [pytest.approx(96, abs=6)]
    assert len(github.comments) == 1


@pytest.mark.parametrize("applied", [True, False])
def test_a_server_error_never_leaves_two_comments(github, job, applied):
    github.fail("POST", 502, applied=applied)
    Comment(Api(job, lambda _: None), "7").post("Report")
    assert len(github.comments) == 1


def test_the_token_follows_no_link_or_redirect_to_another_server(github, job):
    with GitHub() as other:
        github.fail("GET", 302, headers={"Location": f"{other.api_url}/user"})
        with pytest.raises(ApiError, match="401: Bad credentials"):
            list(Api(job).listing("issues/7/comments"))
        for _ in range(101):
            github.add_comment("reviewer", "Hello")
        github.url = other.url
        assert len(list(Api(job).listing("issues/7/comments"))) == 100
        assert len(other.requests) == 1


def test_no_address_is_assumed(job):
    with pytest.raises(ApiError, match="GITHUB_API_URL is not set"):
        Api(replace(job, api_url=""))
