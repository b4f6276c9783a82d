"""Group `diff`: the code that changed is the code that the documents list."""
