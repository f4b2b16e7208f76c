"""A second host knocks at every port of rcssserver, in a match on a system that refuses namespaces.

Both hosts are network namespaces that this script makes and joins by a virtual cable, so no
datagram leaves them. It needs Linux, `ip` and user namespaces: `python -m benchmarks.closed_ports`.
With EVOLEVEN_NETWORK=shared the same knocks must be answered, or they would prove nothing.
"""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

OURS, THEIRS = "10.77.0.1", "10.77.0.2"
AGAIN = [sys.executable, "-m", "benchmarks.closed_ports"]


def knock():
    """On the second host: for each line of ports, print those that answered."""
    print("ready", flush=True)
    for line in sys.stdin:
        with socket.socket(type=socket.SOCK_DGRAM) as link:
            link.settimeout(0.2)
            for port in line.split():
                link.sendto(b"hello\0", (OURS, int(port)))
            answered = []
            with suppress(TimeoutError):
                while True:
                    answered.append(link.recvfrom(8192)[1][1])
        print(*answered, flush=True)


def connect(stranger):
    stranger.stdout.readline()
    there = f"nsenter --net=/proc/{stranger.pid}/ns/net"
    for command in (
        "ip link set lo up",
        f"ip link add ours type veth peer name theirs netns {stranger.pid}",
        f"ip address add {OURS}/24 dev ours",
        "ip link set ours up",
        f"{there} ip address add {THEIRS}/24 dev theirs",
        f"{there} ip link set theirs up",
    ):
        subprocess.run(command.split(), check=True)


def play(stranger, network):
    """The ports that were open during a match, and those that answered the stranger."""
    command = [sys.executable, "-m", "evoleven", "match", "swarm", "random"]
    command += ["--server", "rcssserver", "--half-time", "20"]
    environment = os.environ | {"EVOLEVEN_NETWORK": network}
    match = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    tried, answered = set(), set()
    while match.poll() is None:
        ports = {each.laddr.port for each in psutil.net_connections("udp")}
        print(*ports, file=stranger.stdin, flush=True)
        tried |= ports
        answered |= set(stranger.stdout.readline().split())
    assert match.returncode == 0
    print(f"EVOLEVEN_NETWORK={network}: {len(answered)} of {len(tried)} ports answered")
    return tried, answered


def try_both():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["unshare", "--net", *AGAIN, "knock"], **pipes) as stranger:
        connect(stranger)
        for kind in "user", "net":  # these limits hold in our own user namespace only
            Path(f"/proc/sys/user/max_{kind}_namespaces").write_text("0")
        tried, answered = play(stranger, "")
        _, when_shared = play(stranger, "shared")
    sys.exit(len(tried) < 3 + 22 or bool(answered) or len(when_shared) < 3)


if __name__ == "__main__":
    if sys.argv[1:] == ["knock"]:
        knock()
    elif sys.argv[1:] == ["inside"]:
        assert Path("/proc/self/uid_map").read_text().split()[2] == "1", "not in our own namespace"
        try_both()
    else:
        sys.exit(subprocess.run(["unshare", "-Urn", *AGAIN, "inside"]).returncode)
