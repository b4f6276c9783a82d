"""The parts of the benchmark. Each module has a function `rows(bench)`."""
