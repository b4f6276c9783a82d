"""Values to bytes and back, for the cache."""

from __future__ import annotations

import hashlib
import io
import pickle
from enum import Enum
from typing import Any


def dumps(value: Any) -> bytes:
    """Takes plain values, and the gate's own named tuples and enums."""
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def digest(value: Any) -> str:
    """Equal values give equal digests."""
    output = io.BytesIO()
    pickler = pickle.Pickler(output, pickle.HIGHEST_PROTOCOL)
    pickler.fast = True  # Without its memo, the bytes do not depend on which objects are shared.
    pickler.dump(value)
    return hashlib.blake2b(output.getvalue(), digest_size=12).hexdigest()


def loads(data: bytes) -> Any:
    """Raises pickle.UnpicklingError for anything but a value that `dumps` takes."""
    return _ValuesOnly(io.BytesIO(data)).load()


class _ValuesOnly(pickle.Unpickler):
    """A cache that came with a copied repository must not be able to run code."""

    def find_class(self, module: str, name: str) -> Any:
        is_ours = module.startswith("recursive_gate.") and "__" not in module and "." not in name
        found = super().find_class(module, name) if is_ours else None
        if not (isinstance(found, type) and issubclass(found, (tuple, Enum))):
            raise pickle.UnpicklingError(f"{module}.{name} is no value of the gate's")
        return found
