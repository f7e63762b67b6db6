"""The commands, whose programs a wheel keeps inside the package."""

import os
import signal
import sys


def main() -> None:
    name = "rsmap-simulate" if sys.argv[0].endswith("rsmap-simulate") else "rsmap"
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "bin", name), [name, *sys.argv[1:]])


if __name__ == "__main__":
    main()
