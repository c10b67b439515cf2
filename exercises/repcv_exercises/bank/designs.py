"""Validation designs: families, strata and sites."""

import secrets

import numpy as np

from ..questions.code_questions import Code, Outputs
from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Mistake, Number, Option, Prose
from ..questions.markup import table
from ..questions.topics import Topic
from .common import dealt, which_repeat
from .retired import choices as retired
from .retired.splitter import first_splitter
from .varied import Case, by_case


def split_families(folds: np.ndarray, family: np.ndarray) -> list[str]:
    """The families whose members are in more than one fold."""
    pairs = set(zip(family.tolist(), folds.tolist(), strict=True))
    names = [name for name, _ in pairs]
    return sorted({name for name in names if names.count(name) > 1})


def draw_fold_table(draws: Draws) -> Given:
    members = [2, 2, 2, 2, 2]
    folds = np.array([np.repeat(dealt(draws, 5, 3), members) for _ in range(4)])
    repeat, line = draws.integer(0, 3), draws.integer(0, 9)
    folds[repeat, line] = folds[repeat, line] % 3 + 1
    return {"family": np.repeat(list("PQRST"), members), "partitions": folds}


def explain_broken_repeat(g: Given) -> str:
    [name] = [name for folds in g["partitions"] for name in split_families(folds, g["family"])]
    return (
        f"Family {name} sits in two folds there, so each of its lines is predicted by a model "
        "that was trained on its sibling. That repeat follows another design. Find the cause and "
        "draw the partitions again."
    )


broken_repeat = Choice(
    id="broken-repeat",
    title="Find the broken repeat",
    prompt="Families were meant to stay together. The table gives each line's fold in four "
    "repeats. Which repeat breaks the rule?",
    draw=draw_fold_table,
    show=lambda g: (
        table(
            ["Line", "Repeat 1", "Repeat 2", "Repeat 3", "Repeat 4"],
            [[f"{name}{i % 2 + 1}", *g["partitions"][:, i]] for i, name in enumerate(g["family"])],
        )
        + "\n\nLines with the same letter are siblings."
    ),
    options=lambda g: which_repeat(
        [not split_families(folds, g["family"]) for folds in g["partitions"]],
        "Every family has a single fold in that repeat. Families may share a fold, and may "
        "move between repeats.",
    ),
    shuffle=False,
    hints=["Go down one column at a time, and compare the two lines of each family."],
    explain=explain_broken_repeat,
)

# For each design: its description, what it tests, and a task that calls for it.
# The task is the student's input, so to reword it needs a new version of the question.
DESIGNS = {
    "individual": (
        "Deal individuals into folds at random.",
        "new members of known families, at known sites",
        "A breeder will predict untested siblings of the lines in her trial, at the same sites.",
    ),
    "family": (
        "Keep each family within one fold.",
        "new families, at known sites",
        "A breeder will predict crosses unrelated to those in her trial, at the same sites.",
    ),
    "site": (
        "Keep each site's plots within one fold.",
        "known families, at a new site",
        "A breeder will predict how the families in her trial perform at an untried site.",
    ),
    "both": (
        "Hold out families and sites at once.",
        "new families, at a new site",
        "A breeder will predict unrelated crosses, to be grown at an untried site.",
    ),
}
DESIGN_FOR = {task: name for name, (_, _, task) in DESIGNS.items()}

choose_design = Choice(
    id="choose-design",
    title="Choose a design",
    prompt="A trial has many families, each grown at several sites. Which design matches the task?",
    draw=lambda draws: {"task": draws.pick(list(DESIGN_FOR))},
    show=lambda g: str(g["task"]),
    options=lambda g: [
        text if task == g["task"] else Option(f"{name}-folds", text, f"That would test {tests}.")
        for name, (text, tests, task) in DESIGNS.items()
    ],
    hints=["What will be new when the model is used? The same should be new in a held-out fold."],
    explain=lambda g: (
        f"She will predict {DESIGNS[DESIGN_FOR[g['task']]][1]}, and the held-out "
        "folds should imitate that. No design is right for every task: each asks its own question."
    ),
)


def draw_strata(draws: Draws) -> Given:
    n_folds = draws.pick([4, 5, 6, 8])
    cases, controls = n_folds * draws.integer(3, 9), n_folds * draws.integer(20, 40)
    return {"cases": cases, "controls": controls, "n_folds": n_folds}


