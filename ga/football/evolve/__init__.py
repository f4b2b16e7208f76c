"""One evolution of a team."""
