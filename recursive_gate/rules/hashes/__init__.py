"""Group `hashes`: each locked text, judged by itself."""
