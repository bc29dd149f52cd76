"""The commands of the tool scoria."""

import json
import os
import subprocess

from programs import SHADERS, TOOL, ToolTest

import tap

ADD = SHADERS / "add.spv"
GPUS = ["navi21", "vangogh", "tu102", "ga104", "ad102", "gh100"]

LINE_LIST_WITH_ADJACENCY = 6
PATCH_LIST = 10
SOURCES = {
    "comp": "layout(constant_id = 0) const float given = 0;\n"
    "layout(binding = 0) buffer Result { float result; };\n"
    "void main() { result = given; }",
    "geom": "layout(lines_adjacency) in; layout(points, max_vertices = 1) out; void main() {}",
    "tesc": "layout(vertices = 16) out; void main() {}",
    "tese": "layout(quads) in; void main() {}",
}


class CompileTest(ToolTest):
    def test_gives_code_assembly_and_statistics_that_agree_on_every_gpu(self):
        for gpu in GPUS:
            options = ["--gpu", f" {gpu.upper()}", "--json", "--assembly", "--output", "code"]
            (pipeline,) = self.results("compile", *options, ADD)
            (shader,) = pipeline["shaders"]

            statistics = shader["statistics"]
            count = statistics.get("Instructions") or statistics["Instruction count"]
            self.assertEqual(len(shader["assembly"].splitlines()), count)

            code = (self.folder / shader["file"]).read_bytes()
            first_word = shader["assembly"].split(" ; ")[1].split()[0]
            self.assertGreaterEqual(len(code), statistics["Code size"])
            self.assertIn(code[:4][::-1].hex(), first_word.lower())

    def test_a_constant_reaches_the_ir(self):
        dump = self.scoria("compile", "--constant", "3=0x4d2", "--after", "Lower_Access", ADD)
        self.assertEqual(dump.stdout.count("# After"), 1)
        self.assertRegex(dump.stdout, "1234|0x4d2")

    def test_a_leading_zero_is_not_octal(self):
        dump = self.scoria("compile", "--constant", "3=01234", "--after", "lower_access", ADD)
        self.assertRegex(dump.stdout, "1234|0x4d2")

    def test_a_float_constant_takes_a_number_that_fits(self):
        module = self.make_module("comp")
        dump = self.scoria("compile", "--constant", "0 = 1.5", "--after", "lower_access", module)
        self.assertRegex(dump.stdout, r"1\.5|0x3fc00000")

        for value, reason in [("yes", "should be a number"), ("1e39", "does not fit")]:
            result = self.scoria("compile", "--constant", f"0={value}", module, status=2)
            self.assert_one_line(result, reason)

    def test_true_is_one_in_a_float_too(self):
        module = self.make_module("comp")
        dumps = [
            self.scoria("compile", "--constant", f"0={value}", "--after", "lower_access", module)
            for value in ("TRUE", "1.0")
        ]
        self.assertEqual(dumps[0].stdout, dumps[1].stdout)

    def test_a_negative_constant_may_be_written_with_64_bits(self):
        dump = self.scoria(
            "compile", "--constant", "3=0xffffffffffff1234", "--after", "lower_access", ADD
        )
        self.assertIn("0xffff1234", dump.stdout)

    def test_a_pass_may_run_for_some_of_the_pipelines(self):
        dump = self.scoria("compile", "--after", "linking", ADD, SHADERS / "box.vert.spv")
        self.assertIn("# After linking", dump.stdout)

    def test_lists_a_pass_whose_name_is_part_of_anothers(self):
        result = self.scoria("compile", "--after", "lunch", SHADERS / "box.vert.spv", status=2)
        self.assertLessEqual({"lowering", "lowering stages"}, set(result.stderr[:-1].split(", ")))

    def test_a_name_that_is_not_utf_8_gives_valid_json(self):
        name = os.fsdecode(b"caf\xe9 \xc3\xa9.spv")
        (self.folder / name).write_bytes(ADD.read_bytes())
        (pipeline,) = self.results("compile", "--json", name)
        self.assertEqual(pipeline["name"], "caf? \u00e9.spv")

    def make_module(self, stage):
        (self.folder / f"a.{stage}").write_text(f"#version 450\n{SOURCES[stage]}\n")
        command = ["glslangValidator", "--quiet", "-V", f"a.{stage}", "-o", f"{stage}.spv"]
        subprocess.run(command, cwd=self.folder, check=True)
        return f"{stage}.spv"

    def test_primitives_are_those_that_the_shaders_take(self):
        for stages, topology, points in [
            (["geom"], LINE_LIST_WITH_ADJACENCY, None),
            (["tesc", "tese"], PATCH_LIST, 16),
        ]:
            files = [self.make_module(stage) for stage in stages]
            self.scoria("run", "--capture", stages[0], TOOL, "compile", *files)

            (file,) = (self.folder / stages[0] / "pipelines").iterdir()
            saved = json.loads(file.read_bytes())
            features = saved["device"]["features"]["features"]
            self.assertIn("tessellationShader", features)
            self.assertNotIn("robustBufferAccess", features)

            pipeline = saved["pipeline"]
            patch = pipeline.get("pTessellationState", {})
            self.assertEqual(pipeline["pInputAssemblyState"].get("topology", 0), topology)
            self.assertEqual(patch.get("patchControlPoints"), points)

    def test_graphics_shaders_compile_together_or_alone(self):
        vertex, fragment = SHADERS / "box.vert.spv", SHADERS / "color.frag.spv"
        for files in ([vertex, fragment], [vertex], [fragment]):
            for gpu in ("navi21", "ga104"):
                (pipeline,) = self.results("compile", "--gpu", gpu, "--json", *files)
                self.assertEqual(len(pipeline["shaders"]), len(files))

    def test_each_bad_input_gets_one_line(self):
        (self.folder / "empty.spv").touch()
        (self.folder / "source.comp").write_text("// A shader\n#version 450\n")
        (self.folder / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n" * 9)
        (self.folder / "short.spv").write_bytes(ADD.read_bytes()[:203])

        for arguments, reason in [
            (["missing.spv"], "missing.spv: No such file"),
            (["empty.spv"], "is empty"),
            (["source.comp"], "this is GLSL"),
            (["picture.png"], "neither SPIR-V nor a capture"),
            (["short.spv"], "cut short"),
            (["."], "no capture"),
            (["--gpu", "voodoo", ADD], "navi21, vangogh"),
            (["--entry", "other", ADD], "no entry point named other"),
            (["--after", "lunch", ADD], "lower_access"),
            (["--constant", "3=1.5", ADD], "whole number"),
            (["--subgroup-size", "16", ADD], "no subgroups of 16"),
            (["--constant", "3=4294967296", ADD], "does not fit in the constant's 32 bits"),
            (["--constant", "3=-2147483649", ADD], "does not fit"),
            (["--constant", "3=0xffffffff00000000", ADD], "does not fit"),
            (["--constant", "4=1", ADD], "no module has a constant with that id"),
            (["--robust", "."], "are for SPIR-V files"),
            (["/dev/null"], "a pipe or a device"),
            (["--colour", ADD], "--colour: no such option"),
            (["--json", "-gpu", ADD], "-g: no such option"),
            (["--gpu"], "needs a value"),
            ([], "name a SPIR-V file"),
        ]:
            self.assert_one_line(self.scoria("compile", *arguments, status=2), reason)

    def test_a_module_that_does_not_compile_gets_the_compilers_reason(self):
        (self.folder / "unended.spv").write_bytes(ADD.read_bytes()[:-8])
        result = self.scoria("compile", "unended.spv", ADD, status=1)
        self.assert_one_line(result, "unended.spv: ")
        self.assertIn("add.spv", result.stdout)

    def test_a_full_disk_gets_one_line(self):
        with open("/dev/full", "w") as full:
            result = subprocess.run(
                [TOOL, "compile", ADD], stdout=full, stderr=subprocess.PIPE, text=True, check=False
            )
        self.assertEqual(result.returncode, 1)
        self.assert_one_line(result, "No space left")


class CompareTest(ToolTest):
    def write_run(self, name, pipelines):
        run = {"format": "scoria-results", "version": 1, "pipelines": pipelines}
        (self.folder / name).write_text(json.dumps(run))

    def pipeline(self, name, size, subgroups, subgroup_size=64):
        statistics = {"Code size": size, "Subgroups per SIMD": subgroups}
        shader = {"subgroupSize": subgroup_size, "statistics": statistics}
        return {"name": name, "microseconds": 100, "shaders": [shader]}

    def test_shows_what_got_better_and_worse(self):
        self.write_run("old", [self.pipeline("a", 100, 8), self.pipeline("b", 100, 8)])
        self.write_run("new", [self.pipeline("a", 25, 8, 32), self.pipeline("b", 200, 4)])

        output = self.scoria("compare", "old", "new").stdout
        self.assertRegex(output, r"Code size +0.707 +200 +225 +1 +1\n")
        self.assertRegex(output, r"Better +Code size +100 -> 25 +a\n")
        self.assertRegex(output, r"Worse +Lanes that fit on a core +256 -> 128 +b\n")
        self.assertNotRegex(output, r"Lanes.* a\n")

    def test_reads_a_run_as_a_windows_editor_saves_it(self):
        self.write_run("old", [self.pipeline("a", 100, 8)])
        (self.folder / "new").write_text(f"\ufeff{(self.folder / 'old').read_text()}\r\n")
        self.assertRegex(self.scoria("compare", "old", "new").stdout, r"Code size +1.000 ")

    def test_a_new_failure_fails(self):
        self.write_run("old", [self.pipeline("a", 100, 8)])
        self.write_run("new", [{"name": "a", "error": "no"}])
        self.assertIn("Now fails: a", self.scoria("compare", "old", "new", status=1).stdout)

    def test_refuses_a_figure_that_is_no_number(self):
        for size in ("n/a", None, float("nan")):
            self.write_run("old", [self.pipeline("a", size, 8)])
            result = self.scoria("compare", "old", "old", status=2)
            self.assert_one_line(result, "Code size should be a number")

    def test_refuses_two_runs_in_one_file(self):
        self.write_run("old", [self.pipeline("a", 100, 8)])
        (self.folder / "both").write_text(((self.folder / "old").read_text() + "\n") * 2)
        self.assert_one_line(self.scoria("compare", "old", "both", status=2), "line 2: more")

    def test_refuses_other_files(self):
        self.write_run("old", [])
        self.assert_one_line(self.scoria("compare", "old", ADD, status=2), "not JSON")
        self.assert_one_line(self.scoria("compare", "old", "old", status=2), "in common")


class DevicesTest(ToolTest):
    def add_card(self, number, vendor, driver, node=None, kind="0x030000"):
        card = self.folder / "bus" / "pci" / "devices" / f"ffff:{number:02x}:00.0"
        card.mkdir(parents=True)
        for name, text in [("class", kind), ("vendor", vendor), ("device", "0x1234")]:
            (card / name).write_text(text + "\n")
        if driver:
            (card / "driver").symlink_to(f"../../drivers/{driver}")
        if node:
            (card / "drm" / node).mkdir(parents=True)

    def test_says_why_each_card_cannot_be_used(self):
        self.add_card(1, "0x8086", "i915", "renderD9000")
        self.add_card(2, "0x1002", "radeon")
        self.add_card(3, "0x10de", None)
        self.add_card(4, "0x1002", "amdgpu")
        self.add_card(5, "0x10de", "nouveau", "renderD9001")
        self.add_card(6, "0x1002", "snd_hda_intel", kind="0x040300")

        output = self.scoria("devices", "--sysfs", ".", status=1).stdout
        reasons = [line for line in output.splitlines() if "Not usable" in line]
        expected = ["own driver", "amdgpu;", "nouveau or nvidia", "no render node", "9001 is miss"]
        for reason, text in zip(reasons, expected, strict=True):
            self.assertIn(text, reason)

    def test_a_missing_folder_is_not_a_machine_without_gpus(self):
        self.assert_one_line(self.scoria("devices", "--sysfs", "none", status=2), "No such file")

    def test_lists_the_models_where_there_is_no_gpu(self):
        output = self.scoria("devices", "--sysfs", ".").stdout
        for text in ["no GPU", *GPUS]:
            self.assertIn(text, output)


class RunTest(ToolTest):
    def test_passes_on_options_and_the_exit_status(self):
        result = self.scoria(
            "run", "--gpu", "GA104", "sh", "-c", "echo $SCORIA_DEVICE; exit 7", status=7
        )
        self.assertEqual(result.stdout, "ga104\n")

    def test_a_missing_program_or_driver_gets_one_line(self):
        self.assert_one_line(self.scoria("run", "no-such-program", status=127), "no-such-program")
        self.assert_one_line(self.scoria("run", "--driver", "x.json", "true", status=2), "x.json")

    def test_a_file_that_is_no_drivers_manifest_gets_one_line(self):
        (self.folder / "layer.json").write_text('{"layer": {}}')
        for file in ("layer.json", ADD, "."):
            result = self.scoria("run", "--gpu", "navi21", "--driver", file, "true", status=2)
            self.assert_one_line(result, "manifest")

    def test_every_command_has_help(self):
        for command in ("run", "devices", "compile", "replay", "compare"):
            self.assertIn(command, self.scoria("--help").stdout)
            self.assertIn(f"usage: scoria {command}", self.scoria(command, "--help").stdout)


tap.main()
