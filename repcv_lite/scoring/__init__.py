"""Held-out predictions, a metric with its aggregation rule, and the baseline."""
