"""Judging runs, and generating the labs that are worth running."""
