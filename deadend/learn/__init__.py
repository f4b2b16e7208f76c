"""How dogs learn: off-line to kill, and on-line to suit their player."""
