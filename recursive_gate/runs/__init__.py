"""Layouts, where a path belongs, and what history has sealed."""
