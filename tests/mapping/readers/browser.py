"""Drives headless Chromium on a local file, through the DevTools protocol on a pair of pipes."""

import json
import subprocess
from pathlib import Path
from typing import IO, Any, cast

FLAGS = [
    "--remote-debugging-pipe",
    "--no-sandbox",  # It cannot start as root otherwise.
    "--disable-gpu",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1400,860",
]


class Browser:
    def __init__(self, profile: Path) -> None:
        # Chromium reads commands from descriptor 3 and answers on 4.
        command = 'exec chromium-headless-shell "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        self.process = subprocess.Popen(
            ["sh", "-c", command, "sh", *FLAGS, f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.unread = b""
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.communicate()

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            more = cast(Any, self.process.stdout).read1()
            if not more:
                raise RuntimeError("the browser has quit")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method: str, **parameters: object) -> Any:
        pipe = cast(IO[bytes], self.process.stdin)
        pipe.write(json.dumps({"id": 1, "method": method, "params": parameters, **self.session}).encode() + b"\0")
        pipe.flush()
        while "id" not in (answer := self.receive()):
            pass
        if "error" in answer:
            raise RuntimeError(answer["error"])
        return answer["result"]

    def heard(self, *methods: str) -> list[Any]:
        return [event["params"] for event in self.events if event.get("method") in methods]

    def open(self, url: str) -> None:
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not self.heard("Page.loadEventFired"):
            self.receive()

    def value(self, expression: str) -> Any:
        """Evaluated once the page has drawn what came before."""
        settled = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        answer = self.call(
            "Runtime.evaluate", expression=f"{settled}.then(() => {expression})", awaitPromise=True, returnByValue=True
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["exceptionDetails"])
        return answer["result"].get("value")

    def box(self, node: str) -> Any:
        """Where the element that an expression gives is on the screen."""
        return self.value(f"{node}.getBoundingClientRect().toJSON()")

    def mouse(self, kind: str, x: float, y: float, **more: object) -> None:
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **more)

    def drag(self, x: float, y: float, right: float, down: float) -> None:
        self.mouse("mousePressed", x, y, button="left", clickCount=1)
        self.mouse("mouseMoved", x + right, y + down, button="left")
        self.mouse("mouseReleased", x + right, y + down, button="left", clickCount=1)

    def click(self, node: str) -> None:
        box = self.box(node)
        self.drag(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, 0, 0)

    def press(self, key: str) -> None:
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key)
