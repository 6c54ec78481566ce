"""The `lifecycle` command. Each subcommand is a module here, and only the one that is asked for is loaded."""

import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from lifecycle.core.errors import InputError
from lifecycle.views.output import print_lines, styled

COMMANDS = ("report", "run", "map", "matrix", "new", "schema", "verify", "explore", "serve", "trace")


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit 0: all held. 1: a failure or a difference. 2: bad input or a missing requirement. 3: our bug."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    # Runs are kept until the end, and walking them every 700 allocations costs a quarter of the time.
    gc.set_threshold(20_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            _application(arguments)(arguments, prog_name="lifecycle")
        except SystemExit as exit:
            # Typer turns a closed pipe into exit 1, which would read as a failed lab.
            raise exit.__context__ if isinstance(exit.__context__, BrokenPipeError) else exit from None
        finally:
            sys.stdout.flush()
    except SystemExit as exit:
        return int(exit.code or 0)
    except InputError as error:
        return _refuse(str(error))
    except OSError as error:
        # Python flushes standard output once more at exit, and that must not fail again.
        sys.stdout = open(os.devnull, "w")  # noqa: PTH123, SIM115
        if isinstance(error, BrokenPipeError):
            return 141  # as a shell reports a command whose reader has gone
        return _refuse(f"{error.filename or 'lifecycle'}: {error.strerror or error}.")
    except Exception:
        traceback.print_exc()
        print("This is a bug in lifecycle, not in your input. Please report it.", file=sys.stderr)
        return 3
    return 0


def _application(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_lifecycle)
    for name in [word for word in arguments[:1] if word in COMMANDS] or COMMANDS:
        app.command(name)(import_module(f"lifecycle.cli.{name}").command)
    return app


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"lifecycle {version('lifecycle-lab')}")
        raise typer.Exit


def _lifecycle(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """See what happens to one chat request in Spring AI or LangChain4j, and what each failure leaves."""


def _refuse(message: str) -> int:
    print_lines([styled(line) for line in message.split("\n")], errors=True)
    return 2
