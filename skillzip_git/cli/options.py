"""Arguments and options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def format_option(*more: str) -> Decorator:
    return click.option(
        "--format", type=click.Choice(["text", "json", *more]), default="text", help="How to print the result."
    )


paths_argument: Decorator = click.argument("paths", nargs=-1)
base_option: Decorator = click.option(
    "--base", metavar="REV", help="Compare with the commit where this branch left REV, not with HEAD."
)
only_option: Decorator = click.option(
    "--only", metavar="ID", multiple=True, help="Only the loss with this id. Repeatable."
)
