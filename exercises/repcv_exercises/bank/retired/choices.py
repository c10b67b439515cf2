"""Version 1 of the choices that had the same right option for everyone."""

from .common import RIGHT, retired

DESIGNS = [
    retired(
        "leave-one-site-out",
        "Five sites, five folds",
        "A study has five sites and keeps each site within one of five folds. Its model has no "
        "randomness. Twenty repeats give an SD of exactly zero. Why?",
        {
            RIGHT: "Only one such partition exists, and every repeat used it.",
            "sites-alike": "The model performs equally well at each of the five sites.",
            "no-uncertainty": "Holding out whole sites removes the sampling error.",
            "seed-bug": "The partition seed was reused, and new seeds would give a spread.",
        },
    ),
]

LEAKAGE = [
    retired(
        "find-the-leak",
        "Find the leak",
        "Each of these steps is done once, on the whole dataset, before the folds are drawn. "
        "Which one lets held-out individuals influence the model?",
        {
            RIGHT: "Keeping the 100 markers that correlate most strongly with the trait.",
            "recoding": "Recoding the genotypes AA, AB and BB as 0, 1 and 2.",
            "external-list": "Keeping the 100 markers reported by a study of other people.",
            "fixed-transform": "Replacing each individual's trait value with its logarithm.",
        },
    ),
    retired(
        "repeats-and-leaks",
        "Can repeats expose a leak?",
        "A dataset has 50 patients and 5,000 features of pure noise. The 100 features that best "
        "separate cases from controls are chosen on all the data. A classifier is then "
        "cross-validated on them 100 times. What do you expect of the repeats' accuracies?",
        {
            RIGHT: "They are nearly all high, and agree well with each other.",
            "noise-is-chance": "They are nearly all close to chance, as the features are noise.",
            "leak-averages-out": "They are high in a few repeats, but average out to chance.",
            "leak-widens-spread": "They vary so widely that the leak is easy to notice.",
        },
    ),
    retired(
        "tuned-score",
        "Which score to report",
        "You want to estimate how well ridge regression predicts when its penalty is tuned. Which"
        " score do you report?",
        {
            RIGHT: "The outer score, with the penalty chosen afresh within each of the training "
            "sets.",
            "best-outer-score": "The outer score of the penalty that did best over all of the "
            "repeats.",
            "inner-score": "The winning penalty's inner score, averaged over the outer training "
            "sets.",
            "tuned-on-first-repeat": "The outer score of the later repeats, with the penalty "
            "chosen in the first one.",
        },
    ),
]

COMPARISONS = [
    retired(
        "same-partitions",
        "Why share the partitions?",
        "Why should two competing models be evaluated on the same partitions?",
        {
            RIGHT: "A hard split then affects both, and is not mistaken for a worse model.",
            "independent-differences": "The differences are then independent studies, so a paired"
            " t-test applies.",
            "no-spread": "The difference between the models is then the same in every repeat.",
            "bias-cancels": "Any leakage then favours both equally, and cancels in the difference.",
        },
    ),
    retired(
        "wins-every-repeat",
        "Twenty wins out of twenty",
        "Ridge has a slightly lower MSE than a forest in all 20 shared partitions of one dataset."
        " What can you conclude?",
        {
            RIGHT: "On these data and with this design, its lead hardly depends on the split.",
            "sign-test": "Its lead is significant, since 20 wins by chance have odds of one in a "
            "million.",
            "new-population": "It will very probably lead in a new sample from the same "
            "population too.",
            "need-more-repeats": "Nothing yet, but 1,000 repeats would settle which method is "
            "better.",
        },
    ),
    retired(
        "algorithm-seed",
        "Two seeds at once",
        "Each repeat uses a new partition and also a new seed for a random forest. What does the "
        "SD of the repeat estimates reflect?",
        {
            RIGHT: "The partitions and the forest's randomness together.",
            "partitions-only": "The partitions alone, since the forest's randomness averages out.",
            "algorithm-only": "The forest's randomness alone, since the data are fixed.",
            "new-population": "The full uncertainty, since every random source is now varied.",
        },
    ),
]