stratified_cases = Number(
    id="stratified-cases",
    title="Stratified folds",
    prompt="The folds are stratified by outcome. How many cases does each training set contain?",
    draw=draw_strata,
    show=lambda g: (
        f"There are {g['cases']} cases, {g['controls']} controls and {g['n_folds']} folds."
    ),
    solve=lambda g: g["cases"] - g["cases"] // g["n_folds"],
    decimals=0,
    mistakes=[
        Mistake(
            "held-out-size",
            "That is the number of cases in the held-out fold.",
            lambda g: g["cases"] // g["n_folds"],
        ),
        Mistake("trained-on-all", "Some of the cases must be held out.", lambda g: g["cases"]),
        Mistake(
            "balanced-classes",
            "Stratifying does not make the classes equal in size. It keeps their proportions.",
            lambda g: (g["cases"] + g["controls"]) * (1 - 1 / g["n_folds"]) / 2,
        ),
    ],
    hints=["Stratifying shares the cases evenly among the folds.", "One fold is held out."],
    explain=lambda g: (
        f"Each fold gets {g['cases']} / {g['n_folds']} = "
        f"{g['cases'] // g['n_folds']} cases, and the training set has the other "
        f"{g['cases'] - g['cases'] // g['n_folds']}. The count is the same in every repeat, "
        "although the individuals change."
    ),
)

one_site_out = by_case(
    [
        Case(
            "no-partition",
            "None, so the design has to change.",
            "A design fails like that only if there are too few sites to put one in every fold.",
            ["There are four sites and five folds.", "There are six sites and ten folds."],
            "There are fewer sites than folds, so some fold would be empty. Use fewer folds.",
        ),
        Case(
            "one-partition",
            "Just one, so all the repeats are copies.",
            "That holds only if every fold must be exactly one site.",
            ["There are five sites and five folds.", "There are eight sites and eight folds."],
            "Each fold is one site, so shuffling only renames the folds. The SD of the repeats is "
            "zero, however much the sites differ. Run it once, and report each site's score.",
        ),
        Case(
            "few-partitions",
            "A few, so some of the 20 repeats must be copies.",
            "Try to list them. Must any sites share a fold, and in how many ways can they?",
            ["There are four sites and three folds.", "There are five sites and four folds."],
            "Exactly two sites must share a fold, and the choice of that pair fixes the "
            "partition. Four sites make 6 pairs and five make 10, so 20 repeats cannot all differ.",
        ),
        Case(
            "many-partitions",
            "Thousands or more, so all 20 repeats can differ.",
            "It is the sites that are shuffled, however many individuals each of them has.",
            ["There are twenty sites and five folds.", "There are sixteen sites and four folds."],
            "Several sites share each fold, and there are millions of ways to group them.",
        ),
    ],
    "With whole sites held out, it is the number of sites that limits what repeats can show.",
    id="leave-one-site-out",
    version=2,
    title="Sites and folds",
    prompt="A study of 2,000 plots keeps each site within one fold, and no fold may be empty. You "
    "plan 20 repeats. How many different ways are there to group the sites into folds?",
    hints=[
        "Giving the folds new numbers does not make a new partition. Which sites can share one?"
    ],
)


