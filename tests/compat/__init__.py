"""Holds this tree against every release."""
