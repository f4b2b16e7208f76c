"""One tab in Chromium or in Firefox, worked through the same few calls.

Playwright cannot drive a distribution's Firefox, so that one is spoken to in WebDriver BiDi.
Set SCREENSHOTS to a folder to keep a picture of each page at each size.
"""

import json
import os
import shutil
import time
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

import pytest

SIZES = {"desktop": (1366, 768), "window": (850, 600), "phone": (360, 740), "sideways": (740, 360)}
PATIENCE = 120  # seconds
_KEYS = {"Tab": 4, "Shift": 8, "Escape": 12, "End": 16, "Home": 17}
_KEYS |= {"ArrowLeft": 18, "ArrowUp": 19, "ArrowRight": 20, "ArrowDown": 21}


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (answer := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.03)
    return answer


class Tab:
    """`faults` gathers the page's errors, and anything that it asks of the network."""

    def open(self, path, fragment="", size="desktop"):
        self.navigate("about:blank")
        self.resize(size)
        self.navigate(path.as_uri() + fragment)

    def resize(self, size):
        self.set_viewport(*SIZES[size])
        self.run("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def each(self, selector, expression="it.innerText"):
        return self.run(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => {expression})"
        )

    def one(self, selector, expression="it.innerText"):
        return self.each(selector, expression)[0]

    def boxes(self, selector):
        return self.each(selector, "it.getBoundingClientRect()")

    def click(self, selector, across=0.5, down=0.5):
        self.one(selector, "it.scrollIntoView({block: 'nearest'})")
        box = self.boxes(selector)[0]
        self.click_at(box["x"] + across * box["width"], box["y"] + down * box["height"])

    def overflows(self):
        return self.one("html", "it.scrollWidth > it.clientWidth")

    def keep_picture(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            Path(folder, f"{name}-{type(self).__name__.lower()}.png").write_bytes(self.picture())


class Chromium(Tab):
    def __init__(self, page):
        self._page, self.faults = page, []
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda it: it.type != "error" or self.faults.append(it.text))
        page.on("request", lambda it: it.is_navigation_request() or self.faults.append(it.url))

    def navigate(self, address):
        self._page.goto(address)

    def run(self, expression):
        return json.loads(self._page.evaluate(_as_json(expression)))

    def set_viewport(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def press(self, *keys):
        self._page.keyboard.press("+".join(keys))

    def click_at(self, x, y):
        self._page.mouse.click(x, y)

    def picture(self):
        return self._page.screenshot(full_page=True)


class Firefox(Tab):
    def __init__(self, socket):
        self._socket, self.faults = socket, []
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._tab = {"context": self._ask("browsingContext.create", type="tab")["context"]}

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE)))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def _act(self, source, steps):
        actions = [{"type": source, "id": source, "actions": steps}]
        self._ask("input.performActions", actions=actions, **self._tab)

    def navigate(self, address):
        self._ask("browsingContext.navigate", url=address, wait="complete", **self._tab)

    def run(self, expression):
        script = {"expression": _as_json(expression), "awaitPromise": True}
        reply = self._ask("script.evaluate", target=self._tab, **script)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def set_viewport(self, width, height):
        viewport = {"width": width, "height": height}
        self._ask("browsingContext.setViewport", viewport=viewport, **self._tab)

    def press(self, *keys):
        codes = [chr(0xE000 + _KEYS[key]) if key in _KEYS else key for key in keys]
        self._act("key", [{"type": way, "value": c} for way in ("keyDown", "keyUp") for c in codes])

    def click_at(self, x, y):
        presses = [{"type": way, "button": 0} for way in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *presses])

    def picture(self):
        shot = self._ask("browsingContext.captureScreenshot", origin="document", **self._tab)
        return b64decode(shot["data"])


def _as_json(expression):
    return f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))"


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(
        f"{names[0]} is not on PATH"
    )


@contextmanager
def chromium(folder):
    program = _program("chromium", "chromium-browser")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield Chromium(playwright.chromium.launch(executable_path=program).new_page())


@contextmanager
def firefox(folder):
    program = _program("firefox", "firefox-esr")
    client = pytest.importorskip("websockets.sync.client")
    command = [program, "--headless", "--profile", folder, "--remote-debugging-port", "0"]
    # The variable keeps Firefox from calling its makers' servers.
    offline = os.environ | {"HOME": str(folder), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    with Popen(command, stdout=DEVNULL, stderr=PIPE, text=True, env=offline) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with client.connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
