"""GBLUP: the model, its REML and its fixed effects."""
