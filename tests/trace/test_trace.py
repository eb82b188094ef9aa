"""What --trace writes as JSON. The first argument is the folder of the built programs."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = Path(sys.argv.pop(1)).resolve()
SUBJECT = PROGRAMS / "trace_subject"
needs_hooks = unittest.skipIf(os.environ.get("HAS_HOOKS") == "0", "this build has no hooks")


def place_of(tag, name="subject.c"):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return f"{name}:{next(i for i, line in enumerate(lines, 1) if tag in line)}"


class Trace:
    def __init__(self, path):
        self.bytes = path.read_bytes()
        self.events = json.loads(self.bytes.decode("utf-8"))["traceEvents"]
        self.rows = {each["tid"]: each["args"]["name"] for each in self.named("thread_name")}
        self.launches = [each["args"] for each in self.named("drywarp_launch")]

    def named(self, name):
        return [each for each in self.events if each["name"] == name]

    def of(self, category):
        return [each for each in self.events if each.get("cat") == category]

    def names(self, category):
        return [each["name"] for each in self.of(category)]

    def slice_at(self, point):
        """The innermost one, which is what Perfetto binds a flow to."""
        return min((each for each in self.events
                    if each["ph"] == "X" and each["tid"] == point["tid"]
                    and each["ts"] <= point["ts"] < each["ts"] + each["dur"]),
                   key=lambda each: each["dur"])

    def arrows(self):
        ends = defaultdict(dict)
        for each in self.of("wake"):
            if each["ph"] != "X":
                ends[each["id"]][each["ph"]] = each
        return [(each["s"], each["f"]) for each in ends.values()]

    def counts(self, row):
        return [tuple(each["args"].values()) for each in self.of("counts")
                if self.rows[each["tid"]] == row]

    def row_of_full(self):
        """By its place, since a build without libdw has no names."""
        return self.rows[self.of("operation")[0]["args"]["barrier_tid"]]


class TraceTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="drywarp-trace-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def run_words(self, *words, **variables):
        return subprocess.run(words, cwd=self.folder, check=False, capture_output=True,
                              env={**os.environ, **variables})

    def command(self, *words):
        return self.run_words(PROGRAMS / "drywarp", "run", *words)

    def trace(self, *words, status=0):
        done = self.command("--trace", "out.json", *words)
        self.assertEqual(done.returncode, status, done.stderr)
        trace = Trace(self.folder / "out.json")
        self.check_form(trace)
        return trace

    def check_form(self, trace):
        """Perfetto drops slices that overlap without nesting, and flows that go back in time."""
        stacks = defaultdict(list)
        slices = [each for each in trace.events if each["ph"] == "X"]
        for each in sorted(slices, key=lambda each: (each["ts"], -each["dur"])):
            stack = stacks[each["tid"]]
            while stack and stack[-1] <= each["ts"]:
                stack.pop()
            self.assertGreater(each["dur"], 0, each)
            self.assertLessEqual(each["ts"] + each["dur"], stack[-1] if stack else 1 << 63, each)
            stack.append(each["ts"] + each["dur"])
        for start, finish in trace.arrows():
            self.assertLess(start["ts"], finish["ts"])

    def test_a_barriers_counts_follow_the_isa(self):
        for flags in ([], ["--no-check"]):
            trace = self.trace(*flags, SUBJECT, "ring")
            each_phase = [(1, 0), (1, 128), (0, 128), (0, 0)]
            self.assertEqual(trace.counts(trace.row_of_full()),
                             [(phase, *counts) for phase in (0, 1) for counts in each_phase]
                             + [(2, 1, 0)])
            self.assertEqual(trace.counts("barrier 0"), [(0, 32), (0, 0), (1, 64)])

    def test_an_arrow_leads_from_a_copy_to_the_warp_that_it_wakes(self):
        trace = self.trace(SUBJECT, "ring")
        arrows = [(trace.slice_at(start), finish) for start, finish in trace.arrows()
                  if trace.rows[start["tid"]] == "TMA"]
        self.assertEqual([copy["args"]["phase"] for copy, _ in arrows], [0, 1])
        for copy, finish in arrows:
            self.assertEqual((copy["args"]["bytes"], trace.rows[finish["tid"]]), (128, "warp 1"))
            self.assertTrue(copy["args"]["source"].endswith(place_of("@copy")))
            wait = trace.slice_at({**finish, "ts": finish["ts"] - 1})
            self.assertTrue(wait["args"]["source"].endswith(place_of("@wait")))

    def test_the_lanes_of_an_arrival_are_one_event(self):
        trace = self.trace(SUBJECT, "ring")
        arrivals = [each["args"] for each in trace.of("arrival") if each["args"].get("count") == 32]
        self.assertEqual([(each["lanes"], each["phase"]) for each in arrivals],
                         [("lanes 0-31", 0), ("lanes 0-31", 1)])

    def test_a_deadlock_is_kept_however_late_its_block_and_its_round(self):
        trace = self.trace("--trace-events", "100", SUBJECT, "last_block_starves:24:50", status=66)
        (finding,) = trace.of("finding")
        self.assertEqual((finding["name"], trace.rows[finding["tid"]]),
                         ("error[deadlock]", "warp 1"))
        blocks = {each["pid"]: each["args"]["block"] for each in trace.named("process_name")}
        self.assertEqual(blocks[finding["pid"]], "block (23,0,0)")
        stuck = [each for each in trace.of("wait") if each["name"].startswith("stuck")]
        self.assertEqual([(trace.rows[each["tid"]], each["args"]["phase"]) for each in stuck],
                         [("warp 0", 49), ("warp 1", 49)])
        self.assertEqual(trace.counts(trace.row_of_full())[-1], (49, 0, 96))

    @needs_hooks
    def test_a_race_is_marked_where_it_happens(self):
        trace = self.trace(SUBJECT, "blocks_race:2", status=66)
        (finding,) = trace.of("finding")
        self.assertEqual((finding["name"], trace.rows[finding["tid"]]), ("error[race]", "warp 1"))
        arrivals = [each["ts"] for each in trace.of("arrival") if each["tid"] == finding["tid"]]
        self.assertTrue(arrivals[0] < finding["ts"] < arrivals[1])
        suppressed = self.trace("--suppress", "race", SUBJECT, "blocks_race:2")
        self.assertEqual(suppressed.of("finding"), [])

    def test_the_schedule_that_failed_is_shown(self):
        self.assertEqual(self.trace("--schedules", "1", SUBJECT, "fails_late").of("finding"), [])
        trace = self.trace("--schedules", "50", SUBJECT, "fails_late", status=66)
        self.assertEqual(trace.launches[0]["schedule"], "later")
        (finding,) = trace.of("finding")
        self.assertEqual(trace.rows[finding["tid"]], "warp 1")
        self.assertEqual([each for each in trace.of("arrival") if "count" in each["args"]], [])
        (replay,) = set(self.folder.iterdir()) - {self.folder / "out.json"}
        self.assertEqual(self.trace("--replay", replay, SUBJECT, "fails_late", status=66).bytes,
                         trace.bytes)

    def test_workers_do_not_matter(self):
        for words in (["ring:20"], ["last_block_starves:20"], ["blocks_race:20"]):
            files = set()
            for workers in ("1", "2", "5"):
                self.command("--trace", "out.json", "--workers", workers, SUBJECT, *words)
                files.add((self.folder / "out.json").read_bytes())
            self.assertEqual(len(files), 1, words)

    def test_tracing_changes_nothing(self):
        words = [SUBJECT, "ring:3", "blocks_race:3", "fails_late", "last_block_starves:9"]
        for flags in (["--seed", "2"], ["--schedules", "20"], ["--no-check"]):
            plain = self.command(*flags, *words)
            traced = self.command("--trace", "out.json", *flags, *words)
            self.assertIn(b"error[deadlock]", plain.stderr)
            self.assertEqual((traced.returncode, traced.stderr), (plain.returncode, plain.stderr))

    def test_launches_of_several_processes_follow_one_another(self):
        script = f"'{SUBJECT}' ring ring && cd / && '{SUBJECT}' last_block_starves"
        trace = self.trace("sh", "-c", script, status=66)
        self.assertEqual([(each["number"], each["kernel"]) for each in trace.launches],
                         [(1, "ring"), (2, "ring"), (3, "last_block_starves")])
        lives = [each for each in trace.of("life") if trace.rows[each["tid"]] == "warp 0"]
        for earlier, later in zip(lives, lives[1:]):
            self.assertLess(earlier["ts"] + earlier["dur"], later["ts"])
            self.assertLess(earlier["pid"], later["pid"])
        chosen = self.trace("--kernel", "ring", "sh", "-c", script, status=66)
        self.assertEqual([each["kernel"] for each in chosen.launches], ["ring", "ring"])

    def test_the_size_is_bounded_and_cuts_are_named(self):
        self.assertEqual(self.trace(SUBJECT, "ring").names("cut"), [])
        short, long = (self.trace("--trace-events", "100", SUBJECT, f"ring:1:{rounds}")
                       for rounds in (20, 2000))
        self.assertLess(len(long.bytes), 1.2 * len(short.bytes))
        self.assertRegex(long.names("cut")[0], r"^cut: \d+ of \d+ events left out$")
        self.assertEqual(long.counts(long.row_of_full())[-1], (2000, 1, 0))
        self.assertEqual(self.trace(SUBJECT, "ring:30").names("cut"),
                         ["cut: 22 of 30 clusters left out"])
        many = self.trace(SUBJECT, "ring:1:1:130", "last_block_starves", status=66)
        self.assertEqual(many.names("cut"), ["cut: 30 of 131 launches left out"])
        self.assertEqual(many.launches[-1]["number"], 131)

    def test_the_variable_works_without_the_command(self):
        words = [SUBJECT, "ring:1:1:105", "last_block_starves", "ring"]
        self.run_words(*words, DRYWARP_TRACE="own.json")
        self.assertEqual((self.folder / "own.json").read_bytes(),
                         self.trace(*words, status=66).bytes)
        self.assertIn(b"cannot write 'absent/own.json'",
                      self.run_words(SUBJECT, "ring", DRYWARP_TRACE="absent/own.json").stderr)

    def test_a_killed_program_leaves_a_whole_file(self):
        self.run_words(SUBJECT, "ring", "kill", DRYWARP_TRACE="own.json")
        self.assertEqual(len(Trace(self.folder / "own.json").launches), 1)
        self.assertEqual(len(self.trace(SUBJECT, "ring", "kill", status=137).launches), 1)
        self.assertEqual(sorted(each.name for each in self.folder.iterdir()),
                         ["out.json", "own.json"])

    def test_a_write_that_fails_leaves_the_old_file(self):
        (self.folder / "own.json").write_text("old")
        done = self.run_words("sh", "-c", f"trap '' XFSZ; ulimit -f 2; exec '{SUBJECT}' ring",
                              DRYWARP_TRACE="own.json")
        self.assertIn(b"cannot write 'own.json'", done.stderr)
        self.assertEqual({each.name: each.read_text() for each in self.folder.iterdir()},
                         {"own.json": "old"})

    def test_a_bad_file_is_refused(self):
        program = shutil.copy(SUBJECT, self.folder)
        for words, why in ((["absent/out.json"], b"cannot write"), ([program], b"is a program"),
                           (["."], b"cannot write")):
            done = self.command("--trace", *words, SUBJECT, "ring")
            self.assertEqual(done.returncode, 2)
            self.assertIn(why, done.stderr)
        (self.folder / "gone").mkdir()
        done = self.command("--trace", "gone/out.json", "sh", "-c", f"rmdir gone; '{SUBJECT}' ring")
        self.assertEqual(done.returncode, 67)

    def test_names_stay_text(self):
        trace = self.trace(SUBJECT, "oddly_named", status=66)
        self.assertNotIn(b"<", trace.bytes)
        self.assertEqual(trace.of("finding")[0]["args"]["source"],
                         '</script><img src=x onerror=alert(1)>"\\\x01.c:4')
        name = os.fsdecode(b"\xff\xc3\xa9\xc3.ptx")
        broken = self.trace(shutil.copy(HERE / "handoff.ptx", self.folder / name), status=66)
        self.assertIn("\ufffd\u00e9\ufffd.ptx:", broken.of("finding")[0]["args"]["source"])

    def test_a_translated_kernel(self):
        trace = self.trace(HERE / "handoff.ptx", status=66)
        (stuck,) = trace.named("stuck: waits for ready")
        self.assertEqual(trace.rows[stuck["tid"]], "warp 0")
        self.assertTrue(stuck["args"]["source"].endswith(place_of("@wait", "handoff.ptx")))
        self.assertEqual(trace.counts("ready"), [(0, 33, 0), (0, 1, 0)])

    def test_a_helpers_callers_are_named(self):
        trace = self.trace(HERE / "inlined.ptx", status=66)
        (stuck,) = trace.named("stuck: waits for ready")
        self.assertEqual(stuck["args"]["source"], "some/long/folder/inlined.cu:3")
        self.assertEqual(stuck["args"]["callers"], ["some/long/folder/inlined.cu:12"])

    def test_the_examples_units(self):
        for program, units in (("gemm", {"cp.async"}), ("hopper_gemm", {"TMA", "wgmma"})):
            trace = self.trace("--no-check", PROGRAMS / program, "128", "128", "128")
            self.assertEqual({trace.rows[each["tid"]] for each in trace.of("operation")}, units)
            unfinished = [each for each in trace.events if "unfinished" in each.get("args", {})]
            self.assertEqual(unfinished, [])


if __name__ == "__main__":
    unittest.main()
