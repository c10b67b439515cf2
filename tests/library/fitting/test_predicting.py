"""What a fitted model is asked for."""

import pytest
from family_study import run
from sklearn import ensemble
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    StratifiedKFold,
    cross_val_predict,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from support import classification

import repcv_lite as rcv

MODELS = [
    ensemble.BaggingClassifier(SVC(), 4, random_state=0),
    ensemble.BaggingClassifier(LogisticRegression(), 3, max_samples=0.3, random_state=0),
    CalibratedClassifierCV(SVC(), cv=StratifiedKFold(2), method="isotonic"),
    DecisionTreeClassifier(max_depth=2, class_weight="balanced", random_state=0),
    ensemble.ExtraTreesClassifier(4, min_samples_leaf=3, random_state=0),
    GaussianNB(var_smoothing=0.5),
    ensemble.GradientBoostingClassifier(n_estimators=3, subsample=0.5, random_state=0),
    ensemble.HistGradientBoostingClassifier(max_iter=3, class_weight="balanced"),
    KNeighborsClassifier(6, weights="distance"),
    KNeighborsClassifier(2, algorithm="brute", metric="manhattan"),
    LogisticRegression(C=1e-3, class_weight="balanced"),
    ensemble.RandomForestClassifier(2, class_weight="balanced_subsample", random_state=0),
    SVC(class_weight="balanced", decision_function_shape="ovo"),
    SVC(kernel="poly", break_ties=True),
    ensemble.VotingClassifier([("a", GaussianNB()), ("b", SVC())]),
    ensemble.VotingClassifier(
        [("a", GaussianNB()), ("b", KNeighborsClassifier())], voting="soft", weights=[1, 3]
    ),
]


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("model", MODELS)
def test_the_classes_are_the_models_own_even_in_ties(model, n_classes):
    X, y = classification(150, n_classes, seed=1)
    parts = rcv.partition(X, n_folds=2, n_repeats=1, strata=y)
    ours = run(model, X[:, 1:], y, parts, "accuracy").predictions["repeat_1"]
    assert ours.tolist() == cross_val_predict(model, X[:, 1:], y, cv=parts).tolist()
