"""The explorer's dot products, against what GPUs gave for every form that it offers.

The registers of a recording go through the page's own layout tables and then its arithmetic.
"""

import array
from pathlib import Path

import browser

HERE = Path(__file__).parent
RECORDINGS = HERE.parent.parent / "difftest" / "recordings"
FAMILIES = 16  # of inputs; successive warps or warpgroups draw from successive ones
WARP, WARPGROUP = 32, 128


def read_table(path):
    """Each thread's input words and output words, as recorded.c wrote them."""
    words = array.array("I", path.read_bytes())
    rows, ins, outs = words[:3]
    inputs, outputs = words[3:3 + rows * ins], words[3 + rows * ins:]
    return [{"in": inputs[i * ins:(i + 1) * ins].tolist(),
             "out": outputs[i * outs:(i + 1) * outs].tolist()} for i in range(rows)]


def groups(threads, size, first=0):
    return [threads[i * size:(i + 1) * size] for i in range(first, first + FAMILIES)]


class Sums(browser.PageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.run_program("drywarp", "layout", "--output", "explorer.html")

    def setUp(self):
        super().setUp()
        self.open("explorer.html")
        self.script((HERE / "recorded.js").read_text())
        self.checked = set()

    def tables(self, *patterns):
        """The label and the threads of each table of these recordings."""
        for pattern in patterns:
            cases = [path.stem for path in RECORDINGS.glob(f"{pattern}.txt")]
            self.run_program("page_recorded", *cases)
            for path in sorted(self.folder.glob(f"{pattern}.*.words")):
                case, label, _ = path.name.split(".")
                yield case, label, read_table(path)

    def form_of(self, spelling):
        """The page's name for a form. The command's output starts with its whole opcode."""
        opcode = self.run_program("drywarp", "layout", spelling, "D").split()[0]
        return self.script("return DATA.forms.find((f) => f.spelling === arguments[0]).name",
                           opcode)

    def check(self, name, recorded):
        compared, wrong = self.script("return compareWithGpu(...arguments)", name, recorded)
        self.assertGreaterEqual(compared, 16 * FAMILIES)
        self.assertEqual(wrong[:3], [], name)
        self.checked.add(name)

    def offered(self, family):
        return set(self.script("return DATA.forms.filter((f) => f.family === arguments[0])"
                               ".map((f) => f.name)", family))

    def test_every_mma(self):
        for _, label, threads in self.tables("mma_forms_*", "mma_accumulates_in_place"):
            if not label.endswith("as two k16"):
                self.check(self.form_of(label.replace(" ", ".")), groups(threads, WARP))
        self.assertEqual(self.checked, self.offered("mma"))

    def test_every_type_of_wgmma(self):
        for case, _, threads in self.tables("wgmma_f16_*", "wgmma_f32_*", "wgmma_s32_*"):
            _, d, a, *b = case.split("_")
            k = {"f16": 16, "bf16": 16, "tf32": 8, "b1": 256}.get(a, 32)
            spelling = f"m64n32k{k}.{d}.{a}.{b[0] if b else a}"
            self.check(self.form_of(spelling), groups(threads, WARPGROUP))
            if a in ("s8", "u8"):  # the third quarter of such a case saturates
                self.check(self.form_of(f"{spelling}.satfinite"),
                           groups(threads, WARPGROUP, 2 * FAMILIES))
        self.assertEqual(self.checked, {name for name in self.offered("wgmma") if "n32k" in name})


if __name__ == "__main__":
    browser.main()
