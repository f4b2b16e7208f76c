"""Plays an exported standalone team from a root folder that has no Python, in real time.

    evoleven export champion FOLDER --standalone
    unshare -Urnm python -m benchmarks.standalone FOLDER [SECONDS_A_HALF]

The root holds only the team, moved to another path and read from disk afresh, a shell, and the C
library. The team is started as a tournament does it, with one call of `start` for each player.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAMS = ("sh", "dirname")
C_LIBRARY = ("libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1", "libutil.so.1")


def build_root(root: Path, team: Path) -> None:
    shutil.copytree(team, root / "home/team", symlinks=True)
    for folder in ("bin", "tmp", "proc", "dev"):
        (root / folder).mkdir()
    programs = [shutil.which(name) for name in PROGRAMS]
    needed = set(re.findall(r"(/\S+) \(0x", subprocess.check_output(["ldd", *programs], text=True)))
    [libc] = (Path(path) for path in needed if path.endswith("libc.so.6"))
    for library in map(Path, [*needed, *map(libc.with_name, C_LIBRARY)]):
        (copy := root / library.relative_to("/")).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, copy)
    for program in programs:
        shutil.copy(program, root / "bin")
    os.sync()
    for file in filter(Path.is_file, root.rglob("*")):
        with file.open("rb") as opened:
            os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def main(team: Path, half_time: int) -> int:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        build_root(root := Path(folder, "root"), team)
        options = f"auto_mode=true half_time={half_time} connect_wait=100000 kick_off_wait=20"
        options += " nr_extra_halfs=0 penalty_shoot_outs=false game_over_wait=5"
        command = ["rcssserver", *(f"server::{option}" for option in options.split())]
        environment = os.environ | {"RCSS_CONF_DIR": "."}
        mounts = "mount --rbind /proc $0/proc && mount --rbind /dev $0/dev"
        calls = (
            "for n in 1 2 3 4 5 6 7 8 9 10 11; do /home/team/start 127.0.0.1 /home/team $n; done"
        )
        start = f"{mounts} && exec env -i PATH=/bin {shutil.which('chroot')} $0 sh -c '{calls}'"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        rival = [sys.executable, "-m", "evoleven", "team", "scripted", "--name", "Rival"]
        with subprocess.Popen(command, cwd=folder, env=environment, **quiet) as server:
            began = time.monotonic()
            playing = subprocess.Popen(
                ["unshare", "-m", "sh", "-c", start, root],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            print(first := playing.stdout.readline(), end="")
            print(f"That was {(took := time.monotonic() - began):.1f} s after the first call.")
            if first.startswith("11 players"):
                subprocess.run(rival, **quiet)
            else:
                server.kill()
            print(summary := playing.communicate()[0], end="")
    return not (first.startswith("11 players") and took < 15 and "Missed cycles: 0." in summary)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 300))
