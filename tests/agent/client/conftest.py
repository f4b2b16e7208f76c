import gzip
import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def recording():
    """All that rcssserver 19 sent one player in a short synch game, and the truth from its log.

    Made with `python -m benchmarks.client accuracy --half-time 10 --recording FILE`.
    """
    path = Path(__file__).parent / "right_player_10.json.gz"
    return json.loads(gzip.decompress(path.read_bytes()))


@pytest.fixture(scope="session")
def datagrams(recording):
    return [text.encode() for text in recording["datagrams"]]
