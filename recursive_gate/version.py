"""The version of the package. It has its own module so that any layer may import it."""

__version__ = "0.3.0"
