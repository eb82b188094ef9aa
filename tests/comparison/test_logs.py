"""How logs are read, and what their headlines count as. The lines are ones that Compute Sanitizer
2025.3.1 printed, shortened."""

from __future__ import annotations

import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import gpu
import headlines
import logs
from results import Form, ResultsError

SILENT = "========= COMPUTE-SANITIZER\nrun: right\n========= ERROR SUMMARY: 0 errors\nstatus: 0\n"
TRAPPED = """========= Trace/breakpoint trap
=========     at dw_hw::op_trap()+0x950 in debug.cuh:14
========= Program hit cudaErrorLaunchFailure (error 719) on CUDA API call to cudaGetLastError.
run: failed after 3375 ms
"""
RACE = """========= Error: Race reported between Write access at f()+0xa00 in bulk.cuh:45
=========     and Read access at g()+0x280 in matrix.cuh:30 [1008 hazards]
run: right
"""
INFO = RACE.replace("Error", "Info")


def pair(faulty: str, fixed: str) -> dict[str, Form]:
    return {"faulty": {"tool": logs.read(faulty)}, "fixed": {"tool": logs.read(fixed)}}


class Logs(unittest.TestCase):
    def test_endings_are_counted(self) -> None:
        log = "run: right\nrun: wrong\nrun: right\nrun: failed after 343 ms\n"
        self.assertEqual(logs.read(log), {"right": 2, "wrong": 1, "faulted": 1})
        self.assertEqual(logs.read(TRAPPED)["timed out"], 1)

    def test_headlines_lose_their_places_and_repeats(self) -> None:
        self.assertEqual(logs.read(RACE * 2), {"right": 2, "said": ["Error: Race reported"]})
        self.assertEqual(logs.read(SILENT), {"right": 1})

    def test_a_kernel_that_did_not_run_is_not_silence(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            gpu.log_of(Path(folder), "a", "fixed", "plain").write_text("status: 1\n")
            with self.assertRaisesRegex(ResultsError, "did not run"):
                logs.read_all(Path(folder), [("a", "fixed")])

    def test_a_process_that_never_ends_is_killed(self) -> None:
        with tempfile.TemporaryDirectory() as folder, mock.patch("gpu.PROCESS_SECONDS", 0.1):
            log = Path(folder) / "endless.log"
            gpu.run_logged([sys.executable, "-c", "import signal; signal.pause()"], log)
            self.assertEqual(logs.read(log.read_text()), {"killed": 1})


class Headlines(unittest.TestCase):
    def test_our_trap_is_no_detection(self) -> None:
        self.assertEqual(headlines.detections(pair(TRAPPED, SILENT), "tool"), set())
        self.assertEqual(headlines.detections(pair(RACE + TRAPPED, SILENT), "tool"), {"race"})

    def test_a_report_on_both_forms_does_not_tell_them_apart(self) -> None:
        self.assertEqual(headlines.detections(pair(RACE, RACE), "tool"), {"race"})
        self.assertEqual(headlines.distinctions(pair(RACE, RACE), "tool"), set())
        self.assertEqual(headlines.distinctions(pair(RACE, INFO), "tool"), {"race"})

    def test_an_info_only_ever_counts_for_the_tool(self) -> None:
        self.assertEqual(headlines.alarms(logs.read(INFO)), set())
        self.assertEqual(headlines.detections(pair(INFO, INFO), "tool"), set())
        self.assertEqual(headlines.detections(pair(INFO, SILENT), "tool"), {"info"})

    def test_an_unknown_headline_is_refused(self) -> None:
        with self.assertRaisesRegex(ResultsError, "Something new"):
            headlines.labels({"said": ["Something new"]})


if __name__ == "__main__":
    unittest.main()
