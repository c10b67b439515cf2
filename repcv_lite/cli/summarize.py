"""``repcv-lite summarize``: from a file of fold scores to a report."""

import argparse
from pathlib import Path

from ..display.wording import list_estimates

COLUMNS = ("repeat", "fold", "size", "score")
PICTURES = (".png", ".svg", ".pdf")

DESCRIPTION = """\
Turn saved fold scores into one estimate per repeat, and report their mean and spread.
The spread shows how the estimate depends on the split. It does not show what a new
sample would give, even from the same population.

FILE is CSV, TSV or xlsx, up to 20 MB. It can be a long table (repeat, fold, score and
optionally size), a wide one (Repeat, Fold 1, Fold 2, ...), or saved from caret,
tidymodels, mlr3 or scikit-learn. To say that it has no repeat, fold or size column,
give "none" as the name."""

EXAMPLES = """examples:
  repcv-lite summarize scores.csv
  repcv-lite summarize scores.xlsx --metric MSE --units "kg^2" --plot repeats.png
  repcv-lite summarize caret.csv --metric RMSE --model lambda=3
  repcv-lite summarize cross_validate.csv --metric r2 --n-folds 5
  repcv-lite summarize trial.csv --repeat-column cycle --size-column n_val"""


def add_parser(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "summarize",
        help="report on a file of fold scores",
        description=DESCRIPTION,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="the table of fold scores")
    add("--metric", metavar="NAME", help="which metric to read, or a name for unnamed scores")
    add("--model", metavar="NAME", help="which model or tuning candidate to read")
    add("--n-folds", metavar="K", type=int, help="folds per repeat (mlr3 and scikit-learn need it)")
    for role in COLUMNS:
        add(f"--{role}-column", metavar="NAME", help=f"which column is the {role}")
    add("--units", metavar="TEXT", help="the metric's units, for the report and the plot")
    add("--plot", metavar="FILE", type=picture_path, help="save a plot as .png, .svg or .pdf")
    return parser


def picture_path(text: str) -> Path:
    path = Path(text).expanduser()
    if path.suffix.lower() not in PICTURES:
        raise argparse.ArgumentTypeError(f"{text!r} must end in one of {', '.join(PICTURES)}")
    return path


def run(args: argparse.Namespace) -> int:
    from ..score_files import read_scores, summarize

    named = {role: getattr(args, f"{role}_column") for role in COLUMNS}
    columns = {role: None if n.lower() == "none" else n for role, n in named.items() if n}
    table = read_scores(
        args.file, metric=args.metric, model=args.model, n_folds=args.n_folds, columns=columns
    )
    summary = summarize(table, units=args.units)
    parts: list[str] = [list_estimates(summary), summary.report()]
    if args.plot:
        if args.plot.exists() and args.plot.samefile(args.file.expanduser()):
            raise ValueError(f"The plot would overwrite the scores in {args.file}. Rename it.")
        summary.plot().figure.figure.savefig(args.plot, dpi=200)  # A subfigure cannot save.
        parts.append(f"Saved the plot as {args.plot}")
    print("\n\n".join(parts))
    return 0
