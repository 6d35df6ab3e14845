"""What Firefox and WebKit, which Playwright cannot drive, have in common."""

import time

PATIENCE = 120


def wait_until(look, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.05)
    return found


class Driver:
    """A subclass gives `evaluate` and `mouse`."""

    def wait_for(self, expression):
        return wait_until(lambda: self.evaluate(expression), expression)

    def point_at(self, selector, share=0.5):
        """Move the mouse to `share` of an element's width."""
        box = self.wait_for(f"document.querySelector({selector!r})?.getBoundingClientRect()")
        x, y = box["x"] + share * box["width"], box["y"] + box["height"] / 2
        self.mouse({"type": "pointerMove", "x": round(x), "y": round(y)})

    def press(self):
        self.mouse({"type": "pointerDown", "button": 0})

    def release(self):
        self.mouse({"type": "pointerUp", "button": 0})

    def click(self, selector):
        self.point_at(selector)
        self.press()
        self.release()
