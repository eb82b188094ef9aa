"""drywarp's commands for gdb. `drywarp debug` loads this; so does `source` in plain gdb."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.abspath(os.path.expanduser(__file__))))
sys.dont_write_bytecode = True

# Importing installs them, and so does it only once.
import drywarp_gdb.commands  # noqa: E402,F401