def family_folds(family: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """Return each individual's fold, from 1 to n_folds, keeping every family together."""
    shuffled = np.random.default_rng(seed).permutation(np.unique(family))
    fold_of = {name: i % n_folds + 1 for i, name in enumerate(shuffled)}
    return np.array([fold_of[name] for name in family])


def draw_families(draws: Draws) -> Given:
    members = [f"F{i:02}" for i in range(1, 25) for _ in range(draws.integer(2, 4))]
    return {
        "family": np.array(draws.shuffled(members)),
        "n_folds": draws.integer(3, 5),
        "seed": draws.integer(0, 999),
    }


def diagnose_folds(results: Outputs, g: Given) -> str | None:
    """The results are for several seeds, and then for the first of them again."""
    wanted = set(range(1, g["n_folds"] + 1))
    for folds in results:
        if folds.shape != g["family"].shape:
            return "wrong-shape"
        if set(folds + 1) == wanted:
            return "counted-from-zero"
        if set(folds) != wanted:
            return "wrong-folds"
        if split_families(folds, g["family"]):
            return "families-split"
    if not np.array_equal(results[0], results[-1]):
        return "not-reproducible"
    return "seed-ignored" if count_partitions(results) == 1 else None


def count_partitions(results: Outputs) -> int:
    """Giving the folds new numbers does not make a new partition."""
    return len({(folds[:, None] == folds).tobytes() for folds in results})


def diagnose_useful_folds(results: Outputs, g: Given) -> str | None:
    """Valid folds must also be fit for use. Dealing out the families always passes."""
    if mistake := diagnose_folds(results, g):
        return mistake
    sizes = np.array([np.bincount(folds.astype(int))[1:] for folds in results])
    if (sizes.max(axis=1) > 3 * sizes.min(axis=1)).any():
        return "lopsided-folds"
    return "few-partitions" if count_partitions(results) < len(results) - 1 else None


def one_large_fold(family: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    return family_folds(family, len(set(family)), seed).clip(max=n_folds)


family_splitter = Code(
    id="family-splitter",
    version=2,
    title="Write a family-wise splitter",
    prompt="`family` holds each individual's family. Return a fold number for each individual, "
    "from 1 to `n_folds`, so that no family is split and no fold is more than three times the "
    "size of another. The same seed must give the same folds. Different seeds should "
    "nearly always give different partitions.",
    draw=draw_families,
    solve=family_folds,
    calls=lambda g: [(g["family"], g["n_folds"], g["seed"] + step) for step in (*range(8), 0)],
    diagnose=diagnose_useful_folds,
    mistakes=[
        Mistake(
            "families-split",
            "Some relatives ended up in different folds. Deal out families, not individuals.",
            lambda family, k, seed: np.random.default_rng(seed).permutation(len(family)) % k + 1,
        ),
        Mistake(
            "seed-ignored",
            "Every seed put the same individuals together, so the repeats would be identical.",
            lambda family, k, seed: family_folds(family, k, 0),
        ),
        Mistake(
            "not-reproducible",
            "The same seed gave different folds. Make your random generator from `seed`.",
            lambda family, k, seed: family_folds(family, k, secrets.randbits(32)),
        ),
        Mistake(
            "counted-from-zero",
            "Your folds are numbered from 0. Number them from 1.",
            lambda family, k, seed: family_folds(family, k, seed) - 1,
        ),
        Mistake(
            "wrong-folds",
            "Use every fold number from 1 to `n_folds`, and no other. Drawing each family's "
            "fold independently can leave a fold empty.",
            lambda family, k, seed: family_folds(family, k - 1, seed),
        ),
        Mistake(
            "wrong-shape",
            "Return one fold number for each individual, in the order of `family`.",
            lambda family, k, seed: family_folds(np.unique(family), k, seed),
        ),
        Mistake(
            "lopsided-folds",
            "One fold is more than three times the size of another, so some models would train "
            "on far fewer individuals than others. Give each fold a similar number of families.",
            one_large_fold,
        ),
        Mistake(
            "few-partitions",
            "Different seeds gave the same partition, so many repeats would be copies. Shuffle "
            "all the families with a generator made from `seed`.",
            lambda family, k, seed: family_folds(family, k, seed % 2),
        ),
    ],
    hints=[
        "`np.unique(family)` lists the families, and `np.random.default_rng(seed)` permutes them.",
        "Deal the shuffled families like cards: the one at position `i` gets `i % n_folds + 1`.",
        "Finally, look up the fold of each individual's family.",
    ],
    explain="Families are shuffled and dealt out, and individuals follow their family. The folds "
    "can differ in size, which is why fold scores are weighted. Many other results are right too.",
)

groups_and_strata = Prose(
    id="groups-and-strata",
    title="When two rules conflict",
    prompt="All 15 cases of a study come from three of its 30 families. You want five folds that "
    "keep families together and that each contain cases. Can more repeats get you there? What "
    "would you do?",
    hints=["How many folds can three families reach?"],
    explain="No. Three families can reach three folds at most, so every partition leaves at least "
    "two folds without cases. I would use three folds with one affected family in each, and decide "
    "that before seeing results. Pooling the five folds' predictions into one AUC is no way out: "
    "a model that trains on fewer cases predicts lower risks, just where the cases are held out. "
    "I would also report that the evidence on cases rests on three families.",
    checklist=[
        "No valid partition exists, however many are drawn.",
        "Change the design for all repeats, and do not split families in some of them.",
    ],
)

TOPIC = Topic(
    name="06-designs",
    title="Families, strata and sites",
    introduction="The folds should imitate the way the model will be used, and follow the same "
    "rule in every repeat.",
    questions=[
        choose_design,
        broken_repeat,
        stratified_cases,
        one_site_out,
        family_splitter,
        groups_and_strata,
        *retired.DESIGNS,
        first_splitter(family_splitter, diagnose_folds),
    ],
)
