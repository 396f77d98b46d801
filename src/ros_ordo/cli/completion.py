"""Shell completion."""

import click
from click.shell_completion import get_completion_class

from ros_ordo.cli.options import example
from ros_ordo.cli.streams import show


def _print_script(shell: str) -> None:
    completion = get_completion_class(shell)
    assert completion
    ros = click.get_current_context().find_root().command
    show(completion(ros, {}, "ros", "_ROS_COMPLETE").source().encode())


COMMANDS = {
    "completion": click.Command(
        "completion",
        callback=_print_script,
        help="Print the script that completes ros in a shell.",
        epilog=example('eval "$(ros completion bash)"'),
        params=[click.Argument(["shell"], type=click.Choice(["bash", "zsh", "fish"]))],
    )
}
