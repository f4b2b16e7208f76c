"""The game: its stages, the compiled engine, the players, the dogs and the measures."""
