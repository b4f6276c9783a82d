"""Serializes values for the cache."""

from __future__ import annotations

import hashlib
import io
import pickle
from enum import Enum
from typing import Any


def dumps(value: Any) -> bytes:
    """Serialize a value made of built-in types and this package's named tuples and enums."""
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def loads(data: bytes) -> Any:
    """Deserialize a value. Raise pickle.UnpicklingError if it uses any other class or function."""
    return _RestrictedUnpickler(io.BytesIO(data)).load()


def digest(value: Any) -> str:
    """Return a short hash that is the same for equal values."""
    output = io.BytesIO()
    pickler = pickle.Pickler(output, pickle.HIGHEST_PROTOCOL)
    # This turns off the memo, which would make the bytes depend on which objects are shared.
    pickler.fast = True
    pickler.dump(value)
    return hashlib.blake2b(output.getvalue(), digest_size=12).hexdigest()


class _RestrictedUnpickler(pickle.Unpickler):
    """Loads only this package's named tuples and enums.

    A cache file can arrive with a copied repository, and it must not be able to run code.
    """

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("recursive_gate.") and "__" not in module and "." not in name:
            cls = super().find_class(module, name)
            if isinstance(cls, type) and issubclass(cls, (tuple, Enum)):
                return cls
        raise pickle.UnpicklingError(f"{module}.{name} is no value of the gate's")
