"""Evolving football teams."""
