"""The bytes that a first visit downloads. Run: python -m benchmarks.first_visit"""

from playwright.sync_api import sync_playwright

from benchmarks.clients import plain_server
from tests.serving import Server, launch_browser


def downloaded(browser, server):
    """The bytes sent, and the bytes that they unpack to, until the page is drawn and quiet.

    Headers count, and so do the messages of Streamlit's socket.
    """
    with server, browser.new_context() as context:
        page, requests, messages = context.new_page(), [], []
        page.on("requestfinished", lambda request: requests.append(request))
        page.on("websocket", lambda s: s.on("framereceived", lambda data: messages.append(data)))
        page.goto(server.url)
        page.wait_for_function("document.querySelector('.js-line')", timeout=60_000)
        page.wait_for_timeout(2000)
        sent = unpacked = sum(map(len, messages))
        for request in [each for each in requests if each.url.startswith("http")]:
            sizes = request.sizes()
            sent += sizes["responseHeadersSize"] + sizes["responseBodySize"]
            unpacked += sizes["responseHeadersSize"] + len(request.response().body())
        return sent, unpacked


def main():
    with sync_playwright() as playwright:
        browser = launch_browser(playwright)
        sent, unpacked = downloaded(browser, Server())
        plain, _ = downloaded(browser, plain_server())
    print(
        f"Bytes for a first visit: {sent:,}, which is {sent / unpacked:.2f} of the same files "
        f"uncompressed ({unpacked:,}) and {sent / plain:.2f} of the plain page ({plain:,})"
    )


if __name__ == "__main__":
    main()
