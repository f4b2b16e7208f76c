"""Evolution on DEAP. Only `evoleven.ga.football` knows a game."""
