"""Text in, values out: layouts, documents, hashes, file lists, seals and runs."""
