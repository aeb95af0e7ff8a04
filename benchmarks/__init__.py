"""Side-by-side timings. Each module that defines `comparisons()` is one area."""
