"""`JdbcChatMemoryRepository`, on SQLAlchemy Core, and the home-made variants that tutorials suggest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Literal

import sqlalchemy as sa

from lifecycle.core.errors import JavaError
from lifecycle.core.events import Conversations, StoreOp
from lifecycle.core.hook import Scope
from lifecycle.core.messages import Message, Messages, Role

Variant = Literal["stock", "append-only", "newest-first", "unbound-limit"]

TABLE = sa.Table(
    "spring_ai_chat_memory",
    sa.MetaData(),
    sa.Column("conversation_id", sa.String(36), nullable=False),
    sa.Column("content", sa.Text, nullable=False),
    sa.Column("type", sa.String(10), nullable=False),
    sa.Column("timestamp", sa.DateTime, nullable=False),
    sa.Index("by_conversation", "conversation_id", "timestamp"),
)

_OURS = TABLE.c.conversation_id == sa.bindparam("id")
_ROWS = sa.select(TABLE.c.content, TABLE.c.type).where(_OURS)
_OLDEST_FIRST = _ROWS.order_by(TABLE.c.timestamp)
_NEWEST_FIRST = _ROWS.order_by(TABLE.c.timestamp.desc()).limit(50)
_EVERYTHING = sa.select(TABLE.c.conversation_id, TABLE.c.content, TABLE.c.type).order_by(TABLE.c.timestamp)
_DELETE = TABLE.delete().where(_OURS)
_INSERT = TABLE.insert()
_ROLES: dict[str, Role] = {"SYSTEM": "system", "USER": "user", "ASSISTANT": "assistant", "TOOL": "tool"}
_EPOCH = datetime(2026, 1, 1)


class SqlRepository:
    """Stores text and type only: reasoning, tool calls and tool results are lost."""

    def __init__(
        self, engine: sa.Engine, variant: Variant = "stock", reachable: Callable[[], bool] = lambda: True
    ) -> None:
        self._engine = engine
        self._variant = variant
        self._appended = 0
        self._reachable = reachable

    def find(self, conversation: str) -> Messages:
        with self._transaction("CannotGetJdbcConnectionException") as connection:
            if self._variant == "unbound-limit":
                raise _unbound_parameter(self._engine.dialect.name)
            query = _NEWEST_FIRST if self._variant == "newest-first" else _OLDEST_FIRST
            return tuple(
                Message(_ROLES[kind], text) for text, kind in connection.execute(query, {"id": conversation})
            )

    def save(self, conversation: str, messages: Messages, scope: Scope) -> None:
        with self._transaction("CannotCreateTransactionException") as connection:
            # The timestamp is only a sequence number: each save stamps all the rows anew.
            first = 0
            if self._variant == "append-only":
                first, self._appended = self._appended, self._appended + len(messages)
            else:
                connection.execute(_DELETE, {"id": conversation})
            scope.report(StoreOp(name="store.insert", conversation=conversation))
            rows = [
                {
                    "conversation_id": conversation,
                    "content": message.text,
                    "type": message.role.upper(),
                    "timestamp": _EPOCH + timedelta(seconds=at),
                }
                for at, message in enumerate(messages, first)
            ]
            if rows:
                # SQLite stands for H2 here, and ignores the declared length. H2 counts UTF-16 units.
                if self._engine.dialect.name == "sqlite" and len(conversation.encode("utf-16-le")) > 2 * 36:
                    raise JavaError("DataIntegrityViolationException", "value too long for conversation_id")
                connection.execute(_INSERT, rows)

    def dump(self) -> Conversations:
        found: dict[str, list[Message]] = {}
        with self._engine.connect() as connection:
            for conversation, text, kind in connection.execute(_EVERYTHING):
                found.setdefault(conversation, []).append(Message(_ROLES[kind], text))
        return {conversation: tuple(messages) for conversation, messages in found.items()}

    @contextmanager
    def _transaction(self, when_unreachable: str) -> Iterator[sa.Connection]:
        if not self._reachable():
            raise JavaError(when_unreachable, "the database is down")
        try:
            with self._engine.begin() as connection:
                yield connection
        except (sa.exc.IntegrityError, sa.exc.DataError) as error:
            raise JavaError("DataIntegrityViolationException", str(error.orig)) from None
        except sa.exc.OperationalError as error:
            raise JavaError("UncategorizedSQLException", str(error.orig)) from None


def _unbound_parameter(dialect: str) -> JavaError:
    # The repository binds only the id. The JDBC driver refuses the query before the server sees it.
    kind = "TransientDataAccessResourceException" if dialect == "mysql" else "DataIntegrityViolationException"
    return JavaError(kind, "parameter 2 of the query is not set")
