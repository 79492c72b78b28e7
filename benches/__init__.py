"""The benchmarks: run `python -m benches` in the checkout."""
