"""The commands that run an effect at most once, and that settle one."""

import re
from typing import Any

import click

from ros_ordo.capture.errors import AlreadySucceeded
from ros_ordo.cli.options import (
    example,
    json_option,
    ledger_options,
    open_ledger,
    persist_options,
    single_option,
)
from ros_ordo.cli.streams import report, show_result
from ros_ordo.errors import UsageError
from ros_ordo.quoting import quoted

# Past this, the system's timers overflow.
_LONGEST_TIMEOUT = 1_000_000


def _effect(
    command: tuple[str, ...],
    effect_id: str,
    resolution_id: str | None,
    failed_on: tuple[str, ...],
    timeout: float | None,
    persist: str | None,
    ephemeral: bool,
) -> int:
    from ros_ordo.capture import commands
    from ros_ordo.capture.gate import Gate

    if timeout is not None and not 0 < timeout <= _LONGEST_TIMEOUT:
        raise UsageError(
            f"--timeout must be above 0 and at most {_LONGEST_TIMEOUT} seconds, not {timeout:g}."
        )
    codes = [_exit_code(code.strip()) for listed in failed_on for code in listed.split(",")]
    gate = Gate(open_ledger(), effect_id, resolution_id, persist, ephemeral)
    try:
        return commands.run(gate, command, codes, timeout, report)
    except AlreadySucceeded as success:
        report(f"Skipped: {success}")
        return 0


def _exit_code(text: str) -> int:
    if not re.fullmatch("[0-9]{1,3}", text) or not 0 < int(text) < 256:
        raise UsageError(f"--failed-on takes exit codes from 1 to 255, not {quoted(text)}.")
    return int(text)


def _reconcile(as_json: bool, **finding: Any) -> None:
    from ros_ordo.capture.reconciling import reconcile

    attempt = reconcile(**finding, ledger=open_ledger())
    state = f"effect {quoted(attempt['effectId'])}, attempted {attempt['attemptedAt']}: {attempt['state']}"
    show_result(as_json, attempt, [state])
    if attempt["state"] == "disputed":
        report(
            "WARNING an earlier reconciliation found the opposite, so the effect will not run. "
            "Retract the wrong one with `ros ordo retract effect ID`."
        )


def _effect_id_option() -> click.Option:
    return single_option(
        "--effect-id", metavar="ID", required=True, filled=True, help="The same for every try at one change."
    )


COMMANDS = {
    "effect": click.Command(
        "effect",
        callback=_effect,
        help="Run a deploy, a publish or a payment at most once.\n\n"
        "The command runs only if every earlier attempt failed. After a success it is skipped. "
        "Otherwise this exits 1, until the attempt is reconciled.",
        epilog=example("ros capture effect --effect-id deploy-1.8.0 --timeout 600 -- echo deploying"),
        context_settings={"allow_interspersed_args": False},
        params=[
            _effect_id_option(),
            single_option("--resolution-id", metavar="ID", filled=True, help="The decision that led to it."),
            click.Option(
                ["--failed-on"],
                metavar="CODES",
                multiple=True,
                help="Exit codes, such as 2,64, which mean that nothing happened. Any other leaves unknown.",
            ),
            single_option("--timeout", metavar="SECONDS", type=float, help="Then end it, and leave unknown."),
            *persist_options(),
            *ledger_options(),
            click.Argument(["command"], nargs=-1, required=True, type=click.UNPROCESSED),
        ],
    ),
    "reconcile": click.Command(
        "reconcile",
        callback=_reconcile,
        help="Record what a person or a probe found out about an attempt.",
        epilog=example(
            'ros capture reconcile --effect-id deploy-1.8.0 --outcome succeeded --result "it is live"'
        ),
        params=[
            _effect_id_option(),
            single_option(
                "--outcome", type=click.Choice(["succeeded", "failed"]), required=True, help="What happened."
            ),
            single_option("--result", metavar="TEXT", required=True, filled=True, help="How that is known."),
            single_option(
                "--attempted-at", metavar="TIME", help="Which attempt, where several could be meant."
            ),
            persist_options()[0],
            json_option(),
            *ledger_options(),
        ],
    ),
}
