"""`pbcore export`."""

from pathlib import Path

import click

_EXAMPLE = 'pbcore export "/?risk=0.1&kl=5&n=1000" --slider kl --output bounds.html'


@click.command(epilog=f"\b\nExample:\n  {_EXAMPLE}")
@click.argument("link")
@click.option("--output", type=Path, required=True, help="The file to write or replace.")
@click.option("--slider", metavar="NAME", help="Its name in the link (default: the view's first).")
def export(link: str, output: Path, slider: str | None) -> None:
    """Save a link as a web page.

    LINK comes from a page's Copy link button, in quotes. The one HTML file works offline. Compare,
    Plan and a lesson get one working slider. A link to Train gives a recording of its run, with the
    certificate.
    """
    from pbcore.ui.views.export.web_page import save_web_page

    save_web_page(link, output, slider)
    click.echo(f"Saved {output}, {output.stat().st_size / 1e6:.1f} MB.")
