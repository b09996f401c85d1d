"""A scripted editor for the tests of ptx-lsp. In the texts of its questions, `^` is the cursor."""
import json
import re
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"
KERNEL = HEADER + """.func (.reg .b32 twice) double(.reg .b32 once)
{
add.s32 twice, once, once;
ret;
}
.visible .entry scale(.param .u64 out)
{
.reg .b32 %r<4>; .reg .b64 base; .reg .pred done;
ld.param.u64 base, [out];
mov.u32 %r1, %tid.x;
again: call (%r2), double, (%r1);
st.global.u32 [base], %r2;
{ .reg .b64 base; mov.u64 base, 0; }
setp.eq.u32 done, %r2, 0;
@done bra again;
ret;
}
"""
MODERN = {"textDocument": {
    "codeAction": {"codeActionLiteralSupport": {}},
    "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
    "hover": {"contentFormat": ["markdown"]},
    "publishDiagnostics": {"relatedInformation": True},
    "rename": {"prepareSupport": True}}}
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
FINDINGS = "textDocument/publishDiagnostics"


def frame(message):
    body = message if isinstance(message,
                                 bytes) else json.dumps({"jsonrpc": "2.0"} | message).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def tool(*command, text):
    return subprocess.run(command, input=text.encode(), capture_output=True,
                          check=False).stdout.decode()


class EditorTest(unittest.TestCase):
    """Each test has a server of its own, and a folder whose name needs escapes in a URI."""

    def setUp(self):
        signal.alarm(60)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" é#%"))).resolve()
        self.uri = (self.folder / "k.ptx").as_uri()
        self.server = self.enterContext(subprocess.Popen(["ptx-lsp"], stdin=subprocess.PIPE,
                                                         stdout=subprocess.PIPE))
        self.encoding, self.text, self.count = None, "", 0

    def send(self, data):
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def receive(self):
        length = int(self.server.stdout.readline().removeprefix(b"Content-Length: "))
        self.assertEqual(self.server.stdout.readline(), b"\r\n")
        return json.loads(self.server.stdout.read(length))

    def wait(self, key, value):
        while (message := self.receive()).get(key, "") != value:
            pass
        return message

    def tell(self, method, **params):
        self.send(frame({"method": method, "params": params}))

    def request(self, method, **params):
        self.count += 1
        self.send(frame({"id": self.count, "method": method, "params": params}))
        return self.wait("id", self.count)

    def start(self, capabilities=MODERN):
        self.able = self.request("initialize", capabilities=capabilities)["result"]["capabilities"]
        self.encoding = self.able["positionEncoding"]
        self.tell("initialized")

    def findings(self):
        return self.wait("method", FINDINGS)["params"]["diagnostics"]

    def open(self, text):
        if not self.encoding:
            self.start()
        self.text = text
        self.tell("textDocument/didOpen",
                  textDocument={"uri": self.uri, "version": 0, "text": text})
        return self.findings()

    def change(self, start, end, text):
        """The notification, not yet sent."""
        change = {"range": self.range(start, end), "text": text}
        self.text = self.text[:start] + text + self.text[end:]
        self.count += 1
        return frame({"method": "textDocument/didChange", "params": {
            "textDocument": {"uri": self.uri, "version": self.count}, "contentChanges": [change]}})

    def reply(self, method, marked=None, **params):
        if marked is not None:
            self.open(marked.replace("^", ""))
            params["position"] = self.position(marked.index("^"))
        return self.request("textDocument/" + method, textDocument={"uri": self.uri}, **params)

    def ask(self, method, marked=None, **params):
        reply = self.reply(method, marked, **params)
        self.assertNotIn("error", reply)
        return reply["result"]

    def position(self, offset):
        codec, size = CODECS[self.encoding]
        lines = re.split(r"\r\n|\r|\n", self.text[:offset])
        return {"line": len(lines) - 1, "character": len(lines[-1].encode(codec)) // size}

    def range(self, start, end):
        return {"start": self.position(start), "end": self.position(end)}

    def offset(self, position):
        codec, size = CODECS[self.encoding]
        start = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", self.text))][position["line"]]
        before = self.text[start:].encode(codec)[:size * position["character"]]
        return start + len(before.decode(codec))

    def covered(self, found):
        return self.text[self.offset(found["start"]):self.offset(found["end"])]

    def edited(self, edits):
        edits = edits["changes"][self.uri] if isinstance(edits, dict) else edits
        pieces, copied = [], 0
        for edit in edits:
            start = self.offset(edit["range"]["start"])
            self.assertGreaterEqual(start, copied, "edits overlap")
            pieces += [self.text[copied:start], edit["newText"]]
            copied = self.offset(edit["range"]["end"])
        return "".join(pieces) + self.text[copied:]
