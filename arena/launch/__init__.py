"""Matches over UDP: starting a server and outside teams, and leaving nothing behind."""

from evoleven.arena.launch.match import play_on_server, prepare_udp

__all__ = ["play_on_server", "prepare_udp"]
