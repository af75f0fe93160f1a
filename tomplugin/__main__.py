"""Runs the command line as `python -m tomplugin`."""

from tomplugin.cli.main import main

if __name__ == "__main__":
    main()
