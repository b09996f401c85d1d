"""Framing, the life cycle, positions and changes."""
import random

from editor import FINDINGS, KERNEL, EditorTest, frame, tool


class ProtocolTest(EditorTest):
    def test_the_life_cycle_has_its_errors(self):
        self.tell("textDocument/didOpen", textDocument={"uri": self.uri, "version": 0, "text": "x"})
        self.assertEqual(self.request("shutdown")["error"]["code"], -32002)
        self.start()
        self.assertEqual(self.reply("documentSymbol")["error"]["code"], -32602)
        self.assertEqual(self.request("initialize")["error"]["code"], -32600)
        self.assertEqual(self.request("$/other")["error"]["code"], -32601)
        self.assertIsNone(self.request("shutdown")["result"])
        self.assertEqual(self.reply("hover")["error"]["code"], -32600)
        self.tell("exit")
        self.assertEqual(self.server.wait(), 0)

    def test_an_exit_without_a_shutdown_fails(self):
        self.tell("exit")
        self.assertEqual(self.server.wait(), 1)

    def test_it_ends_with_its_input(self):
        self.send(b"Content-Length: 9\r\n\r\n{")
        self.server.stdin.close()
        self.assertEqual(self.server.wait(), 1)

    def test_a_bad_message_gets_its_error_and_harms_no_other(self):
        self.open(KERNEL)
        for data, code in [
                (frame(b'{"id": '), -32700), (frame(b""), -32700), (frame(b"[" * 100000), -32700),
                (frame(b"[]"), -32600), (frame(b'{"id": 1, "method": "a"}'), -32600),
                (frame({"id": [], "method": "a"}), -32600), (frame({"id": 1, "method": 2}), -32600),
                (b"Content-Length: -1\r\n\r\n{}", -32700),
                (b"Other: 1\r\n\r\n" + b"x" * 9999, -32700),
                (b"Content-Length: 99999999999999999999999\r\n\r\n{}", -32700),
                (b"Content-Length: 1\r\n\r\n{}", -32700),
                (b"Content-Type: a; charset=latin1\r\n" + frame({"id": 1, "method": "shutdown"}),
                 -32600),
                (frame({"id": "a", "method": "textDocument/hover", "params": 3}), -32602)]:
            self.send(data)
            self.assertEqual(self.receive()["error"]["code"], code, data[:60])
            self.assertTrue(self.ask("documentSymbol"))
        self.assertEqual(self.reply("hover",
                                    position={"line": -1, "character": 0})["error"]["code"], -32602)
        self.assertIsNone(self.ask("hover", position={"line": 2**40, "character": 2**40}))

    def test_a_message_may_come_in_pieces(self):
        message = frame({"id": "é", "method": "initialize"}).lower()
        for byte in b"content-type: a; charset=utf8\r\n" + message:
            self.send(bytes([byte]))
        self.assertIn("result", self.wait("id", "é"))

    def test_a_waiting_request_can_be_cancelled(self):
        self.open(KERNEL)
        asked = {"method": "textDocument/documentSymbol",
                 "params": {"textDocument": {"uri": self.uri}}}
        self.send(frame(asked | {"id": "7"}) + frame(asked | {"id": 7}) +
                  frame({"method": "$/cancelRequest", "params": {"id": 7}}))
        replies = {reply["id"]: reply for reply in (self.receive(), self.receive())}
        self.assertEqual(replies[7]["error"]["code"], -32800)
        self.assertTrue(replies["7"]["result"])

    def test_a_burst_is_analysed_once(self):
        self.open(KERNEL)
        self.send(b"".join(self.change(0, 0, " ") for _ in range(12)))
        self.assertEqual(self.receive()["params"]["version"], self.count)
        self.send(frame({"id": 0, "method": "shutdown"}))
        self.assertEqual(self.receive()["id"], 0)

    def follow_changes(self, encoding):
        self.start({"general": {"positionEncodings": ["other", encoding]}})
        self.assertEqual(self.encoding, encoding)
        self.open("/* */ bad")
        draw = random.Random(1)
        for _ in range(150):
            inside = [at for at in range(2, len(self.text) - 6)
                      if self.text[at - 1:at + 1] != "\r\n"]
            start, end = sorted(draw.choices(inside or [2], k=2))
            self.send(self.change(start, end,
                                  "".join(draw.choices("\r\né𝛑a", k=draw.randrange(12)))))
            data = self.ask("semanticTokens/full")["data"]
            last = self.position(len(self.text) - 3)
            self.assertEqual((sum(data[0::5]), data[-4]), (last["line"], last["character"]),
                             repr(self.text))

    def test_changes_in_utf_8(self):
        self.follow_changes("utf-8")

    def test_changes_in_utf_16(self):
        self.follow_changes("utf-16")

    def test_changes_in_utf_32(self):
        self.follow_changes("utf-32")

    def test_stray_bytes_and_half_pairs_keep_their_places(self):
        self.start()
        self.send(frame(b'{"jsonrpc": "2.0", "method": "textDocument/didOpen", '
                        b'"params": {"textDocument": {"uri": "untitled:1", '
                        b'"text": "/* \xe9 \\ud800 \\ud835\\uded1 \\\\ud800 */ ;"}}}'))
        self.assertIn(20, [found["range"]["start"]["character"] for found in self.findings()])

    def test_a_change_without_a_range_replaces_all(self):
        self.assertTrue(self.open("nonsense"))
        self.tell("textDocument/didChange",
                  textDocument={"uri": self.uri.replace("k.ptx", "%6b.ptx"), "version": 1},
                  contentChanges=[{"text": KERNEL}])
        self.assertEqual(self.findings(), [])

    def test_closing_clears_the_findings(self):
        self.assertTrue(self.open("nonsense"))
        self.tell("textDocument/didClose", textDocument={"uri": self.uri})
        self.assertEqual(self.findings(), [])

    def test_a_file_that_is_not_open_is_read(self):
        self.start({})
        (self.folder / "k.ptx").write_text(KERNEL)
        self.assertIn("scale", [entry["name"] for entry in self.ask("documentSymbol")])

    def test_a_script_gets_its_findings(self):
        session = [{"id": 1, "method": "initialize"},
                   {"method": "textDocument/didOpen",
                    "params": {"textDocument": {"uri": "a:b", "text": "x"}}},
                   {"id": 2, "method": "shutdown"}, {"method": "exit"}]
        self.assertIn(FINDINGS,
                      tool("ptx-lsp", "--stdio", text=b"".join(map(frame, session)).decode()))
