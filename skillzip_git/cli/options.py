"""Arguments and options that several commands share."""

import re
from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def format_option(*more: str) -> Decorator:
    choices = click.Choice(["text", "json", *more])
    return click.option("--format", type=choices, default="text", callback=_noted, help="How to print the result.")


def _noted(context: click.Context, _: click.Parameter, format: str) -> str:
    """An error that ends the whole command is printed in this format too."""
    context.meta["format"] = format
    return format


paths_argument: Decorator = click.argument("paths", nargs=-1)
base_option: Decorator = click.option(
    "--base", metavar="REV", help="Compare with the commit where this branch left REV, not with HEAD."
)
only_option: Decorator = click.option(
    "--only", metavar="ID", multiple=True, help="Only the loss with this id. Repeatable."
)


def model_options(semantic: bool = True) -> Decorator:
    """They arrive as keyword arguments, for `assisting.Help`."""
    options = [
        click.option("--model", metavar="NAME", help="Have this model judge edits; `handoff` asks your coding agent."),
        click.option("--base-url", metavar="URL", help="The OpenAI-compatible endpoint, if not OPENAI_BASE_URL."),
        click.option(
            "--timeout",
            type=click.FloatRange(0, 86_400, min_open=True),
            default=300,
            metavar="SECONDS",
            help="How long to wait for one reply.",
        ),
    ]
    if semantic:
        options.append(
            click.option("--semantic", is_flag=True, help="Find candidates and veto edits with local models.")
        )

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def _shard(context: click.Context, option: click.Parameter, value: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", value)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("write it as I/N with I from 1 to N, such as 2/4.")
    return int(match[1]), int(match[2])


shard_option: Decorator = click.option(
    "--shard", metavar="I/N", default="1/1", callback=_shard, help="Only the Ith of N parts of the skills."
)
