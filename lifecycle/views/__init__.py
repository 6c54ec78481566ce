"""Showing runs to people and to other programs. Views compute nothing new."""
