"""The ``repcv-lite`` command: arguments in, text out.

Each subcommand is a module with ``add_parser(commands)`` and ``run(args)``. It
imports the library inside ``run``, so that ``--help`` answers at once.
"""

import argparse
import io
import sys
from collections.abc import Sequence

from repcv_exercises.commands import exercises, grade

from .. import __version__
from . import summarize

SUBCOMMANDS = [summarize, exercises, grade]

EXAMPLES = """examples:
  repcv-lite summarize scores.csv
  repcv-lite exercises homework --course genetics-101
  repcv-lite grade submissions --course genetics-101 --out grades.csv"""


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="repcv-lite",
        description="Summarize repeated cross-validation, and hand out and grade exercises.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"repcv-lite {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in SUBCOMMANDS:
        module.add_parser(commands).set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Return the exit code: 0 for success, 1 for bad input, 2 for bad arguments."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Redirected on Windows, it lacks most letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    args = build_parser().parse_args(argv)
    try:
        return int(args.run(args))
    except (ValueError, OSError) as error:
        print(f"repcv-lite: {error}", file=sys.stderr)
        return 1
