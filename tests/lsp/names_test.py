"""Definition, references, highlights, rename, outline and folding."""
import os
from pathlib import Path

from editor import HEADER, KERNEL, EditorTest

BREAKS = [("%r1, %tid.x;", "%r1, ;"), ("%r1, %tid.x;", "%r1,"), ("%tid.x;", "%tid.x"),
          ("[base],", "[base,"),
          (".b64 base; .reg .pred done;", ".b64 base, ; .reg .pred done"),
          (".u64 out)", ".u64 out"),
          (".u64 out)", ".u64 out, .param)"), ("again;\nret;\n}", "again;\nret;"),
          ("ret;\n}\n.vis", "ret;\n.vis"),
          ("twice) double", "twice double"), ("@done bra again;", "@done bra again"),
          ("[base], %r2;", "[base],"),
          ("out)\n{", "out)"), ("%tid.x;", "%tid.x; }"), ("%r1, %tid.x;", "{%r1,"),
          ("%tid.x;", "\"%tid.x;")]


class NamesTest(EditorTest):
    def lines(self, marked, with_declaration=True):
        found = self.ask("references", marked, context={"includeDeclaration": with_declaration})
        return [one["range"]["start"]["line"] for one in found]

    def renamed(self, marked, name):
        return self.edited(self.ask("rename", marked, newName=name))

    def refusal(self, marked, name):
        return self.reply("rename", marked, newName=name)["error"]["message"]

    def test_a_definition_is_the_name_in_its_declaration(self):
        text = KERNEL.replace(".func", ".func (.reg .b32 a) double(.reg .b32 b);\n.func")
        for use, declared in [("bra again", "again:"), ("), double", "double(.reg .b32 once"),
                              ("], %r2", "%r<4>")]:
            found = self.ask("definition", text.replace(use, use + "^"))
            self.assertEqual(self.offset(found["range"]["start"]), text.index(declared))
        self.assertIsNone(self.ask("definition", KERNEL.replace("%tid", "%t^id")))

    def test_references_respect_scopes_and_ranges(self):
        self.assertEqual(self.lines(KERNEL.replace("[base", "[^base")), [10, 11, 14])
        self.assertEqual(self.lines(KERNEL.replace("base, 0", "^base, 0")), [15, 15])
        self.assertEqual(self.lines(KERNEL.replace("(%r2", "(%r^2"), False), [13, 14, 16])
        self.assertEqual(self.lines(KERNEL.replace("%r<", "^%r<")), [10, 12, 13, 13, 14, 16])

    def test_a_list_of_targets_refers_to_its_labels(self):
        self.assertEqual(self.lines(HEADER + ".entry k() {\nL0:\n^L1:\nt: .branchtargets L<2>;\n}"),
                         [5, 6])

    def test_names_work_around_a_syntax_error(self):
        for right, wrong in BREAKS:
            with self.subTest(wrong):
                text = KERNEL.replace(right, wrong)
                self.assertEqual(self.lines(text.replace("bra again", "bra ^again"))[0],
                                 text[:text.index("again:")].count("\n"))
                self.assertEqual(self.renamed(text.replace("[base", "[^base"), "to"),
                                 text.replace("base", "to", 3))
                self.assertEqual(self.renamed(text.replace("[out", "[^out"), "to"),
                                 text.replace("out", "to"))
                self.assertEqual(self.renamed(text.replace("@done", "@^done"), "p"),
                                 text.replace("done", "p"))
                self.assertEqual([entry["name"] for entry in self.ask("documentSymbol")],
                                 ["double", "scale"])

    def test_highlights_tell_writes_from_reads(self):
        found = self.ask("documentHighlight", KERNEL.replace("[base", "[^base"))
        self.assertEqual([one["kind"] for one in found], [1, 3, 2])

    def test_a_range_is_renamed_with_its_elements(self):
        self.assertEqual(self.covered(self.ask("prepareRename", KERNEL.replace("%r<", "%^r<"))),
                         "%r")
        self.assertEqual(self.renamed(KERNEL.replace("%r<", "%^r<"), "%word"),
                         KERNEL.replace("%r", "%word"))

    def test_an_element_gets_a_declaration_of_its_own(self):
        self.assertEqual(self.renamed(KERNEL.replace("(%r2", "(^%r2"), "sum"),
                         KERNEL.replace("%r2", "sum").replace("<4>;", "<4>; .reg .b32 sum;"))

    def test_a_rename_that_would_change_the_program_is_refused(self):
        for name in ["done", "%r1", "two words", ""]:
            self.assertIn(f"'{name}'", self.refusal(KERNEL.replace("[base", "[^base"), name))
            self.assertIn(f"'{name}'", self.refusal(KERNEL.replace("(%r2", "(^%r2"), name))
        self.assertIn("4096 bytes", self.refusal(KERNEL.replace("[base", "[^base"), "a" * 4097))
        self.assertIn("special register", self.refusal(KERNEL.replace("%tid", "^%tid"), "a"))
        self.assertIn("syntax errors",
                      self.refusal(HEADER + ".global .u8 ^a;\n.global .u64 p[2] = {a,;\n", "b"))

    def test_a_rename_keeps_debug_information_right(self):
        text = (Path(os.environ["CORPUS"]) / "nvcc-particles-debug.ptx").read_text()
        renamed = self.renamed(text.replace("%f<29>", "^%f<29>"), "%g")
        self.assertIn("%g1", renamed)
        self.assertNotEqual(renamed.replace("%g", "%f"), text)
        self.assertEqual(self.open(renamed), [])

    def test_the_outline_nests_if_the_editor_can(self):
        self.open(KERNEL + ".global .u32 table[2];\n")
        outline = [(entry["name"], [child["name"] for child in entry.get("children", [])])
                   for entry in self.ask("documentSymbol")]
        self.assertEqual(outline, [("double", ["twice", "once"]), ("scale", ["out", "again"]),
                                   ("table", [])])

    def test_the_outline_is_flat_otherwise(self):
        self.start({})
        self.open(KERNEL)
        self.assertIn(("again", "scale"), [(one["name"], one.get("containerName"))
                                           for one in self.ask("documentSymbol")])

    def test_functions_blocks_and_comments_fold(self):
        self.open("// a\n// b\n" + HEADER + ".entry k()\n{\n{ // c\nret; // d\n}\n}\n")
        folds = [(one["startLine"], one["endLine"], one.get("kind"))
                 for one in self.ask("foldingRange")]
        self.assertEqual(folds, [(5, 10, None), (7, 9, None), (0, 1, "comment")])
