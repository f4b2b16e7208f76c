"""Seeds that depend on what a job is, never on when or where it runs."""

from hashlib import blake2b


def derive_seed(*identity: int | str) -> int:
    """A seed below 2**53, so that it survives JSON in any language."""
    digest = blake2b(repr(identity).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 11
