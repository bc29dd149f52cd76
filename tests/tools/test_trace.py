"""The trace layer."""

import json
import os

from programs import ToolTest

import tap

# As in subject.c.
ODD_LABEL = 'say "hi"\\\r\n\t溶岩 لافا'

# Times are microseconds, as floats.
ROUNDING = 0.001


def encloses(outer, inner):
    return (
        outer["ts"] <= inner["ts"] + ROUNDING
        and inner["ts"] + inner["dur"] <= outer["ts"] + outer["dur"] + ROUNDING
    )


class TraceTest(ToolTest):
    def trace(self, name, gpu="navi21", status=0):
        result = self.watch(name, "--trace", "trace.json", gpu=gpu, status=status)
        self.events = json.loads((self.folder / "trace.json").read_bytes())
        return result

    def of(self, category):
        return [event for event in self.events if event["cat"] == category]

    def test_dispatches_lie_under_their_labels_each_time_they_run(self):
        for gpu in ("navi21", "ga104", "gh100"):
            self.trace("computes", gpu)
            self.assertEqual(len(self.of("compile")), 3)
            self.assertEqual(len(self.of("submit")), 2)

            dispatches = self.of("dispatch")
            self.assertEqual(
                [(each["name"], each["args"]["labels"]) for each in dispatches],
                [("twice", ["outer", ODD_LABEL]), ("compute pipeline 2", ["outer"])] * 2,
            )

            for dispatch in dispatches:
                self.assertGreater(dispatch["dur"], 0)
                around = [each["name"] for each in self.of("label") if encloses(each, dispatch)]
                self.assertCountEqual(around, dispatch["args"]["labels"])

            self.assertGreaterEqual(dispatches[2]["ts"], self.of("submit")[1]["ts"] - ROUNDING)

    def test_a_render_pass_lists_the_labels_inside_it(self):
        self.trace("draws")
        (render_pass,) = self.of("render pass")
        self.assertEqual(render_pass["args"]["labels"], ["frame", "box"])
        self.assertEqual([label["name"] for label in self.of("label")], ["frame"])

    def test_a_killed_program_leaves_its_finished_work(self):
        self.trace("is_killed", status=1)
        self.assertEqual(len(self.of("dispatch")), 1)

    def test_a_child_of_fork_has_a_trace_of_its_own(self):
        self.trace("forks")
        self.assertEqual(len(self.of("compile")), 1)

        (childs,) = self.folder.glob("trace.json.*")
        self.events = json.loads(childs.read_bytes())
        self.assertEqual(len(self.of("compile")), 2)

    def test_a_full_disk_gets_one_line_and_the_program_goes_on(self):
        result = self.watch("computes", "--trace", "/dev/full")
        self.assert_one_line(result, "cannot write the trace to /dev/full", "No space")

    def test_a_limit_on_the_size_of_files_gets_one_line_and_keeps_the_earlier_events(self):
        self.assert_one_line(self.trace("may_write_no_file"), "File too large")
        self.assertEqual(len(self.of("compile")), 1)

    def test_a_pipe_that_nobody_reads_gets_one_line(self):
        os.mkfifo(self.folder / "pipe")
        self.assert_one_line(self.watch("computes", "--trace", "pipe"), "cannot write the trace")

    def test_a_name_that_is_not_utf_8_gives_valid_json(self):
        self.trace("cuts_a_name_short")
        self.assertEqual([each["name"] for each in self.of("dispatch")], ["caf?"])

    def test_the_validation_layer_is_quiet_under_both_layers(self):
        below = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}
        result = self.watch("computes", "--trace", "t", "--capture", "c", variables=below)
        self.assertEqual(result.stderr, "")


tap.main()
