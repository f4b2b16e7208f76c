import socket
import threading
from contextlib import ExitStack

import pytest

from arena.launch.venue import free_ports
from arena.serve.options import parse_options
from arena.serve.server import Server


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

    def cycle(self, commands=""):
        """In synch mode, from one `(think)` to the next."""
        self.send(commands + "(done)")
        return list(iter(self.next, "(think)"))


class Served:
    def __init__(self, stack, options):
        self.stack = stack
        self.port = free_ports()
        self.said = []
        options = [option if "::" in option else f"server::{option}" for option in options]
        defaults = {"port": self.port, "game_logging": False}
        self.server = Server(parse_options(options, defaults), self.said.append)
        self.thread = threading.Thread(target=self._run)
        stack.callback(self.thread.join)
        stack.callback(self.server.stop)
        self.thread.start()

    def _run(self):
        self.result = self.server.run()

    def caller(self, port=None):
        link = self.stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        link.bind(("127.0.0.1", 0))
        return Caller(link, port or self.port)

    def player(self, team="A", options="(version 19)"):
        caller = self.caller()
        caller.greeting = caller.ask(f"(init {team} {options})")
        caller.next("(ok synch_see)")
        return caller


@pytest.fixture
def served():
    with ExitStack() as stack:
        yield lambda *options: Served(stack, options)
