"""A stack of the last release, updated to this tree."""
