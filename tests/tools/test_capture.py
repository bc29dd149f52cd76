"""The capture layer, and replaying what it saved."""

import json
import shutil
from pathlib import Path

from programs import BUILD, SHADERS, TOOL, ToolTest

import tap

STORED = Path(__file__).with_name("capture-1")
LAYER = {"VK_LAYER_PATH": str(BUILD / "layers"), "VK_INSTANCE_LAYERS": "VK_LAYER_SCORIA_capture"}
LIBRARY_BIT = 0x800
BC1_FORMAT = 131
DYNAMIC_PATCH_POINTS = 1000377000
DYNAMIC_SAMPLE_COUNT = 1000455005

# The vertex input, and the enables, equations and write masks of blending.
ZINK_DYNAMIC_STATES = [1000352000, 1000455010, 1000455011, 1000455012]


def pipelines(folder):
    files = sorted((folder / "pipelines").glob("*.json"))
    return [json.loads(file.read_bytes())["pipeline"] for file in files]


class CaptureTest(ToolTest):
    def capture(self, name, status=0):
        self.watch(name, "--capture", "a/capture", status=status)
        return self.folder / "a" / "capture"

    def replay(self, folder, *options, status=0):
        return self.scoria("run", "--gpu", "ga104", TOOL, "replay", *options, folder, status=status)

    def test_saves_each_pipeline_once_with_its_constants_and_code(self):
        self.capture("computes")
        folder = self.capture("computes")

        constants = [each["stage"]["pSpecializationInfo"]["pData"] for each in pipelines(folder)]
        self.assertEqual(sorted(constants), [[2, 0, 0, 0], [3, 0, 0, 0]])

        modules = [file.read_bytes() for file in (folder / "modules").iterdir()]
        self.assertEqual(modules, [(SHADERS / "add.spv").read_bytes()])

    def test_leaves_out_the_state_that_is_ignored(self):
        (pipeline,) = pipelines(self.capture("draws"))
        self.assertNotIn("pTessellationState", pipeline)
        self.assertNotIn("pDepthStencilState", pipeline)
        self.assertEqual(pipeline["pColorBlendState"]["pAttachments"], [{"colorWriteMask": 15}])

    def test_leaves_out_the_formats_of_a_pipeline_that_draws_nothing(self):
        (pipeline,) = pipelines(self.capture("discards_its_primitives"))
        self.assertEqual(pipeline["pNext"], [{"sType": "VkPipelineRenderingCreateInfo"}])

    def test_leaves_out_what_is_ignored_in_a_chain(self):
        (pipeline,) = pipelines(self.capture("chains_ignored_state"))
        self.assertEqual(list(pipeline["pNext"][1]), ["sType", "discardRectangleCount"])
        self.assertEqual(list(pipeline["pMultisampleState"]["pNext"][0]), ["sType"])
        self.assertNotIn("pViewports", pipeline["pViewportState"])

    def test_a_killed_program_leaves_a_capture_that_replays(self):
        folder = self.capture("is_killed", status=1)
        (result,) = json.loads(self.replay(folder, "--json").stdout)["pipelines"]
        self.assertGreater(result["shaders"][0]["statistics"]["Instruction count"], 0)

    def test_a_replay_under_the_layer_gives_the_same_pipelines(self):
        self.capture("computes")
        folder = self.capture("draws")
        self.scoria("run", "--gpu", "navi21", "--capture", "again", TOOL, "replay", folder)

        again = pipelines(self.folder / "again")
        for pipeline in pipelines(folder):
            self.assertIn(pipeline, again)

    def test_a_capture_of_version_1_opens_whole(self):
        results = self.results("compile", "--json", STORED)
        self.assertEqual(len(results), len(pipelines(STORED)))
        self.assertEqual(sorted(len(result["shaders"]) for result in results), [1, 1, 2])

    def test_a_damaged_pipeline_gets_one_line_and_spares_the_others(self):
        for damage, reason in [
            (lambda text: text[:100], "not JSON"),
            (lambda _: "", "empty"),
            (lambda text: text.replace('"version": 1', '"version": 2'), "version 2"),
            (lambda text: text.replace('"dataSize": 4', '"dataSize": 9'), "should have 9"),
            (lambda text: text.replace('"pCode": "', '"pCode": "../'), "not the name"),
            (lambda text: text.replace('"pName"', '"other"'), "lacks pName"),
            (lambda text: text.replace('"constantID"', '"constantId"'), "no member constantId"),
            (lambda text: text.replace('"size": 4', '"size": -4'), "cannot hold -4"),
            (lambda text: text.replace('"size": 4', '"size": 8'), "outside pData"),
        ]:
            folder = shutil.copytree(STORED, self.folder / reason)
            files = (folder / "pipelines").iterdir()
            file = next(each for each in files if b"VkComputePipeline" in each.read_bytes())
            file.write_text(damage(file.read_text()))

            result = self.replay(folder, "--json", status=1)
            self.assert_one_line(result, file.stem, reason)
            self.assertEqual(result.stdout.count('"microseconds"'), 2)

    def edit_graphics(self, name, members):
        """A capture with the stored graphics pipeline alone, where these members are replaced."""
        folder = self.folder / name
        shutil.copytree(STORED / "modules", folder / "modules")
        (folder / "pipelines").mkdir()

        files = (json.loads(file.read_bytes()) for file in (STORED / "pipelines").iterdir())
        file = next(each for each in files if "pStages" in each["pipeline"])
        file["pipeline"] |= members
        (folder / "pipelines" / "edited.json").write_text(json.dumps(file))
        return folder

    def test_a_pipeline_that_would_crash_the_driver_gets_one_line(self):
        parts = ["layout", "pStages", "pRasterizationState", "pInputAssemblyState"]
        for members, reason in [
            *(({part: None}, f"lacks {part}") for part in parts),
            ({"flags": LIBRARY_BIT}, "needs pipeline libraries"),
        ]:
            self.assert_one_line(self.replay(self.edit_graphics(reason, members), status=1), reason)

    def test_a_value_that_a_driver_would_index_by_gets_one_line(self):
        binding = {
            "vertexBindingDescriptionCount": 1,
            "pVertexBindingDescriptions": [{"binding": 99}],
        }
        blend = {"attachmentCount": 1, "pAttachments": [{"blendEnable": 1, "colorBlendOp": 5}]}
        dependency = {"dependencyCount": 1, "pDependencies": [{"dstSubpass": 1}]}
        render_pass = {"sType": "VkRenderPassCreateInfo", "subpassCount": 1, "pSubpasses": [{}]}
        rendering = {"sType": "VkPipelineRenderingCreateInfo", "colorAttachmentCount": 1}
        compressed = {"pColorAttachmentFormats": [BC1_FORMAT]}

        for members, reason in [
            ({"pVertexInputState": binding}, "binding cannot be 99"),
            ({"pRasterizationState": {"polygonMode": 3}}, "polygonMode cannot be 3"),
            ({"pMultisampleState": {"rasterizationSamples": 3}}, "Samples cannot be 3"),
            ({"pColorBlendState": blend}, "colorBlendOp cannot be 5"),
            ({"pViewportState": {"viewportCount": 1}, "pDynamicState": None}, "lacks pViewports"),
            ({"renderPass": render_pass | dependency}, "dstSubpass cannot be 1"),
            ({"renderPass": render_pass, "subpass": 1}, "lacks its subpass"),
            ({"pNext": [rendering]}, "lacks pColorAttachmentFormats"),
            ({"pNext": [rendering | compressed]}, "cannot draw to format"),
        ]:
            self.assert_one_line(self.replay(self.edit_graphics(reason, members), status=1), reason)

    def test_a_number_of_the_wrong_kind_or_size_is_named(self):
        for state, reason in [
            ({"frontFace": 2**32 - 1}, "frontFace cannot hold 4294967295"),
            ({"cullMode": 2**32}, "cullMode cannot hold 4294967296"),
            ({"lineWidth": 1e39}, "lineWidth cannot hold 1e+39"),
            ({"cullMode": 1.0}, "cullMode should be a JSON int, not 1.0"),
        ]:
            folder = self.edit_graphics(reason, {"pRasterizationState": state})
            self.assert_one_line(self.replay(folder, status=1), reason)

    def test_dynamic_state_that_the_device_lacks_becomes_static(self):
        states = {"dynamicStateCount": 6, "pDynamicStates": [0, 1, *ZINK_DYNAMIC_STATES]}
        members = {
            "pDynamicState": states,
            "pVertexInputState": None,
            "pColorBlendState": {"attachmentCount": 1},
        }
        result = self.replay(self.edit_graphics("zink", members), "--json")
        self.assert_one_line(result, "lacks VK_EXT_vertex_input_dynamic_state")
        self.assertEqual(len(json.loads(result.stdout)["pipelines"][0]["shaders"]), 2)

    def test_values_that_are_dynamic_may_be_missing(self):
        modules = [SHADERS / "patch_color.tesc.spv", SHADERS / "left_half.tese.spv"]
        self.scoria("run", "--capture", "patches", TOOL, "compile", *modules)
        (file,) = (self.folder / "patches" / "pipelines").iterdir()

        saved = json.loads(file.read_bytes())
        states = [0, 1, DYNAMIC_PATCH_POINTS, DYNAMIC_SAMPLE_COUNT]
        saved["pipeline"] |= {
            "pDynamicState": {"dynamicStateCount": len(states), "pDynamicStates": states},
            "pTessellationState": None,
            "pMultisampleState": {"rasterizationSamples": 0},
        }
        file.write_text(json.dumps(saved))

        (result,) = json.loads(self.replay(self.folder / "patches", "--json").stdout)["pipelines"]
        self.assertTrue(result["shaders"])

    def test_an_unused_stipple_pattern_does_not_make_another_pipeline(self):
        for pattern in (1, 2):
            line = {
                "sType": "VkPipelineRasterizationLineStateCreateInfoEXT",
                "lineStipplePattern": pattern,
            }
            state = {"pRasterizationState": {"lineWidth": 1, "pNext": [line]}}
            folder = self.edit_graphics(str(pattern), state)
            self.scoria("run", "--capture", "again", TOOL, "compile", folder)

        self.assertEqual(len(pipelines(self.folder / "again")), 1)

    def test_a_damaged_module_is_noticed(self):
        folder = self.capture("is_killed", status=1)
        (module,) = (folder / "modules").iterdir()
        module.write_bytes(module.read_bytes()[:-1] + b"x")
        self.assert_one_line(self.replay(folder, status=1), module.name, "damaged")

    def test_a_folder_that_cannot_be_written_gets_one_line(self):
        result = self.watch("computes", "--capture", "/dev/null/capture")
        self.assert_one_line(result, "cannot write the capture in /dev/null/capture")

    def test_a_limit_on_the_size_of_files_gets_one_line(self):
        self.assert_one_line(self.watch("may_write_no_file", "--capture", "c"), "File too large")

    def test_the_folder_stays_when_the_program_changes_its_own(self):
        (self.folder / "elsewhere").mkdir()
        self.watch("changes_its_folder", variables=LAYER)
        self.assertEqual(len(pipelines(self.folder / "scoria-capture")), 1)

    def test_takes_its_folder_from_the_settings_file(self):
        text = (
            "\ufeff# Each kind of line end\r\nscoria_capture.folder = no\r"
            " Scoria_Capture.Folder =  my capture \r# scoria_capture.folder = no\n"
        )
        (self.folder / "vk_layer_settings.txt").write_bytes(text.encode())
        self.watch("computes", variables=LAYER)
        self.assertEqual(len(pipelines(self.folder / "my capture")), 2)

    def compile_with_settings(self, text):
        (self.folder / "vk_layer_settings.txt").write_text(text, encoding="utf-8")
        return self.scoria("compile", SHADERS / "add.spv", variables=LAYER)

    def test_a_setting_may_have_quotes_and_a_comment(self):
        for value, folder in [
            ("one  # a remark", "one"),
            ("run#2", "run#2"),
            ("run #2 # a remark", "run #2"),
            ("#2", "#2"),
            ('"run #3" # a remark', "run #3"),
            ("'four'", "four"),
            ("it's five", "it's five"),
            ("'90s' games", "'90s' games"),
            ('"six" #a remark', "six"),
            ("# no value", "scoria-capture"),
        ]:
            result = self.compile_with_settings(f"scoria_capture.folder = {value}\n")
            self.assertEqual((len(pipelines(self.folder / folder)), result.stderr), (1, ""), value)

    def test_a_misspelt_setting_gets_one_line(self):
        for line in ("scoria_capture.foldr = a", "scoria_capture.folder: a"):
            result = self.compile_with_settings(f"another_layer.key = 1\n{line}\n")
            self.assert_one_line(result, line.partition(" =")[0], "write scoria_capture.folder =")


tap.main()
