"""The command that serves the ledger to agents over MCP."""

import gc

import click

from ros_ordo.cli.options import example, ledger_options, open_ledger, persist_options
from ros_ordo.errors import UsageError


def _serve(read_only: bool, persist: str | None, ephemeral: bool) -> None:
    try:
        from mcp.server import MCPServer  # noqa: F401
    except ImportError:
        raise UsageError(
            'the server needs version 2 of the MCP SDK. In a clone, run: pip install ".[mcp]"'
        ) from None
    from ros_ordo.mcp.server import LedgerServer

    gc.enable()  # Unlike the other commands, this one lives long.
    LedgerServer(open_ledger(), read_only, persist, ephemeral).run()


COMMANDS = {
    "mcp": click.Command(
        "mcp",
        callback=_serve,
        help="Serve the ledger to an agent over MCP, on standard input and output.",
        epilog=example("ros mcp --read-only"),
        params=[
            click.Option(["--read-only"], is_flag=True, help="Offer no tool that writes."),
            *persist_options(),
            *ledger_options(),
        ],
    ),
}
