"""Findings, their settings, and quick fixes."""
from editor import HEADER, KERNEL, EditorTest

UNSET = KERNEL.replace("mov.u32 %r1, %tid.x;", "  add.u32 %r1, %r3, 1;")


class FindingsTest(EditorTest):
    def codes(self, found):
        return [(one["code"], one["severity"]) for one in found]

    def fixes(self, found, **context):
        return self.ask("codeAction", range=found["range"],
                        context={"diagnostics": [found]} | context)

    def test_findings_follow_typing(self):
        self.assertEqual(self.open(KERNEL.replace("\n", "\r\n")), [])
        at = self.text.index("%r2;") + 3
        self.send(self.change(at, at, "7"))
        self.assertEqual([self.covered(found["range"]) for found in self.findings()], ["%r27"])

    def test_the_nearest_settings_count_and_are_watched(self):
        self.start({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
        self.assertIn(".ptx-lint", str(self.wait("method", "client/registerCapability")))
        self.assertEqual(self.codes(self.open(UNSET)), [("uninit-read", 2)])
        for line, codes in [("deny=uninit-read", [("uninit-read", 1)]), ("disable=all", []),
                            ("exclude=k.ptx", [])]:
            (self.folder / ".ptx-lint").write_text(line)
            self.tell("workspace/didChangeWatchedFiles", changes=[])
            self.assertEqual(self.codes(self.findings()), codes)

    def test_a_mistake_in_the_settings_is_shown(self):
        (self.folder / ".ptx-lint").write_text("disable=all\ndeny=uninit-raed\n")
        mistake, fault = self.open(UNSET)
        self.assertIn(".ptx-lint:2: no rule or group is named 'uninit-raed'", mistake["message"])
        self.assertEqual(fault["code"], "uninit-read")

    def test_a_finding_leads_to_its_source_line_and_obeys_comments_there(self):
        text = UNSET.replace("  add.u32", ".loc 1 1 1\nadd.u32") + '.file 1 "k.cu"\n'
        (self.folder / "k.cu").write_text("x++;\n")
        note = self.open(text)[0]["relatedInformation"][-1]
        self.assertEqual(note["location"]["uri"], (self.folder / "k.cu").as_uri())
        (self.folder / "k.cu").write_text("x++; // ptx-lint: disable=uninit-read\n")
        self.assertEqual(self.open(text), [])

    def test_the_rest_of_many_findings_are_counted(self):
        found = self.open(HEADER + ".entry k() {\n" + "add.s32 , ;\n" * 1500 + "}")
        self.assertEqual((len(found), found[-1]["message"]), (1001, "500 more not shown"))

    def test_a_quick_fix_mends_the_text(self):
        for right, wrong in [("st.global", "st.globl"), ("bra again", "bra agian"),
                             ("%tid.x;", "%tid.x")]:
            found = self.open(KERNEL.replace(right, wrong))[0]
            self.assertEqual([self.edited(fix["edit"]) for fix in self.fixes(found)], [KERNEL])
            self.assertEqual(self.fixes(found, only=["refactor"]), [])

    def test_a_quick_fix_disables_a_rule(self):
        text = self.edited(self.fixes(self.open(UNSET.replace("\n", "\r\n"))[0])[-1]["edit"])
        self.assertIn("\r\n  // ptx-lint: disable=uninit-read\r\n  add.u32", text)
        self.assertEqual(self.open(text), [])
