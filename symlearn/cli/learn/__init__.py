"""`symlearn learn`. Each subcommand imports the learners only when it runs."""

import typer

from symlearn.cli import learn_composition, learn_pexact

commands = typer.Typer(help="Run a learner of either paper.", no_args_is_help=True, rich_markup_mode=None)
commands.add_typer(learn_composition.commands)
commands.add_typer(learn_pexact.commands)
