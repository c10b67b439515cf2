"""Versions that are no longer handed out, kept so that work on them can still be graded.

Each keeps what it drew, what it asked and its key. Nothing here may change.
"""
