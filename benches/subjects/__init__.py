"""One module per subject, each with a `run(options)` that prints a Markdown table."""
