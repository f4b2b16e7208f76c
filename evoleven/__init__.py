"""Evolve RoboCup 2D soccer teams, and play them on rcssserver.

The public names are listed in `__init__.pyi`, and each is imported at its first use.
"""

from importlib.util import find_spec
from pathlib import Path

import lazy_loader


def _refuse_shadowed_packages() -> None:
    """Our packages have everyday names, which a file beside the user's script would take over."""
    home = Path(__file__).resolve().parent.parent
    for name in ("agent", "arena", "deadend", "formations", "ga"):
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parent != home / name:
            raise ImportError(
                f"{spec.origin} hides Evoleven's own package {name!r}. "
                "Rename it, or start Python with -P."
            )


_refuse_shadowed_packages()
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
