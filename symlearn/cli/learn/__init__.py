"""`symlearn learn`. Each subcommand imports the learners only when it runs."""

import typer

from symlearn.cli.learn import exact, models, sampled, separations, sequential, staged

commands = typer.Typer(help="Run a learner of either paper.", no_args_is_help=True, rich_markup_mode=None)
for _command in (
    exact.compose, exact.exact, exact.growth, exact.lower_bound,
    sampled.occam, sampled.noisy, sampled.sq, sampled.sizes, sampled.from_csv, sampled.predict,
    sequential.cross_off, sequential.monotone_dnf, sequential.optimal,
    staged.parallel, staged.staged, staged.boost,
    models.simulate, models.stair_step, models.wrapper,
    separations.blum, separations.low_degree, separations.parities,
):  # fmt: skip
    commands.command()(_command)
