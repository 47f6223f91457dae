"""Ringback on one server: backups, metrics, and the files that ship it."""
