"""What a partition is drawn from: groups and strata, and how groups are balanced among folds."""
