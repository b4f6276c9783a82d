"""The entries of file lists, matched with the paths that changed."""
