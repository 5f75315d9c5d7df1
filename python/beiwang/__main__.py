"""The `beiwang` command, which is the Rust one."""

import signal
import sys

from . import _native


def main() -> int:
    # Python would hold Ctrl-C back until the native call returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
