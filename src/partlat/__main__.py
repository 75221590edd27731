"""Run the command as ``python -m partlat``."""

from partlat.cli.app import main

if __name__ == "__main__":
    main()
