"""Starting the app from the `pbcore` command."""

from pathlib import Path

from streamlit.web import cli


def serve(*, host: str, port: int, base_path: str) -> None:
    """Run the app in this process until it is interrupted."""
    package = Path(__file__).parents[2]
    # A wheel carries the app inside the package, and a checkout has it alongside.
    site = package / "site" if (package / "site").is_dir() else package.parent
    flags = [f"--server.address={host}", f"--server.port={port}"]
    flags.append(f"--server.baseUrlPath={base_path.strip('/')}")
    cli.main(["run", str(site / "app.py"), *flags], prog_name="pbcore")
