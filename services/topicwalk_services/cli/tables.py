"""Tables of figures, for a terminal."""

from rich.table import Table


def plain_table(first: str, *headings: str) -> Table:
    """A column of names, and then columns of numbers."""
    table = Table(box=None, header_style="bold", pad_edge=False)
    table.add_column(first, overflow="fold")
    for heading in headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table
