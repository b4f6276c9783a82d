"""Tests inside other people's programs. `tests/run --clients` starts them, in a namespace with no network."""

import os
import socket

import pytest


@pytest.fixture(autouse=True, scope="session")
def _only_loopback():
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"]:
        pytest.exit(f"these programs must not reach a network ({interfaces}); use `tests/run --clients`", 2)


@pytest.fixture
def environment(tmp_path):
    """All the variables that a program under test gets, before its own settings."""
    for name in ("home", "tmp"):
        (tmp_path / name).mkdir()
    return {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path / "tmp"), "PATH": os.environ["PATH"]}
