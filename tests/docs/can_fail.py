"""Spoils a small page in each way that check_pages.py must notice."""

import contextlib
import io
import tempfile
import unittest
from pathlib import Path

from check_pages import SOURCE, check
from reader import Reader

PAGE = """\
# A page

```sh
./dev test    # left to CI
export NAME=picture
echo drawn > $NAME.svg
```

```c kernel.c
wait(0);
```

```diff kernel.c
-wait(0);
+wait(1);
```

```console
$ grep wait kernel.c
wait(1);
```

## Next

![A picture](picture.svg) and [a link](page.md#a-page), after `./dev test`.

```console
$ grep -c 'wait(0)' kernel.c
1
```
"""

# What to replace, with what, and the complaint. No rewriting can mend these.
MISTAKES = [
    ("```c kernel.c\nwait(0);", "```c kernel.c\nwait(2);", "0 times"),
    ("```c kernel.c", "```c gone.c", "no file gone.c"),
    ("```c kernel.c", "```c", "cannot be checked"),
    ("```c kernel.c", "  ```c kernel.c", "unchecked"),
    ("-wait(0);", "-wait(2);", "0 times"),
    ("-wait(0);", "-arrive();", "2 times"),
    ("+wait(1);", "+wait(0);", "changes nothing"),
    ("$ grep wait", "$ gerp wait", "status 127"),
    ("$ grep wait", "grep wait", "no command"),
    ("echo drawn > $NAME.svg", "false", "status 1"),
    ("NAME=picture", "NAME=other", "no file picture.svg"),
    ("./dev test ", "./dev tset ", "status 127"),
    ("`./dev test`", "`drywarp run ./app`", "in no block"),
    ("page.md#", "gone.md#", "does not exist"),
    ("#a-page", "#no-page", "no heading"),
]


class CanFail(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.page = Path(folder.name, "page.md")
        self.picture = Path(folder.name, "picture.svg")
        self.picture.write_text("drawn\n")

    def follow(self, text: str, update: bool = False) -> tuple[bool, str]:
        self.page.write_text(text)
        with tempfile.TemporaryDirectory() as checkout:
            Path(checkout, "kernel.c").write_text("arrive();\nwait(0);\narrive();\n")
            with contextlib.redirect_stdout(io.StringIO()) as said:
                return check(Reader(SOURCE, Path(checkout)), self.page, update), said.getvalue()

    def test_true_page_passes(self) -> None:
        self.assertEqual(self.follow(PAGE), (True, ""))

    def test_stale_output_fails_and_is_rewritten(self) -> None:
        for stale in ("", "wait(2);\n", "wait(1);\nmore\n"):
            with self.subTest(stale):
                text = PAGE.replace("kernel.c\nwait(1);\n", "kernel.c\n" + stale)
                self.assertFalse(self.follow(text)[0])
                self.assertEqual(self.page.read_text(), text)
                self.assertTrue(self.follow(text, update=True)[0])
                self.assertEqual(self.page.read_text(), PAGE)

    def test_stale_picture_fails_and_is_rewritten(self) -> None:
        self.picture.write_text("retouched\n")
        self.assertFalse(self.follow(PAGE)[0])
        self.assertTrue(self.follow(PAGE, update=True)[0])
        self.assertEqual(self.picture.read_text(), "drawn\n")

    def test_mistakes_fail_even_when_updating(self) -> None:
        for old, new, complaint in MISTAKES:
            with self.subTest(new):
                passed, said = self.follow(PAGE.replace(old, new), update=True)
                self.assertFalse(passed)
                self.assertIn(complaint, said)


if __name__ == "__main__":
    unittest.main()
