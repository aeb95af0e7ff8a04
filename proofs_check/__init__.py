"""The claims of "Sparse confidence sets for normal mean models", one file a result."""
