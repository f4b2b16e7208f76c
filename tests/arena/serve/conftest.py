import socket
import threading
from contextlib import ExitStack

import pytest

from evoleven.arena.launch.venue import free_ports
from evoleven.arena.serve.options import parse_options
from evoleven.arena.serve.server import Server


class Caller:
    """A bare UDP client."""

    def __init__(self, link, port):
        self.link = link
        self.main = self.address = ("127.0.0.1", port)
        link.settimeout(30)

    def send(self, text):
        self.link.sendto(text.encode() + b"\0" if isinstance(text, str) else text, self.address)

    def next(self, *starts):
        while True:
            data, self.address = self.link.recvfrom(8192)
            assert data.endswith(b"\0")
            if data.decode().startswith(starts or "("):
                return data[:-1].decode()

    def ask(self, text):
        self.send(text)
        return self.next("(error", "(warning", "(ok", "(score", "(init", "(reconnect")

    def settle_in(self):
        self.greeting = self.next()
        self.next("(ok synch_see)")

    def cycle(self, commands=""):
        """In synch mode, from one `(think)` to the next."""
        self.send(commands + "(done)")
        return list(iter(self.next, "(think)"))


class Served:
    """A player of each of the `early` teams is there from the first cycle, however slow we are."""

    def __init__(self, stack, options, early):
        self.stack = stack
        self.port = free_ports()
        self.said = []
        options = [option if "::" in option else f"server::{option}" for option in options]
        ports = {"port": self.port, "coach_port": self.port + 1, "olcoach_port": self.port + 2}
        defaults = {**ports, "game_logging": False}
        self.server = Server(parse_options(options, defaults), self.said.append)
        self.early = [self._apply(team, "(version 19)") for team in early]
        self.thread = threading.Thread(target=self._run)
        stack.callback(self.thread.join)
        stack.callback(self.server.stop)
        self.thread.start()
        for caller in self.early:
            caller.settle_in()

    def _run(self):
        self.result = self.server.run()

    def caller(self, port=None):
        link = self.stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        link.bind(("127.0.0.1", 0))
        return Caller(link, port or self.port)

    def player(self, team="A", options="(version 19)"):
        caller = self._apply(team, options)
        caller.settle_in()
        return caller

    def _apply(self, team, options):
        caller = self.caller()
        caller.send(f"(init {team} {options})")
        return caller


@pytest.fixture
def served():
    with ExitStack() as stack:
        yield lambda *options, early=(): Served(stack, options, early)
