"""Chooses the change, runs the rules and applies the policy. The Python API."""
