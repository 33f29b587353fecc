"""One report in the format that the user chose."""

from typing import Literal

from skillzip_git.report.results import Report

Format = Literal["text", "json", "markdown", "github", "sarif"]


def render(report: Report, format: Format) -> str:
    """The report, with no final newline. Only the chosen renderer is imported."""
    if format == "json":
        from skillzip_git.report.json import dump, report_data

        return dump(report_data(report))
    if format == "markdown":
        from skillzip_git.report.markdown import render_markdown

        return render_markdown(report)
    if format == "github":
        from skillzip_git.report.annotations import render_annotations

        return render_annotations(report)
    if format == "sarif":
        from skillzip_git.report.sarif import render_sarif

        return render_sarif(report)
    from skillzip_git.report.text import render_text

    return render_text(report)
