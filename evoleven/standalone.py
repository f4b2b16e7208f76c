"""The program of a standalone team. It lies in the team's folder, as runtime/player."""

import argparse
import os
import signal
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description="Plays the team in the folder above.")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=6000)
    parser.add_argument("--name")
    parser.add_argument("--prepare", action="store_true", help="only compile the team")
    options = parser.parse_args()
    runtime = Path(sys.executable).parent
    os.chdir(runtime.parent)
    # The code is compiled before the folder travels, so it must suit any processor and any path.
    os.environ.update(
        EVOLEVEN_CACHE=str(runtime / "compiled"), NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES=""
    )
    from evoleven.agent.client import prepare
    from evoleven.agent.extend.extension import UserModule
    from evoleven.agent.team.team_file import load_team
    from evoleven.base.errors import EvolevenError
    from evoleven.base.files import read_text
    from evoleven.commands.team import team

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        files = sorted(path for path in Path().glob("module*/*") if path.is_file())
        modules = [UserModule(str(path), read_text(path)) for path in files]
        loaded = load_team(Path("team.json"), modules)
        if options.prepare:
            prepare(loaded)
        else:
            team(loaded, options.host, options.port, options.name)  # type: ignore[arg-type]
    except EvolevenError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
