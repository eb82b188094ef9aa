"""The page that `drywarp run --trace FILE.html` writes."""

from pathlib import Path

import browser

SUBJECT = Path(__file__).resolve().parent.parent / "trace" / "subject.c"


class Timeline(browser.PageTest):
    def trace(self, program, *arguments, flags=(), status=0):
        self.run_program("drywarp", "run", "--trace", "page.html", *flags, self.programs / program,
                         *arguments, status=status)
        self.open("page.html")

    def click(self, test):
        """Clicks, with the mouse, the first item that passes a test."""
        x, y = self.script(f"""
            const item = state.cluster.items.find((item) => {test});
            reveal(item);
            redraw();
            const box = chart.box(item), at = chart.canvas.getBoundingClientRect();
            const top = at.y - chart.frame.scrollTop;
            return [at.x + box.x + box.width / 2, top + box.y + box.height / 2];""")
        for kind in ("mousePressed", "mouseReleased"):
            self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {
                "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})

    def choose(self, menu, index):
        self.find_all(f"#{menu} option")[index].click()

    def picture(self):
        return self.script("return chart.canvas.toDataURL()")

    def test_a_click_shows_the_source_the_waker_and_the_barriers(self):
        self.trace("trace_subject", "ring")
        self.click("item.type === 'wait' && item.cause?.type === 'operation'")
        self.assertEqual(self.find("#details h2").text, "warp 1 waits for s.full")
        self.assertIn("@wait", self.find("#details mark").text)
        self.find("#details .link").click()
        self.assertIn("@copy", self.find("#details mark").text)
        self.assertIn("wakes warp 1", self.find("#details").text)
        self.assertIn("full 0 0 of 1 128", self.find("#details table").text)

    def test_it_opens_on_the_launch_and_the_block_that_failed(self):
        self.trace("trace_subject", "ring", "last_block_starves:12", "ring", status=66)
        self.assertEqual(self.find("#launch :checked").text, "launch 2, failed: last_block_starves")
        self.assertEqual(self.find("#cluster :checked").text, "block (11,0,0): error[deadlock]")
        self.assertIn("`s.full` cannot complete phase 1", self.find("#details .report").text)
        self.click("item.name.startsWith('stuck') && item.row.name === 'warp 0'")
        self.assertEqual(self.find("#details h2").text, "warp 0 is stuck: it waits for s.empty")
        self.choose("cluster", 0)
        self.find("#notices .error").click()
        self.assertIn("block (11,0,0)", self.find("#cluster :checked").text)
        self.choose("launch", 0)
        self.assertEqual(self.find("#notices").text, "")

    def test_a_finding_in_a_helper_of_a_cuda_kernel(self):
        source = self.folder / "some/long/folder/inlined.cu"
        source.parent.mkdir(parents=True)
        source.write_text("".join(f"line {i};\n" for i in range(1, 20)), encoding="utf-8")
        self.trace(SUBJECT.with_name("inlined.ptx"), status=66)
        self.assertIn("warning", self.find("#notices button").text)
        self.assertEqual(self.find("#cluster :checked").text, "block (0,0,0): error[deadlock]")
        self.assertRegex(self.find("#details .report").text, r"^inlined\.cu:3: error")
        self.assertEqual([mark.text.split(None, 1)[1] for mark in self.find_all("#details mark")],
                         ["line 3;", "line 12;"])
        self.find("canvas").send_keys("\ue00c")  # Esc
        self.assertIn("Time runs to the right", self.find("#details").text)

    def test_keys_and_buttons(self):
        self.trace("trace_subject", "ring:1:40")
        canvas = self.find("canvas")
        canvas.send_keys("\ue011")  # Home
        first = self.find("#details").text
        canvas.send_keys("\ue014")  # right
        self.assertNotEqual(self.find("#details").text, first)
        self.find("#previous").click()
        self.assertEqual(self.find("#details").text, first)
        canvas.send_keys("\ue010")  # End
        self.assertRegex(self.find("#details h2").text, r"warp \d exits")
        self.assertEqual(self.find("#pan").get_property("value"), "1")
        pictures = {self.picture()}
        for act in (self.find("#zoom-in").click, self.find("#fit").click,
                    lambda: self.choose("spacing", 1)):
            act()
            pictures.add(self.picture())
        self.assertEqual(len(pictures), 4)

    def test_it_says_what_was_cut(self):
        self.trace("trace_subject", "ring:3:200", flags=("--trace-events", "100"))
        self.assertRegex(self.find("#notices").text,
                         r"was cut: 2 of 3 blocks left out; \d+ of \d+ events left out")
        self.check_looks("timeline-cut")

    def test_names_and_source_lines_stay_text(self):
        self.trace("trace_subject", "oddly_named", "oddly_written", status=66)
        self.assertIn("</script><img src=x onerror=alert(1)>", self.find("#details .place").text)
        self.choose("launch", 1)
        self.click("item.name === 'arrives on barrier 0'")
        lines = SUBJECT.read_text(encoding="utf-8").splitlines()
        (line,) = (each for each in lines if "@odd" in each)
        self.assertIn(line.strip(), self.find("#details mark").text)
        self.assertEqual(self.find_all("img, #owned"), [])

    def test_a_run_without_launches(self):
        self.trace("trace_subject", status=67)
        self.assertEqual(self.find("#notices").text, "No launch was traced.")

    def test_the_examples(self):
        self.trace("gemm")
        self.check_looks("timeline-gemm")
        self.trace("gemm", "--wrong-parity", status=66)
        self.assertIn("dw_mbarrier_wait_parity", self.find("#details mark").text)
        self.check_looks("timeline-deadlock")
        self.trace("hopper_gemm")
        self.click("item.row.name === 'TMA' && item.phase === 1")
        self.assertIn("cp.async.bulk.tensor on ring.full", self.find("#details h2").text)
        self.check_looks("timeline-hopper")


if __name__ == "__main__":
    browser.main()
