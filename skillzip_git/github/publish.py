"""A report handed to the job: its log, annotations, summary and outputs."""

from skillzip_git.github.job import SUMMARY_LIMIT, add_summary, save_report, set_outputs
from skillzip_git.report import summary
from skillzip_git.report.annotations import render_annotations
from skillzip_git.report.markdown import Framing, render_markdown
from skillzip_git.report.results import Report
from skillzip_git.report.text import render_text

# The job may also have to warn of the settings (twice), a shallow clone (twice) and a comment that failed.
_OWN_WARNINGS = 5


def publish(report: Report, framing: Framing | None = None, failing: bool = True) -> None:
    print(
        "\n".join(filter(None, [render_text(report), render_annotations(report, failing, _OWN_WARNINGS)])), flush=True
    )
    whole = render_markdown(report, None, framing)
    fits = len(whole.encode()) <= SUMMARY_LIMIT
    add_summary(whole if fits else render_markdown(report, SUMMARY_LIMIT, framing))
    total = summary.total(report.skills)
    set_outputs(
        {
            "tokens-before": total.tokens_before or 0,
            "tokens-after": total.tokens_after or 0,
            "losses": summary.count_losses(report),
            "report": save_report(whole),
        }
    )
