"""What columns are called. All that is known about each tool's files is here."""

import re
from functools import lru_cache

Told = dict[str, str | None]  # the user's columns=

# Compared by key().
ROLES = {
    "repeat": {"repeat", "rep", "repetition", "replicate", "replication", "run", "repeatfold"},
    "fold": {"fold", "id2", "cvfold", "testfold", "outerfold"},  # id2: tidymodels
    "size": {"size", "ntest", "testsize", "foldsize", "n"},
    "resample": {"resample"},  # caret: both labels in one, as Fold2.Rep1
    "iteration": {"iteration"},  # mlr3: folds counted on through the repeats
    "metric": {"metric", "measure"},  # tidymodels: .metric
    "aggregate": {"aggregate"},  # Result.fold_scores: its rule, if that is not "weighted"
}
SCORE = {"score", "estimate", "value"}  # tidymodels: .estimate

# What may stand beside the number in a label, as in Rep2, or V2 from a matrix in R.
STEMS = {
    "repeat": {*ROLES["repeat"], "", "r", "seed", "iteration", "iter", "partition"},
    "fold": {*ROLES["fold"], "", "f", "k", "v", "x", "cv", "split", "resample"},
}

# Rows that differ in one of these columns belong to different analyses.
MODELS = {
    *("model", "method", "algorithm", "trait", "dataset", "environment", "design", "scheme"),
    *("config", "wflow"),  # tidymodels
    *("learner", "task", "resampling"),  # mlr3
}

# Any numeric column can be a metric. These are, even if their values look like settings.
GAINS = {"r", "r2", "rsq", "rsquared", "cor", "correlation", "explainedvariance", "kappa"}
METRICS = {*GAINS, *SCORE, "accuracy", "balancedaccuracy", "f1", "auc", "roc", "loss", "error"}
LOSS = re.compile(  # These cannot be negative.
    r"(regr|classif)?(r?ms(l?e|ep|pe)|m(ed)?ae|mape|press|logloss|crossentropy|brier(score)?(loss)?|maxerror"
    r"|(root)?(mean|median)(squared|absolute)(log|percentage)?error)"
)
LIKE_A_LOSS = re.compile(r"^test[_ .]|loss|err|deviance|mse|mae", re.IGNORECASE)
TEST_SCORE = re.compile(r"^test[_ .]", re.IGNORECASE)  # scikit-learn
NOT_SCORES = re.compile(r"(n|split.*)?train.*|.*time|seconds|seed|nr|index|row|id|x|params|rank.*")
AVERAGES = re.compile(r"mean|std|stderr|.*sd|meantest.*|iters")  # of a table without folds
NOT_K_FOLD = {"bootstrap", "subsampling", "holdout", "insample"}  # mlr3: resampling_id

SUMMARY = re.compile(
    r"(?<![a-z])(means?|average|avg|estimates?|overall|total|all|sum|median|range|sd|std|stdev"
    r"|deviation|se|var|variance|(min|max)(imum)?(?![_.][a-z]))(?![a-z])",  # not max_depth
    re.IGNORECASE,
)


@lru_cache(1024)
def key(name: str) -> str:
    """Ignore case, punctuation and a closing "id": Fold_ID and "fold no." are both "fold"."""
    words = re.findall(r"[^\W_]+", name.casefold().replace("²", "2"))
    if len(words) > 1 and words[-1] in ("id", "no", "number", "name"):
        words.pop()
    return "".join(words)


def numbered(label: str) -> tuple[str, int] | None:
    """Split "Fold 02" into its stem and its number: ("fold", 2)."""
    if match := re.fullmatch(r"split(\d+)_(test_.+)", label):  # scikit-learn's cv_results_
        return match[2], int(match[1])
    match = re.fullmatch(r"(\D*)(\d{1,18})(?:[.,]0+)?(\D*)", label)
    return (key(f"{match[1]} {match[3]}"), int(match[2])) if match else None


def natural_name(metric: str) -> str:
    """Drop scikit-learn's prefixes from test_neg_mean_squared_error."""
    return re.sub(r"^(test[_ .])?(neg[_ .])?", "", metric, flags=re.IGNORECASE)


def is_unnamed(metric: str) -> bool:
    return key(natural_name(metric)) in ("", *SCORE)


def is_metric(name: str) -> bool:
    return key(name) in METRICS or bool(TEST_SCORE.match(name) or LOSS.fullmatch(key(name)))


def is_model(name: str) -> bool:
    return key(name) in MODELS or name.startswith("param_")


def is_unexplained(name: str) -> bool:
    # In Result.fold_scores, "group" is the site that was left out.
    known = name in (*ROLES, "group") or is_metric(name) or is_model(name) or SUMMARY.search(name)
    return bool(name) and not known and not NOT_SCORES.fullmatch(key(name))


def role_of(name: str, told: Told) -> str | None:
    said = [role for role, wanted in told.items() if wanted and key(wanted) == key(name)]
    known = [role for role, names in ROLES.items() if key(name) in names and role not in told]
    return next(iter(said + known), None)


def is_known(name: str, told: Told) -> bool:
    """True for a name that suggests its row is the header."""
    stem = parts[0] if (parts := numbered(name)) else key(name)
    found = (role_of(n, told) or is_metric(n) or is_model(n) for n in (name, stem))
    return any(found) or bool(AVERAGES.fullmatch(stem) or (parts and "fold" in stem))


def option(name: str) -> str:
    return f"{name}= (--{name.replace('_', '-')} on the command line)"


def say(role: str, name: str | None) -> str:
    """How to say which column has a role."""
    return f'columns={ {role: name} } (--{role}-column "{name}" on the command line)'
