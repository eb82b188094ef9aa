"""check_kept.py notices each way to break a header, and never drops an entry."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMPILER = sys.argv.pop()
HEADER = """
typedef enum dw_color { DW_RED, DW_BLUE } dw_color;
typedef struct dw_pair { int first, second; } dw_pair;
typedef struct dw_launch_config { int seed; } dw_launch_config;
int dw_paint(const dw_pair *pair, dw_color color);
#define dw_mix(one, other) 0
"""


class KeptList(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "drywarp").mkdir()
        self.assertEqual(self.check(HEADER, "--update"), (0, ""))

    def check(self, header: str, *options: str) -> tuple[int, str]:
        (self.folder / "drywarp" / "api.h").write_text(header)
        script = Path(__file__).with_name("check_kept.py")
        words = [script, "--kept", self.folder, "--headers", COMPILER, self.folder, *options]
        result = subprocess.run([sys.executable, "-B", *words], stdout=subprocess.PIPE, text=True)
        return result.returncode, result.stdout

    def test_a_change_fails_even_when_updating(self) -> None:
        for old, new, entry in [
            ("DW_RED, ", "DW_RED, DW_GREEN, ", "enumerator DW_BLUE = 1"),
            ("first, second", "second, first", "member dw_pair.first at 0: int"),
            ("second;", "second, third;", "size dw_pair 8"),
            ("const dw_pair", "dw_pair", "function dw_paint: int (dw_pair const *, dw_color)"),
            ("dw_paint", "dw_draw", "function dw_paint"),
            ("one, other", "one", "macro dw_mix(_, _)"),
        ]:
            status, output = self.check(HEADER.replace(old, new), "--update")
            self.assertEqual(status, 1)
            self.assertIn(f"gone or changed: {entry}", output)
        self.assertEqual(self.check(HEADER), (0, ""))

    def test_an_addition_fails_until_it_is_kept(self) -> None:
        grown = HEADER.replace("seed;", "seed, workers;")
        status, output = self.check(grown)
        self.assertEqual(status, 1)
        self.assertIn("new: member dw_launch_config.workers at 4", output)
        self.assertEqual(self.check(grown, "--update"), (0, ""))
        self.assertEqual(self.check(grown), (0, ""))
        self.assertEqual(self.check(HEADER)[0], 1)


if __name__ == "__main__":
    unittest.main()
