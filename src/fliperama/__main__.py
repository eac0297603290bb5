"""`python -m fliperama` is the `fliperama` command."""

from fliperama.cli import main

main(prog_name="fliperama")
