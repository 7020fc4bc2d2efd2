"""Every stream of random numbers has a name, and no two share one: a reused draw would void the bound."""

import hashlib
import json
import struct


def derive(*name: object) -> list[int]:
    """A 128-bit seed, as four 32-bit words, from plain data."""
    digest = hashlib.blake2b(json.dumps(name, sort_keys=True).encode(), digest_size=16).digest()
    return list(struct.unpack("<4I", digest))
