import pytest
from playwright.sync_api import expect

from tests.released.pinned import pinned

LINKS = pinned("links")


@pytest.mark.parametrize("path", sorted({link.partition("?")[0] for link in LINKS}))
def test_a_released_link_shows_its_numbers(visit, server, path):
    visitor = visit()
    for link in (link for link in LINKS if link.startswith(f"{path}?")):
        visitor.open(server.url + link)
        if path == "train":
            visitor.press("Play")
        for number in LINKS[link]["shows"]:
            expect(visitor.page.locator(".pb[data-answer]")).to_contain_text(number)
        expect(visitor.problems).to_have_count(0)
