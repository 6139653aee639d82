"""``python -m ninand_sym`` is the ``ninand`` command."""

from ninand_sym.cli import main

if __name__ == "__main__":
    main()
