"""The `pbcore` command. Only the app loads Streamlit, and only a run loads torch."""

import io
import os
import sys
from collections.abc import Sequence

import click

from pbcore.cli.bounds import bounds
from pbcore.cli.check import check
from pbcore.cli.export import export
from pbcore.cli.plan import plan
from pbcore.cli.refute import refute
from pbcore.version import __version__

#: What a shell reports for a program ended by Ctrl-C.
_INTERRUPTED = 130


@click.group(
    commands=[bounds, plan, check, refute, export],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
    epilog="\b\nExample:\n  pbcore --port 8600",
)
@click.version_option(__version__, message="pbcore %(version)s")
@click.option("--port", type=click.IntRange(1, 65535), default=8501, help="Port of the app.")
@click.option("--host", default="localhost", help="Address to listen on.")
@click.option("--base-path", default="", metavar="PATH", help="A sub-path, like pacbayes.")
@click.option(
    "--public",
    is_flag=False,
    flag_value="1000",
    metavar="[MB]",
    help="For a public host: no uploads, and memory within this budget (default 1000).",
)
def _pbcore(port: int, host: str, base_path: str, public: str | None) -> None:
    """A PAC-Bayes explorer. With no command, it opens the app."""
    if click.get_current_context().invoked_subcommand:
        return
    if public is not None:
        os.environ["PBCORE_PUBLIC"] = public
    from pbcore.ui.server.launch import serve

    serve(host=host, port=port, base_path=base_path)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. The status is 0 if all is well, 1 for a finding, 2 for unusable input."""
    for stream in (sys.stdout, sys.stderr):
        # A Windows pipe or an ASCII locale could not otherwise carry δ, or a name from a file.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # On Windows, click would otherwise take the * of a formula for a pattern of file names.
        return _pbcore.main(argv, "pbcore", standalone_mode=False, windows_expand_args=False) or 0
    except click.ClickException as error:
        error.show()
    except ValueError as error:
        click.echo(f"pbcore: {error}", err=True)
    except click.Abort:
        return _INTERRUPTED
    return 2
