"""The harness notices what it is there to notice."""

import browser


class Harness(browser.PageTest):
    def complaints_about(self, html):
        (self.folder / "page.html").write_text(f"<!doctype html>{html}")
        self.open("page.html")
        return "\n".join(self.complaints())

    def test_an_exception(self):
        self.assertIn("absent is not defined", self.complaints_about("<script>absent()</script>"))

    def test_a_request_that_succeeds(self):
        (self.folder / "other.css").write_text("")
        self.assertRegex(self.complaints_about('<link rel="stylesheet" href="other.css">'),
                         r"requested file:.*/other\.css")


if __name__ == "__main__":
    browser.main()
