"""``python -m salgui``."""

from salgui.cli import main

if __name__ == "__main__":
    main()
