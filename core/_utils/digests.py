"""Digests of arrays, which caches are keyed on."""

import hashlib
import json
from typing import Any

from .arrays import Array


def digest(names: Any, *arrays: Array) -> str:
    """Changes with anything in `names`, which must be JSON, and with any value, type or shape of the arrays."""
    total = hashlib.sha256(json.dumps(names).encode())
    for values in arrays:
        total.update(f"{values.dtype}{values.shape}".encode())
        total.update(json.dumps(values.tolist(), default=str).encode() if values.dtype == object else values.tobytes())
    return total.hexdigest()
