"""Whose fault it was: the user's, the framework's, or nobody's. Any other exception is a bug of ours."""

from msgspec import Struct


class InputError(Exception):
    """Bad input or a missing requirement. The message says where, why and what to do."""


class Skipped(Exception):
    """This engine cannot run the lab. The message says why."""


class Unmodelled(Skipped):
    """The twin does not reproduce this behaviour, and will not guess."""

    def __init__(self, what: str) -> None:
        super().__init__(f"the twin does not model {what}; use --engine jvm")


class Aborted(Exception):
    """The lab could not be run to its end: it hung, ran away, or took its engine down."""


class Failure(Struct, frozen=True):
    """One link in a chain of Java exceptions."""

    type: str
    message: str


class JavaError(Exception):
    """An exception that the Java stack throws at this point, under its Java name."""

    def __init__(self, type: str, message: str, cause: "JavaError | None" = None) -> None:
        super().__init__(message)
        self.type = type
        self.chain: tuple[Failure, ...] = (Failure(type, message), *(cause.chain if cause else ()))


def illegal_state(message: str, cause: JavaError | None = None) -> JavaError:
    return JavaError("IllegalStateException", message, cause)


def illegal_argument(message: str) -> JavaError:
    return JavaError("IllegalArgumentException", message)


def null_pointer(what: str) -> JavaError:
    return JavaError("NullPointerException", f"{what} is null")
