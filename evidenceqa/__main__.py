"""``python -m evidenceqa``."""

from evidenceqa.cli.main import main

if __name__ == "__main__":
    main()
