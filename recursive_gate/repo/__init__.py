"""The only code that talks to git: snapshots, diffs, history and the cache."""
