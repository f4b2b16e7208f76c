"""Plumbing that every other package shares: errors, files, seeds and compilation."""
