"""Many evolutions over a grid of settings."""
