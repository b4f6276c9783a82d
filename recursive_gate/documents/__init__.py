"""Bytes to values: what one document says."""
