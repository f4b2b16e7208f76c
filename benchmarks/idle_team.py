"""An outside team that stands still, and fails on request. It needs only the standard library."""

import argparse
import selectors
import socket
import time

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("host")
parser.add_argument("port", type=int)
parser.add_argument("--name", default="Idle")
parser.add_argument("--players", type=int, default=11)
parser.add_argument("--version", default="19")
parser.add_argument("--no-done", action="store_true", help="never answer (think)")
parser.add_argument("--quiet", action="store_true", help="keep a refusal to itself")
parser.add_argument("--fault", choices=["bye", "vanish", "hang", "mute", "crash"])
parser.add_argument("--at", type=int, default=5, help="the cycle of the fault")
options = parser.parse_args()

selector = selectors.DefaultSelector()
for number in range(1, options.players + 1):
    link = socket.socket(type=socket.SOCK_DGRAM)
    link.bind((options.host, 0))
    greeting = f"(init {options.name} (version {options.version}))\0"
    link.sendto(greeting.encode(), (options.host, options.port))
    selector.register(link, selectors.EVENT_READ, (link, number))

while ready := selector.select(timeout=60):
    for key, _ in ready:
        link, number = key.data
        message, server = link.recvfrom(8192)
        if message.startswith(b"(error") and not options.quiet:
            raise SystemExit(message[:-1].decode())
        if message.startswith(b"(think") and not options.no_done:
            link.sendto(b"(done)\0", server)
        elif options.fault and number == 7 and message.startswith(b"(sense_body %d " % options.at):
            if options.fault == "crash":
                raise SystemExit("crashed")
            if options.fault == "hang":
                time.sleep(600)
            if options.fault == "mute":
                mute = selector.unregister(link)  # kept, so that the socket stays open
                continue
            if options.fault == "bye":
                link.sendto(b"(bye)\0", server)
            selector.unregister(link)
            link.close()
