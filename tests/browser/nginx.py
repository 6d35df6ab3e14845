"""Real nginx on loopback, running a site as the manual gives it."""

import os
import shutil

from tests.serving import Server


def nginx(folder, site, missing):
    """A server for the configuration `site`, moved from port 8080 to a free one on loopback."""
    program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
    if not program:
        missing("No nginx: install it with `apt install nginx-light`.")
    proxy = Server([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    site = site.replace("listen 8080", f"listen 127.0.0.1:{proxy.port}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {folders}\n{site} }}"
    )
    return proxy
