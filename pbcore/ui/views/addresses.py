"""Which page a copied link opens, and with which settings."""

import re
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pbcore.tables.numbers import quote
from pbcore.ui.views.pages import PAGES

#: Streamlit reads these itself, in a frame on another page. They are no settings.
_EMBED = ("embed", "embed_options")
#: Such as "localhost:8501" or "example.org", with no scheme before it.
_BARE_HOST = re.compile(r"[\w-]+((\.[\w-]+)+|(\.[\w-]+)*:\d+)([/?#]|$)")


def read_link(link: str) -> tuple[str, dict[str, Any]]:
    """The page's name and all its settings. The link may have a host and a path prefix, or not."""
    link = link.strip()
    try:
        address = urlsplit(f"//{link}" if _BARE_HOST.match(link) else link)
    except ValueError:
        raise ValueError(
            f"link must be a web address, got {quote(link)}. Use Copy link, under Share."
        ) from None
    pairs = parse_qsl(address.query, keep_blank_values=True)
    query = {name: text for name, text in pairs if name.lower() not in _EMBED}
    name = address.path.rstrip("/").rpartition("/")[2]
    if not name or (address.path.endswith("/") and _is_prefix(name, query)):
        name = "compare"
    if name not in PAGES:
        raise ValueError(
            f"link must name a page of the app, got {quote(name)}. Use Copy link, under Share."
        )
    return name, PAGES[name].read_strictly(query)


def _is_prefix(folder: str, query: dict[str, str]) -> bool:
    """Compare stands at the root, and a root such as /learn/ may be named like a page."""
    if folder not in PAGES:
        return True
    own, compare = (PAGES[name].read(query).problems for name in (folder, "compare"))
    return bool(own) and not compare
