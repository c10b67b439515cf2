"""How long summarizing a table of fold scores takes: python -m benchmarks tables"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from repcv_lite import read_scores, summarize
from repcv_lite.score_files.cells import MAX_BYTES

from .clock import best_time


def caret_table(n_repeats: int, n_folds: int, n_candidates: int) -> pd.DataFrame:
    """Three metrics for every fold of every tuning candidate, shuffled as caret leaves them."""
    labels = [f"Fold{k + 1:02}.Rep{r + 1:03}" for r in range(n_repeats) for k in range(n_folds)]
    index = pd.MultiIndex.from_product(
        [range(1, n_candidates + 1), labels], names=["lambda", "Resample"]
    )
    scores = np.random.default_rng(0).random((len(index), 3))
    table = pd.DataFrame(scores, index, ["RMSE", "Rsquared", "MAE"])
    return table.sample(frac=1, random_state=0).reset_index()


def time_function(path: Path) -> float:
    return best_time(lambda: summarize(read_scores(path, metric="RMSE", model="1")).report())


def time_frames(n_repeats: int) -> dict[str, float]:
    scores = np.random.default_rng(0).random((n_repeats, 10))
    wide = pd.DataFrame(scores).rename_axis(index="repeat", columns="fold")
    long = wide.stack().rename("score").reset_index().assign(size=60)
    label = f"DataFrame of {scores.size:,} scores"
    return {
        f"summarize, a long {label}": best_time(lambda: summarize(long).report()),
        f"summarize, a wide {label}": best_time(lambda: summarize(wide).report()),
    }


def time_command(path: Path, *options: str, exit_code: int = 0) -> float:
    """Includes starting Python."""
    script = "import sys; from repcv_lite.cli import main; sys.exit(main())"
    arguments = ["summarize", str(path), "--metric", "RMSE", "--model", "1", *options]

    def run() -> None:
        done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
        if done.returncode != exit_code:
            raise RuntimeError(done.stderr)

    return best_time(run)


def timings() -> dict[str, float]:
    """Seconds for each task, the best of several runs."""
    seconds = time_frames(10) | time_frames(100) | time_frames(1000)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {}
        for shape in [(3, 5, 2), (100, 10, 10), (100, 10, 200)]:
            table = caret_table(*shape)
            files[f"{len(table):,} rows of CSV"] = path = folder / f"{len(table)}.csv"
            table.to_csv(path, index=False, encoding="utf-8")
        files["10,000 rows of xlsx"] = path = folder / "scores.xlsx"
        caret_table(100, 10, 10).to_excel(path, index=False)

        for label, path in files.items():
            seconds[f"read_scores and summarize, {label}"] = time_function(path)
            seconds[f"repcv-lite summarize, {label}"] = time_command(path)
        seconds["repcv-lite summarize --plot, 30 rows of CSV"] = time_command(
            files["30 rows of CSV"], "--plot", str(folder / "repeats.png")
        )
        (folder / "huge.csv").write_bytes(b"0" * (MAX_BYTES + 1))
        seconds["repcv-lite summarize, refusing a file over the limit"] = time_command(
            folder / "huge.csv", exit_code=1
        )
    return seconds
