"""The explorer, used as a reader would. Expected layouts are the PTX ISA's."""

import csv
import io

import browser

if browser.webdriver:
    from selenium.webdriver import ActionChains, Keys
    from selenium.webdriver.support.ui import Select, WebDriverWait


class ExplorerTest(browser.PageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        page = cls.run_program("drywarp", "layout", "--format", "html")
        (cls.folder / "explorer.html").write_text(page)

    def visit(self, link=""):
        self.open("explorer.html", link and f"#{link}")

    def text(self, selector):
        return self.find(selector).text

    def cell(self, grid, row, col):
        return self.script("""const [grid, row, col] = arguments;
            const cols = grid.style.getPropertyValue("--cols");
            return grid.querySelectorAll(".cell")[row * cols + col];""", self.find(grid), row, col)

    def marked(self, grid, mark):
        """The rows and columns of a grid's cells that have a class."""
        return {tuple(cell) for cell in self.script("""const [grid, mark] = arguments;
            const cols = grid.style.getPropertyValue("--cols");
            return [...grid.querySelectorAll(".cell")].flatMap((cell, i) =>
                cell.matches(mark) ? [[Math.floor(i / cols), i % cols]] : []);""",
                                                    self.find(grid), mark)}

    def hover(self, node):
        ActionChains(self.driver, duration=0).move_to_element(node).perform()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def choose(self, menu, value):
        Select(self.find(menu)).select_by_value(value)

    def wait_for(self, condition):
        WebDriverWait(self.driver, 30, poll_frequency=0.05).until(lambda _: condition())

    def type_into(self, field, text):
        self.find(field).send_keys(Keys.CONTROL, "a")
        self.find(field).send_keys(text)

    # Fragments

    def test_a_lane_shows_in_every_operand(self):
        self.visit()
        self.hover(self.find_all("#lanes .cell")[5])
        self.assertEqual(self.marked("#grid-A", ".held"),
                         {(row, col) for row in (1, 9) for col in (2, 3, 10, 11)})
        self.assertEqual(self.marked("#grid-B", ".held"), {(k, 1) for k in (2, 3, 10, 11)})
        self.assertEqual(self.marked("#grid-D", ".held"), {(1, 2), (1, 3), (9, 2), (9, 3)})
        self.check_looks("explorer-lane")

    def test_a_register_shows_its_cells(self):
        self.visit("lane=5")
        self.find_all("#registers-A .cell")[3].click()
        self.assertEqual(self.marked("#grid-A", ".focus"), {(9, 10), (9, 11)})
        self.assertEqual(self.marked("#grid-D", ".related"), {(9, col) for col in range(8)})

    def test_an_output_shows_its_inputs_and_outlasts_a_hover(self):
        self.visit()
        self.cell("#grid-D", 9, 3).click()
        self.hover(self.cell("#grid-B", 8, 0))
        self.assertIn("B[8][0] is b2 of lane 0", self.text("#readout"))
        self.hover(self.find("h1"))
        self.assertIn("D[9][3] is d3 of lane 5", self.text("#readout"))
        self.assertIn("row 9 of A (lanes 4–7) times column 3 of B (lanes 12–15)",
                      self.text("#readout"))
        self.assertEqual(self.marked("#grid-A", ".related"), {(9, k) for k in range(16)})
        self.check_looks("explorer-output")

    def test_the_page_holds_the_commands_tables(self):
        self.visit()
        listed = self.run_program("drywarp", "layout", "--list")
        names = self.script("return [...FORMS.keys()]")
        self.assertEqual([name for name in names if name not in listed], [])
        for form, operand in [("m16n8k32.s4", "A"), ("m16n8k8.f64", "B"), ("m64n8k8.tf32", "A"),
                              ("m64n24k16.bf16", "D"), ("m64n256k16.f16.f16.f16", "D"),
                              ("stmatrix.x4.trans", "R")]:
            table = self.run_program("drywarp", "layout", form, operand, "--format", "csv")
            wanted = [[int(n) for n in row] for row in list(csv.reader(io.StringIO(table)))[1:]]
            self.assertEqual(wanted, self.script("""
                const operand = FORMS.get(arguments[0])[arguments[1]];
                return range(operand.lanes).flatMap((lane) => operand.heldBy(lane))
                    .map((e) => [e.lane, e.register, e.element, e.row, e.col]);""", form, operand))

    def test_every_kind_of_form_draws_in_every_view(self):
        self.visit()
        drawn = self.script("""
            const forms = [...FORMS.keys()].filter((name) => !/^m64n(?!8k)/.test(name));
            return forms.flatMap((form) => Object.keys(VIEWS).map((view) => {
                state.change({ form, view, operand: "A", row: 1, col: 2 });
                return [form, view, document.querySelector("main").textContent];
            }));""")
        self.assertGreater(len(drawn), 400)
        for form, view, text in drawn:
            self.assertNotRegex(text, r"undefined|null|NaN|false|\[object|Mend", (form, view))

    def test_a_tall_operand_leaves_the_captions_in_sight(self):
        self.visit("view=memory&form=m16n8k32.s8&operand=B")
        self.assertTrue(self.script("""
            const bottom = (of) => document.querySelector(of).getBoundingClientRect().bottom;
            return bottom("#factor") > innerHeight && bottom(".story") <= innerHeight + 1;"""))

    def test_unusual_forms_fit_the_screen(self):
        for form in ("m64n128k16.f16", "m8n8k4.col.row.f16", "m16n8k256.b1.and.popc",
                     "ldmatrix.x4.trans"):
            self.visit(f"form={form}&lane=5")
            self.assertIn(form, self.driver.title)
            self.check_looks(f"explorer-{form}")

    # Shared memory

    def test_a_swizzle_cures_a_conflict(self):
        self.visit("view=memory")
        self.cell("#factor", 3, 10).click()
        self.assertIn("8-way bank conflict", self.text("#verdict"))
        self.assertIn("It lies at byte 404, in bank 5", self.text("#readout"))
        self.check_looks("explorer-conflict")
        self.find("#cure").click()
        self.assertIn("No bank conflict", self.text("#verdict"))
        self.assertIn("from byte 404 to byte 420, in bank 9", self.text("#readout"))
        self.assertIn("Lane 19 gives the address 416, for matrix 2", self.text("#readout"))
        self.assertIn("a4 of lane 13", self.text("#readout"))
        self.assertEqual(self.marked("#banks", ".focus"), {(3, 2)})
        self.check_looks("explorer-swizzled")
        for swizzle, verdict in [("64", "2-way"), ("32", "4-way"), ("padded", "No bank")]:
            self.choose("#swizzle", swizzle)
            self.assertIn(verdict, self.text("#verdict"))

    def test_every_load_brings_each_element_from_its_own_place(self):
        self.visit()
        followed, astray = self.script("""
            const checks = [...new Set(DATA.forms.flatMap((form) => form.operands))]
                .map((index) => new Operand(DATA.values[index]))
                .flatMap((factor) => (factor.loads ?? []).flatMap((load) =>
                    range(WARP_SIZE).flatMap((lane) => factor.heldBy(lane)).map((entry) => {
                const { giver, byte } = sourceOf(load, entry);
                const [line, chunk] = load.sources[giver];
                const byRows = (factor.name === "A") !== load.transposed;
                const [down, along] = byRows ? [entry.row, entry.col] : [entry.col, entry.row];
                return line === down && chunk * 16 + byte === Math.floor(along * factor.bits / 8);
            })));
            return [checks.length, checks.filter((right) => !right).length];""")
        self.assertGreater(followed, 10000)
        self.assertEqual(astray, 0)

    # Dot product

    def test_typed_values_are_cut_as_on_an_h100(self):
        self.visit("view=dot")
        self.check_looks("explorer-dot")
        self.type_into("#a", "1 2^-12")
        self.type_into("#c", "-1")
        self.type_into("#b", "1 2^-13")
        self.assertIn("0x33000000", self.text("#result"))
        self.type_into("#b", "1 2^-14")
        self.assertIn("0x00000000", self.text("#result"))
        self.assertIn("0x32800000", self.text("#nearest"))
        self.assertIn("1 term loses bits", self.text("#steps"))

    def test_the_examples_follow_the_form_and_target(self):
        for link in ("form=m16n8k16.bf16", "form=m16n8k8.tf32&target=sm_80", "form=m16n8k32.e4m3",
                     "form=m64n8k32.e4m3"):
            self.visit(f"view=dot&{link}")
            self.find("#just-kept").click()
            self.assertNotIn("0x00000000", self.text("#result"), link)
            self.find("#just-lost").click()
            self.assertIn("0x00000000", self.text("#result"), link)
        self.check_looks("explorer-lost")

    def test_typed_numbers_round_to_their_type(self):
        self.visit()
        for kind, typed, bits in [("f16", "0.1", "0x2e66"), ("f16", "65520", "0x7c00"),
                                  ("f16", "2049", "0x6800"),
                                  ("f16", "2049.00000000000000001", "0x6801"),
                                  ("bf16", "-1e0", "0xbf80"), ("e4m3", "1000", "0x7e"),
                                  ("f32", "1e-45", "0x00000001"), ("s4", "-8", "0x8"),
                                  ("f64", ".1", "0x3fb999999999999a")]:
            self.assertEqual(bits, self.script("""const type = DATA.types[arguments[0]];
                return hex(type, parseElement(type, arguments[1]).bits);""", kind, typed), typed)

    def test_bad_values_are_named(self):
        self.visit("view=dot&form=m16n8k16.s8")
        for typed, complaint in [("1 200", "“200” is no s8"), ("0x100", "more than the 8 bits"),
                                 ("1 " * 17, "room for 16 values"), ("<b>", "“<b>” is no s8")]:
            self.type_into("#a", typed)
            self.assertIn(complaint, self.text("#a-note"))
            self.assertEqual(self.find_all("#result"), [])

    # The whole page

    def test_the_keyboard_is_enough(self):
        self.visit()
        for _ in range(20):
            self.press(Keys.TAB)
            if self.script("return document.activeElement.closest('#grid-A')"):
                break
        self.press(Keys.ENTER, Keys.DOWN, Keys.RIGHT, Keys.RIGHT)
        self.assertIn("A[1][2] is a0 of lane 5", self.text("#readout"))
        self.press(Keys.ESCAPE)
        self.assertEqual(self.find_all(".focus"), [])
        self.press("3")
        self.wait_for(lambda: self.find_all("#result"))

    def test_a_link_restores_the_view(self):
        self.visit()
        self.choose("#shape", "m16n8k32")
        self.choose("#form", "m16n8k32.s8")
        self.choose("#theme", "dark")
        self.cell("#grid-B", 17, 2).click()
        self.wait_for(lambda: "row=17" in self.driver.current_url)
        self.assertEqual(self.find("#link").get_attribute("href"), self.driver.current_url)
        self.visit(self.driver.current_url.split("#")[1])
        self.assertIn("B[17][2] is b5 of lane 8", self.text("#readout"))
        self.assertEqual(self.find("html").value_of_css_property("color-scheme"), "dark")

    def test_a_damaged_link_still_opens(self):
        for view in ("fragments", "memory", "dot", "constructor"):
            self.visit(f"view={view}&form=m1&operand=Z&lane=99&row=-1&col=x"
                       "&slice=9&swizzle=7&trans=5")
            self.assertIn("m16n8k16.f16", self.driver.title)

    def test_the_command_chooses_the_first_view(self):
        for words, shown in [(["m16n8k8.tf32", "B", "--row", "6", "--col", "1"], "b1 of lane 6"),
                             (["swizzle64"], "No bank conflict")]:
            self.run_program("drywarp", "layout", *words, "--output", "asked.html")
            self.open("asked.html")
            self.assertIn(shown, self.text("main"))


if __name__ == "__main__":
    browser.main()
