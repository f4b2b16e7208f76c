"""A football player: its mind, its team files and its UDP client."""
