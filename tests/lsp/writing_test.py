"""Hover, completion, formatting, colours and links."""
import os
from pathlib import Path

from editor import HEADER, KERNEL, EditorTest, tool

SCOPE = HEADER + """.global .u32 table[4];
.func helper() { other: ret; }
.entry k(.param .u64 out) {
.reg .b32 %r<2>; .reg .f32 x; .reg .u64 wide; .reg .pred p; .shared .u32 tile[4];
before:
@@
after: ret;
.reg .b32 later;
}
"""


class WritingTest(EditorTest):
    def hover(self, statement):
        return self.ask("hover", SCOPE.replace("@@", statement))["contents"]["value"]

    def offers(self, statement):
        return {item["label"]
                for item in self.ask("completion", SCOPE.replace("@@", statement))["items"]}

    def test_hover_tells_what_a_word_is(self):
        for statement, parts in [
                ("mov.u32 %r^1, 0;", [".reg .b32 %r1"]), ("mov.u32 ^%r1, ;", [".reg .b32 %r1"]),
                ("mov.u32 %r1, %tid.^x;", [".v4 .u32 %tid", "threadIdx"]),
                ("mov.u32 %r1, ^tile;", [".shared .u32 tile[4]", "16 bytes"]),
                ("redux.sync.a^dd.u32 %r1, 1, -1;",
                 ["each lane", ".version 7.0, .target sm_80", "register, written"]),
                ("^ld.global.", ["Loads"]), ("mov.f32 x, ^0f3DCCCCCD;", [" 0.1"]),
                ("mov.f32 x, ^0f42C80000", [" 100.0"]),
                ("mov.f64 x, ^0dFFF0000000000000;", ["-inf"]), ("mov.u32 %r1, ^0xFF;", ["255"]),
                ("call ^_ZN2ns1fEPi;", ["ns::f(int*)"]),
                ("call ^helper;", [".func helper()", "instructions"])]:
            for part in parts:
                self.assertIn(part, self.hover(statement))

    def test_a_parameter_is_not_named_after_its_function(self):
        found = self.ask("hover",
                         KERNEL.replace("[out", "[^out").replace("out", "_Z5scalePf_param_0"))
        self.assertNotIn("cpp", found["contents"]["value"])

    def test_hover_gives_the_counters_of_a_kernel(self):
        self.start({})
        found = self.ask("hover", KERNEL.replace("scale", "sc^ale"))["contents"]
        self.assertEqual(found["kind"], "plaintext")
        self.assertRegex(found["value"], r"\ninstructions +8\n")

    def test_opcodes_are_offered_where_a_statement_starts(self):
        for statement in ["^", "l^", "@p l^", "@!p ^", "{ ^", "a: ^", "ret; ^", ".loc 1 1 1\n^",
                          "ret\n^"]:
            self.assertLessEqual({"ld", "cp.async"}, self.offers(statement), statement)
        self.assertEqual(self.offers("// l^") | self.offers("/* ^ */"), set())
        self.assertIn(".b32", self.offers(".reg .^"))

    def test_modifiers_are_those_that_can_follow(self):
        for statement in ["ld.global.^", "@p ld.global.v^", "ld.global.^ x, [wide];"]:
            found = self.offers(statement)
            self.assertLessEqual({".nc", ".v4", ".f32"}, found)
            self.assertFalse({".shared", ".rn"} & found)
        items = self.ask("completion", SCOPE.replace("@@", "ld.shared::c^"))["items"]
        self.assertEqual(self.covered(items[0]["textEdit"]["range"]), ".shared::c")

    def test_operands_are_those_that_fit(self):
        for statement, names in [
                ("bra ^", "before after"), ("@^", "p"), ("add.f32 x, ^", "x %r0 %r1"),
                ("add.u32 %^", "%r0 %r1"),
                ("setp.eq.u64 ^", "p"), ("setp.eq.u64 p,\n^", "wide"),
                ("selp.b32 x, x, x, ^;", "p"),
                ("ld.global.f32 x, [^", "wide table"),
                ("ld.param.u64 wide, [^];", "out wide %r0 %r1"),
                ("st.shared.v2.f32 [tile], {x, ^", "x %r0 %r1"), ("call ^", "helper wide"),
                ("ret ^", ""),
                ("{ .reg .pred x, %r<1>; add.f32 ^ }", "%r1"), ("{ .reg .pred q; }\n@^", "p")]:
            self.assertEqual(self.offers(statement), set(names.split()), statement)
        self.assertLessEqual({"%tid.x", "%laneid", "tile"}, self.offers("mov.u32 %r1, ^"))
        self.assertNotIn("%tid.x", self.offers("mov.u32 ^"))

    def test_a_long_range_is_offered_as_it_is_typed(self):
        found = self.offers(".reg .pred q<4000000000>;\n@q12345678^")
        self.assertLessEqual({"q12345678", "q123456789"}, found)
        self.assertLess(len(found), 300)

    def test_formatting_gives_what_ptxfmt_gives(self):
        real = [(Path(os.environ["CORPUS"]) / name).read_text()
                for name in ["hand-comments.ptx", "hand-inline-asm.ptx"]]
        for text in [KERNEL, "\ufeff" + KERNEL.replace("\n", " // é𝛑\r\n").strip(), "", *real]:
            self.open(text)
            self.assertEqual(self.edited(self.ask("formatting")), tool("ptxfmt", text=text))
        self.open(KERNEL.replace("ret;", "ret ,"))
        self.assertIsNone(self.ask("formatting"))

    def test_a_large_file_gets_one_edit(self):
        self.open(text := HEADER + ".entry k() {\n" + "ret ;\n" * 6000 + "}\n")
        self.assertEqual(len(edits := self.ask("formatting")), 1)
        self.assertEqual(self.edited(edits), tool("ptxfmt", text=text))

    def test_formatting_a_range_leaves_the_rest(self):
        for text in [KERNEL, KERNEL.replace("\n", "\r\n")]:
            self.open(text)
            edits = self.ask("rangeFormatting",
                             range=self.range(text.index("mov.u32"), text.index("again:")))
            self.assertEqual(self.edited(edits),
                             text.replace("mov.u32 ", "    mov.u32             "))

    def test_tokens_are_coloured_by_meaning(self):
        self.open(KERNEL + "/* é𝛑\nb */")
        data, line, column, colours = self.ask("semanticTokens/full")["data"], 0, 0, {}
        for down, right, length, kind, _ in zip(*[iter(data)] * 5):
            line, column = line + down, right + (0 if down else column)
            word = self.covered({"start": {"line": line, "character": column},
                                 "end": {"line": line, "character": column + length}})
            colours[word] = self.able["semanticTokensProvider"]["legend"]["tokenTypes"][kind]
        self.assertLessEqual({"scale": "function", "out": "parameter", "%r2": "variable",
                              "again": "label", ".b32": "type",
                              "st.global.u32": "keyword", "0": "number", "/* é𝛑": "comment",
                              "b */": "comment"}.items(),
                             colours.items())
        part = self.ask("semanticTokens/range",
                        range=self.range(KERNEL.index("@"), KERNEL.index("bra")))["data"]
        self.assertEqual(part[:3] + part[5:], [17, 1, 4])

    def test_a_loc_links_to_its_source_line(self):
        text = SCOPE.replace("@@", "^.loc 1 12 3") + '.file 1 "a b.cu"\n'
        source = (self.folder / "a b.cu").as_uri()
        found = self.ask("definition", text)
        self.assertEqual((found["uri"], found["range"]["start"]),
                         (source, {"line": 11, "character": 2}))
        links = [(self.covered(link["range"]), link["target"]) for link in self.ask("documentLink")]
        self.assertEqual(links, [(".loc 1 12 3", source + "#L12"), ('"a b.cu"', source)])
