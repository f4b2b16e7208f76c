"""Runs a program whose sockets hear this machine only, where Linux gives us no network namespace.

It runs as a script, `confine.py PROGRAM ARGUMENTS...`, and needs Linux 5.9 but no privileges.
With no program, its status says whether confining works here.

A seccomp filter suspends the program whenever it asks for an internet socket. A small companion
process makes the socket instead, ties it to the loopback device, and puts it among the program's
files. Whatever address the program then binds, the kernel gives the socket nothing that arrives
on another device. Should the companion die, the program gets no sockets at all.
"""

import ctypes
import errno
import fcntl
import os
import platform
import select
import signal
import socket
import struct
import sys
from contextlib import suppress
from typing import NamedTuple

LOOPBACK = b"lo\0"


class Machine(NamedTuple):
    audit_code: int
    seccomp_call: int
    socket_call: int


_MACHINES = {"x86_64": Machine(0xC000003E, 317, 41), "aarch64": Machine(0xC00000B7, 277, 198)}

# From linux/prctl.h, linux/filter.h and linux/seccomp.h
_PR_SET_NO_NEW_PRIVS = 38
_LOAD, _COMPARE, _RETURN = 0x20, 0x15, 0x06
_CALL_AT, _MACHINE_AT, _FIRST_ARGUMENT_AT = 0, 4, 16
_ALLOW, _ASK_COMPANION, _KILL = 0x7FFF0000, 0x7FC00000, 0x80000000
_SET_MODE_FILTER, _NEW_LISTENER = 1, 8
_RECEIVE, _RESPOND, _ADD_FILE = 0xC0502100, 0xC0182101, 0x40182103
_REQUEST = struct.Struct("Q24x3Q24x")  # its id, and the three arguments of socket()


def _filter(machine: Machine) -> list[tuple[int, int, int, int]]:
    """Each instruction: operation, how many to skip if equal, how many if not, and a value."""
    return [
        (_LOAD, 0, 0, _MACHINE_AT),
        (_COMPARE, 1, 0, machine.audit_code),
        (_RETURN, 0, 0, _KILL),  # its calls have other numbers, and would slip through
        (_LOAD, 0, 0, _CALL_AT),
        (_COMPARE, 0, 4, machine.socket_call),
        (_LOAD, 0, 0, _FIRST_ARGUMENT_AT),
        (_COMPARE, 1, 0, socket.AF_INET),
        (_COMPARE, 0, 1, socket.AF_INET6),
        (_RETURN, 0, 0, _ASK_COMPANION),
        (_RETURN, 0, 0, _ALLOW),
    ]


def _install_filter() -> int:
    """Gives the file from which requests for sockets are read."""
    machine, libc = _MACHINES[platform.machine()], ctypes.CDLL(None, use_errno=True)
    steps = _filter(machine)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    libc.prctl(*map(ctypes.c_long, (_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)))
    call = map(ctypes.c_long, (machine.seccomp_call, _SET_MODE_FILTER, _NEW_LISTENER))
    if (requests := libc.syscall(*call, program)) < 0:
        raise OSError(ctypes.get_errno(), "no seccomp filter")
    return requests


def _supply_sockets(requests: int) -> None:
    """Until the program and all its children have ended."""
    waiting = select.poll()
    waiting.register(requests, select.POLLIN)
    while waiting.poll()[0][1] & select.POLLIN:
        with suppress(FileNotFoundError, InterruptedError):  # a signal withdrew the request
            _supply_socket(requests)


def _supply_socket(requests: int) -> None:
    request = fcntl.ioctl(requests, _RECEIVE, bytes(_REQUEST.size))
    identity, family, kind, protocol = _REQUEST.unpack(request)
    try:
        with socket.socket(family, kind, protocol) as made:
            made.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, LOOPBACK)
            order = struct.pack("QIIII", identity, 0, made.fileno(), 0, kind & socket.SOCK_CLOEXEC)
            number, failure = fcntl.ioctl(requests, _ADD_FILE, bytearray(order)), 0
    except OSError as error:
        number, failure = 0, -(error.errno or errno.EPERM)
    fcntl.ioctl(requests, _RESPOND, struct.pack("QqiI", identity, number, failure, 0))


def _confine_this_process() -> None:
    ours, companions = socket.socketpair()
    if os.fork() == 0:  # before the filter, which children inherit
        try:
            ours.close()
            for requests in socket.recv_fds(companions, 1, 1)[1]:
                os.close(1)  # or whoever reads the program's output would wait for us too
                os.close(2)
                _supply_sockets(requests)
        finally:
            os._exit(0)
    with ours, companions:
        requests = _install_filter()
        socket.send_fds(ours, [b"."], [requests])
        os.close(requests)


def main(command: list[str]) -> None:
    _confine_this_process()
    with socket.socket(type=socket.SOCK_DGRAM) as trial:
        if trial.getsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, 16) != LOOPBACK:
            sys.exit("sockets are not tied to the loopback device")
    if command:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # which Python ignores
        os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
