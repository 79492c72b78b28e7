"""`python -m roughrs` is the `roughrs` command."""

from roughrs._cli import main

if __name__ == "__main__":
    raise SystemExit(main())
