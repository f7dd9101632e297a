import sys

from tf_lint.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
