"""repcv-lite summarize, as a user runs it."""

import os
import re
import subprocess
import sys

import pytest
from support import DATA

from repcv_lite.cli import main

FILES = DATA / "score-tables"
LESSON = """Repeat,Five fold-level mean squared errors,Repeat estimate
1,"0.82, 0.91, 0.76, 1.01, 0.90",0.880
2,"1.10, 0.80, 0.95, 0.85, 0.90",0.920
3,"0.70, 0.88, 0.94, 0.98, 0.85",0.870
"""


@pytest.fixture
def scores(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text(LESSON, encoding="utf-8")
    return path


@pytest.fixture
def summarize(capsys):
    """Run the command. Return its exit code, output and errors, with spacing collapsed."""

    def summarize(*arguments):
        try:
            code = main(["summarize", *map(str, arguments)])
        except SystemExit as stop:
            code = stop.code
        return code, *(" ".join(text.split()) for text in capsys.readouterr())

    return summarize


def in_new_process(*arguments, encoding="utf-8"):
    """Run the command, then write the names of the loaded modules to stderr."""
    script = (
        "import atexit, sys; from repcv_lite.cli import main; "
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); sys.exit(main())"
    )
    return subprocess.run(
        [sys.executable, "-c", script, "summarize", *map(str, arguments)],
        env={**os.environ, "PYTHONIOENCODING": encoding},
        capture_output=True,
        encoding=encoding,
        check=True,
    )


def test_the_lessons_table(summarize, scores):
    code, out, err = summarize(scores, "--metric", "MSE", "--units", "kg^2")
    assert (code, err) == (0, "")
    assert "Repeat 1 0.880 Repeat 2 0.920 Repeat 3 0.870" in out
    for expected in ("MSE (kg^2)", "0.890", "0.870 to 0.920", "0.0265", "equal fold sizes assumed"):
        assert expected in out
    assert "a new sample would give, even from the same population" in out
    assert not re.search("stratif|group|random|seed", out, re.IGNORECASE)  # The file shows none.


def test_sizes_change_the_rule_and_repeats_keep_their_labels(summarize, scores):
    scores.write_text("repeat,fold,size,score\n7,1,10,1\n7,2,30,2", encoding="utf-8")
    _, out, _ = summarize(scores)
    assert "Repeat 7 1.75" in out
    assert "weighted" in out
    assert "assumed" not in out
    assert "Repeat 'repeat' Fold 'fold' Score 'score' Size 'size'" in out


def test_a_saved_rule_is_followed_or_refused(summarize, scores):
    table = "repeat,fold,size,score,aggregate\n1,1,10,1,{0}\n1,2,30,2,{0}"
    scores.write_text(table.format("mean"), encoding="utf-8")
    assert "Repeat 1 1.50" in summarize(scores)[1]
    scores.write_text(table.format("pooled"), encoding="utf-8")
    code, out, err = summarize(scores)
    assert (code, out) == (1, "")
    assert "'pooled'" in err


@pytest.mark.parametrize(
    ("name", "options", "first"),
    [
        ("caret_resample_all.csv", "--metric rmse --model lambda=10", "0.869"),
        ("sklearn_cross_validate.csv", "--metric mean_squared_error --n-folds 5", "0.73"),
        ("cycle_fold.csv", "--repeat-column cycle --fold-column fold", "0.45"),
        ("size_other_name.csv", "--size-column n_test_plots", "0.825"),
        ("size_other_name.csv", "--size-column None", "0.600"),
        ("whole_number_scores.csv", "--score-column acc", "82"),
    ],
)
def test_options_reach_the_reader(summarize, name, options, first):
    code, out, _ = summarize(FILES / name, *options.split())
    assert code == 0
    assert f"Repeat 1 {first}" in out


@pytest.mark.parametrize(
    ("arguments", "expected_code", "message"),
    [
        ([FILES / "caret_resample.csv"], 1, "'MAE', 'RMSE', 'Rsquared'"),
        ([FILES / "caret_results_AGGREGATED.csv"], 1, "already aggregated"),
        ([FILES / "cycle_fold.csv"], 1, '--repeat-column "cycle"'),
        ([FILES / "absent.csv"], 1, "absent.csv"),
        ([FILES], 1, "score-tables"),
        ([], 2, "FILE"),
        (["scores.csv", "--n-folds", "five"], 2, "--n-folds"),
        (["scores.csv", "--plot", "scores.csv"], 2, "must end in one of .png"),
    ],
)
def test_mistakes_get_a_message_and_no_report(summarize, arguments, expected_code, message):
    code, out, err = summarize(*arguments)
    assert (code, out) == (expected_code, "")
    assert message in err


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_plot(summarize, scores, name, start):
    code, out, _ = summarize(scores, "--units", "$ per $", "--plot", scores.with_name(name))
    assert code == 0
    assert name in out
    assert scores.with_name(name).read_bytes().startswith(start)


def test_plot_in_a_missing_folder(summarize, scores):
    code, _, err = summarize(scores, "--plot", scores.parent / "absent" / "a.png")
    assert code == 1
    assert "absent" in err


def test_plot_never_overwrites_the_scores(summarize, scores):
    os.link(scores, scores.with_name("same.png"))
    code, _, err = summarize(scores, "--plot", scores.with_name("same.png"))
    assert code == 1
    assert "would overwrite" in err
    assert scores.read_text(encoding="utf-8") == LESSON


def test_a_console_without_utf8_and_no_heavy_imports(scores):
    run = in_new_process(scores, "--units", "kg²", encoding="ascii")
    assert r"kg\xb2" in run.stdout
    loaded = set(run.stderr.split())
    assert "pandas" in loaded
    assert not loaded & {"sklearn", "scipy", "matplotlib", "openpyxl", "ipywidgets"}


def test_help_has_examples_and_loads_no_library():
    run = in_new_process("--help", encoding="ascii")
    assert "repcv-lite summarize scores.csv" in run.stdout
    assert not set(run.stderr.split()) & {"pandas", "numpy"}
