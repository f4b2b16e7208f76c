"""The process that starts a match's programs, and outlives whoever asked for them.

It runs as a script: `keeper.py FOLDER SOCKETS private|shared`. Standard input is a Unix socket.
The keeper first sends UDP sockets of its network through it, with a byte that says whether that
network is private, then reads one JSON order a line.
When that socket closes, for whatever reason, it ends every program and removes FOLDER.

Standard output carries the server's own output, and a JSON line after NEWS for each event.
"""

import ctypes
import fcntl
import json
import os
import select
import shutil
import signal
import socket
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

HOST = "127.0.0.1"
NEWS = "keeper: "

_CLONE_NEWUSER = 0x10000000
_CLONE_NEWNET = 0x40000000
_PR_SET_PDEATHSIG = 1  # a child dies with us, should we be killed too
_PR_SET_CHILD_SUBREAPER = 36  # orphans become our children, so that none gets away
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 1


def _control_process(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value))


def _enter_private_network() -> None:
    """Move to a network that has only its own loopback, so that no other host can reach it."""
    libc = ctypes.CDLL(None, use_errno=True)
    user, group = os.getuid(), os.getgid()
    if libc.unshare(_CLONE_NEWNET):
        if libc.unshare(_CLONE_NEWUSER | _CLONE_NEWNET):
            raise OSError(ctypes.get_errno(), "no network namespace")
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket(type=socket.SOCK_DGRAM) as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


def _private_network_is_allowed() -> bool:
    """Tried in a child, because some systems refuse halfway and there is no way back."""
    if (child := os.fork()) == 0:
        try:
            _enter_private_network()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def _hand_over_sockets(control: socket.socket, count: int, private: bool) -> None:
    sockets = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(count)]
    for each in sockets:
        each.bind((HOST, 0))
    socket.send_fds(control, [bytes([private])], [each.fileno() for each in sockets])
    for each in sockets:
        each.close()


def _tell(**news: object) -> None:
    # Teams may end after the listener has turned to the log, which must stay until it is read.
    with suppress(BrokenPipeError):
        os.write(1, f"\n{NEWS}{json.dumps(news)}\n".encode())


class Programs:
    """Each runs in a process group of its own, so that its `kill 0` harms no other."""

    def __init__(self) -> None:
        self.leaders: dict[str, subprocess.Popen[bytes]] = {}
        self.statuses: dict[int, int] = {}

    def start(self, name: str, output: str | None, **options: Any) -> None:
        with Path(output).open("wb") if output else open(1, "wb", closefd=False) as file:
            self.leaders[name] = subprocess.Popen(
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                process_group=0,
                preexec_fn=lambda: _control_process(_PR_SET_PDEATHSIG, signal.SIGKILL),
                **options,
            )
        _tell(name=name, group=self.leaders[name].pid)

    def report_ended(self) -> None:
        """A start script may exit while its players go on, even in a session of their own."""
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                self.statuses[ended[0]] = os.waitstatus_to_exitcode(ended[1])
        strays = _groups_of_descendants() - {leader.pid for leader in self.leaders.values()}
        for name, leader in list(self.leaders.items()):
            status = self.statuses.get(leader.pid)
            if status is not None and (name == "server" or not (strays or _lives(leader.pid))):
                del self.leaders[name]
                _tell(name=name, status=status)

    def end_all(self) -> None:
        for leader in self.leaders.values():
            end_group(leader.pid)
        while descendants := psutil.Process().children(recursive=True):
            for process in descendants:
                with suppress(psutil.Error):
                    process.kill()
            with suppress(ChildProcessError):
                os.wait()
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass


def _groups_of_descendants() -> set[int]:
    groups = set()
    for process in psutil.Process().children(recursive=True):
        with suppress(ProcessLookupError):
            groups.add(os.getpgid(process.pid))
    return groups


def _lives(group: int) -> bool:
    try:
        os.killpg(group, 0)
    except OSError:
        return False
    return True


def end_group(group: int) -> None:
    with suppress(OSError):
        os.killpg(group, signal.SIGKILL)


def _obey(control: socket.socket, programs: Programs) -> None:
    """Start programs and report their ends, until the socket closes or a signal says to stop."""
    signals, wake_up = os.pipe()
    os.set_blocking(wake_up, False)
    signal.set_wakeup_fd(wake_up)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    orders = control.makefile("rb", buffering=0)
    while True:
        if control.fileno() in select.select([control.fileno(), signals], [], [])[0]:
            if not (order := orders.readline()):
                return
            programs.start(**json.loads(order))
        elif set(os.read(signals, 4096)) == {signal.SIGCHLD}:
            programs.report_ended()
        else:
            return


def main(folder: str, sockets: str, network: str) -> None:
    programs = Programs()
    try:
        _control_process(_PR_SET_CHILD_SUBREAPER, 1)
        private = network == "private" and sys.platform == "linux" and _private_network_is_allowed()
        if private:
            _enter_private_network()
        control = socket.socket(fileno=0)
        _hand_over_sockets(control, int(sockets), private)
        with suppress(ConnectionError):
            _obey(control, programs)
    finally:
        programs.end_all()
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
