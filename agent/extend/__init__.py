"""Compiling users' functions into hooks, and explaining their mistakes."""
