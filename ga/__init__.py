"""Evolution on DEAP. Only `ga.football` knows a game."""
