"""Drives a page in headless Chromium.

A test fails if its page logs an error or a warning, or asks for anything but itself. Without
Chromium or Selenium the script ends with status 77, which ctest shows as skipped.

Arguments: the folder of the built programs, then unittest's own. If DRYWARP_SCREENSHOTS names a
folder, `check_looks` leaves its pictures there.
"""

import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SKIPPED = 77
SCRIPT_SECONDS = 500  # a busy machine exceeds Selenium's own 30
SCREENS = {"laptop": (1366, 768), "phone": (390, 844)}
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.by import By
except ImportError:
    webdriver = None


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    options.add_argument("--headless=new")
    options.add_argument("--disable-gpu")
    options.add_argument("--disable-dev-shm-usage")
    options.add_argument("--hide-scrollbars")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    driver = webdriver.Chrome(service=Service(DRIVER), options=options)
    driver.set_script_timeout(SCRIPT_SECONDS)
    return driver


class PageTest(unittest.TestCase):
    """The tests of a class share one browser, `driver`, and one temporary `folder`."""

    programs: Path

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp(prefix="drywarp-page-"))
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.driver = start_chromium()
        cls.addClassCleanup(cls.driver.quit)

    def setUp(self):
        self.opened = set()
        self.driver.get("about:blank")
        self.complaints()
        self.emulate("laptop", "light")

    def tearDown(self):
        self.assertEqual(self.complaints(), [])

    @classmethod
    def run_program(cls, name, *arguments, status=0):
        """Runs a built program in `folder`, and returns its standard output."""
        done = subprocess.run([cls.programs / name, *arguments], cwd=cls.folder, check=False,
                              capture_output=True, text=True, errors="replace")
        if done.returncode != status:
            raise AssertionError(f"{name} ended with status {done.returncode}:\n{done.stderr}")
        return done.stdout

    def open(self, name, fragment=""):
        """Loads a file of `folder` afresh."""
        address = (self.folder / name).as_uri()
        self.opened.add(address)
        self.driver.get("about:blank")
        self.driver.get(address + fragment)

    def complaints(self):
        """What the page has logged or requested since the last call."""
        found = [entry["message"] for entry in self.driver.get_log("browser")
                 if entry["level"] in ("SEVERE", "WARNING")]
        for entry in self.driver.get_log("performance"):
            event = json.loads(entry["message"])["message"]
            if event["method"] == "Network.requestWillBeSent":
                address = event["params"]["request"]["url"]
                if address not in self.opened and not address.startswith("data:"):
                    found.append(f"requested {address}")
        return found

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def script(self, body, *arguments):
        return self.driver.execute_script(body, *arguments)

    def emulate(self, screen, theme):
        width, height = SCREENS[screen]
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": theme}]})

    def check_looks(self, name):
        """The page fits each screen's width, and follows the system's theme."""
        for screen, (width, _) in SCREENS.items():
            for theme in ("light", "dark"):
                self.emulate(screen, theme)
                self.driver.execute_async_script("requestAnimationFrame(() => arguments[0]())")
                self.save_screenshot(f"{name}-{screen}-{theme}.png", width)
                self.assertLessEqual(self.script("return document.documentElement.scrollWidth"),
                                     width, f"{name} is too wide for a {screen}")
                colour = self.find("body").value_of_css_property("background-color")
                red = int(colour.split("(")[1].split(",")[0])
                self.assertEqual("light" if red > 127 else "dark", theme)
        self.emulate("laptop", "light")

    def save_screenshot(self, name, width):
        folder = os.environ.get("DRYWARP_SCREENSHOTS")
        if folder:
            height = self.script("return document.documentElement.scrollHeight")
            picture = self.driver.execute_cdp_cmd("Page.captureScreenshot", {
                "captureBeyondViewport": True,
                "clip": {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}})
            Path(folder, name).write_bytes(base64.b64decode(picture["data"]))


def main():
    if not (webdriver and CHROMIUM and DRIVER):
        print("skipped: this needs chromium, chromium-driver and python3-selenium")
        sys.exit(SKIPPED)
    PageTest.programs = Path(sys.argv.pop(1)).resolve()
    unittest.main()
