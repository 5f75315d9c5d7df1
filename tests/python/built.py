"""Where the repository is, and what `scripts/test` has built."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEBUG = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug"
