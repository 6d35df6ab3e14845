"""The line under an uploader: a failed upload, a lost file, or a frame that blocks uploads."""

import streamlit as st

from pbcore.ui.component.assets import STATIC
from pbcore.ui.content import to_json

#: The key of the container that holds an uploader and its notice. The script looks for it.
PICKER = "file-picker"

_mount = st.components.v2.component(
    "upload_notice",
    js=(STATIC / "page/upload-notice.js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


# Streamlit reruns a page after a lost connection only if it has a timed fragment. Without that
# rerun, the preview of a table would stay although a restarted server no longer has it.
@st.fragment(run_every=3600)
def upload_notice(*, slot: str, storage: str, held: bool) -> None:
    """`storage` names the visitor's storage, and `held` says whether it has a file in `slot`."""
    guarded = st.get_option("server.enableXsrfProtection")
    state = {"slot": slot, "storage": storage, "held": held, "guarded": guarded}
    _mount(key=f"{slot} notice", data=to_json(state))
