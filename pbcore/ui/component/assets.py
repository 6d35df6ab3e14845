"""The browser's files: our scripts and styles, and the plotly.js inside the Plotly package."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

import plotly
import streamlit as st
from plotly.offline import get_plotlyjs

STATIC = Path(__file__).with_name("static")
FILES = {path.name: path.read_bytes() for path in sorted(STATIC.iterdir()) if path.suffix != ".ts"}
#: Part of each file's address, so that browsers may keep the files for good.
VERSION = hashlib.sha256(b"".join(FILES.values()) + plotly.__version__.encode()).hexdigest()[:12]
PLOTLY = "plotly.min.js"


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(
        get_plotlyjs().encode() if name == PLOTLY else FILES[name], compresslevel=6
    )


def root_path() -> str:
    """The path that the app is served under, with a slash at each end."""
    base = str(st.get_option("server.baseUrlPath")).strip("/")
    return f"/{base}/" if base else "/"
