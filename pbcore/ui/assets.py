"""The browser's files: our scripts and styles, and the plotly.js inside the Plotly package."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

import plotly
import streamlit as st

STATIC = Path(__file__).with_name("static")
FILES = {path.name: path for path in sorted(STATIC.iterdir()) if path.suffix in (".js", ".css")}
#: Part of each file's address, so that browsers may keep the files for good.
VERSION = hashlib.sha256(
    b"".join(path.read_bytes() for path in FILES.values()) + plotly.__version__.encode()
).hexdigest()[:12]
FILES["plotly.min.js"] = Path(plotly.__file__).with_name("package_data") / "plotly.min.js"


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(FILES[name].read_bytes(), compresslevel=6)


def root_path() -> str:
    """The path that the app is served under, with a slash at each end."""
    base = str(st.get_option("server.baseUrlPath")).strip("/")
    return f"/{base}/" if base else "/"
