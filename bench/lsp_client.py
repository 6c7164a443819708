"""A minimal Language Server Protocol client, for the editor benchmark and the editor tests."""

import json
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

Json = dict[str, Any]

CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    }
}


class Client:
    def __init__(self, to_server: IO[bytes], from_server: IO[bytes]) -> None:
        self._to_server = to_server
        self._from_server = from_server
        self._requests = 0
        self._versions: dict[Path, int] = {}

    def notify(self, method: str, params: Json) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: Json) -> Any:
        self._requests += 1
        self._send({"id": self._requests, "method": method, "params": params})
        reply = self._wait(lambda m: m.get("id") == self._requests and "method" not in m)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']['message']}")
        return reply["result"]

    def edit(self, path: Path, text: str) -> list[Json]:
        """Opens or replaces the buffer of `path`, unsaved, and waits for its diagnostics."""
        version = self._versions[path] = self._versions.get(path, 0) + 1
        document = {"uri": path.as_uri(), "version": version}
        if version == 1:
            item = {**document, "languageId": "cuda-cpp", "text": text}
            self.notify("textDocument/didOpen", {"textDocument": item})
        else:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            # wantDiagnostics is clangd's way to skip the pause in which it awaits more typing.
            self.notify("textDocument/didChange", {**change, "wantDiagnostics": True})
        published = self._wait(
            lambda m: (
                m.get("method") == "textDocument/publishDiagnostics"
                and document.items() <= m["params"].items()
            )
        )
        return list(published["params"]["diagnostics"])

    def _send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._to_server.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._to_server.flush()

    def _wait(self, wanted: Callable[[Json], bool]) -> Json:
        while header := self._from_server.readline():
            self._from_server.readline()
            message: Json = json.loads(self._from_server.read(int(header.split(b":")[1])))
            if wanted(message):
                return message
        raise EOFError("the language server exited")


@contextmanager
def serve(command: Sequence[str], root: Path) -> Iterator[tuple[Client, int]]:
    """Runs a clangd on the project in `root`. Yields its client and its process id."""
    arguments = [*command, "--log=error", "--background-index=false"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        client = Client(server.stdin, server.stdout)
        client.request("initialize", {"rootUri": root.as_uri(), "capabilities": CAPABILITIES})
        client.notify("initialized", {})
        yield client, server.pid
        client.request("shutdown", {})
        client.notify("exit", {})
        server.wait()
    if server.returncode:
        raise RuntimeError(f"the language server exited with status {server.returncode}")
