"""Starting the app from the `pbcore` command."""

from streamlit.web import cli

from pbcore.ui.component.assets import SITE


def serve(*, host: str, port: int, base_path: str) -> None:
    """Run the app in this process until it is interrupted."""
    flags = [f"--server.address={host}", f"--server.port={port}"]
    flags.append(f"--server.baseUrlPath={base_path.strip('/')}")
    cli.main(["run", str(SITE / "app.py"), *flags], prog_name="pbcore")
