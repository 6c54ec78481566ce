"""A scratch schema on the user's database server. Nothing outside it is ever read or changed."""

import logging
import secrets

import sqlalchemy as sa

from lifecycle.core.errors import InputError
from lifecycle.lab.schema import Database

_KINDS: dict[str, Database] = {
    "mysql": "mysql",
    "mariadb": "mysql",
    "postgresql": "postgresql",
    "postgres": "postgresql",
}
_DRIVERS = {"mysql": "mysql+pymysql", "postgresql": "postgresql+psycopg"}
_CONNECT_SECONDS = 5
_LOCK_SECONDS = 2
_FORM = "Write --database postgresql://USER:PASSWORD@HOST:PORT/DATABASE, or the same with mysql://."

# It warns on standard error when a batch of inserts is refused, which labs bring about on purpose.
logging.getLogger("psycopg").addHandler(logging.NullHandler())


class Scratch:
    def __init__(self, text: str) -> None:
        url = _parse(text)
        self.kind = _KINDS[url.get_backend_name()]
        self._url = url.set(drivername=_DRIVERS[self.kind])
        self.schema = f"lifecycle_{secrets.token_hex(8)}"
        self._place = f"{self.kind} at {url.host or 'localhost'}" + (f":{url.port}" if url.port else "")
        try:
            self._administer(f"CREATE SCHEMA {self.schema}")
        except ModuleNotFoundError:
            raise InputError(
                f"The {self.kind} driver is missing. Install lifecycle-lab's [{self.kind}] extra."
            ) from None
        # A lock that one paused turn holds must not make another wait for ever.
        if self.kind == "postgresql":
            self._options = f"-c search_path={self.schema} -c lock_timeout={_LOCK_SECONDS}s"
            self.engine = self._connect(self._url, options=self._options)
        else:
            self._options = f"innodb_lock_wait_timeout={_LOCK_SECONDS}"
            self.engine = self._connect(
                self._url.set(database=self.schema), init_command=f"SET {self._options}"
            )

    def jdbc(self) -> dict[str, str | None]:
        """The same schema, for the Java harness. It travels on a pipe, never on a command line."""
        url = self._url
        host = f"[{url.host}]" if ":" in (url.host or "") else url.host or "localhost"
        address = host + (f":{url.port}" if url.port else "")
        if self.kind == "postgresql":
            target, option = f"jdbc:postgresql://{address}/{url.database or ''}", "options"
        else:
            target, option = f"jdbc:mariadb://{address}/{self.schema}", "sessionVariables"
        settings = {"url": target, "user": url.username, "password": url.password, option: self._options}
        return settings | {key: str(value) for key, value in url.query.items() if key == "sslmode"}

    def close(self) -> None:
        self.engine.dispose()
        self._administer(f"DROP SCHEMA {self.schema}" + (" CASCADE" if self.kind == "postgresql" else ""))

    def _connect(self, url: sa.URL, **arguments: str) -> sa.Engine:
        timeouts = {"connect_timeout": _CONNECT_SECONDS}
        if self.kind == "mysql":
            timeouts["read_timeout"] = 2 * _CONNECT_SECONDS  # its connect timeout ends before the greeting
        return sa.create_engine(url, connect_args={**timeouts, **arguments}, max_overflow=-1)

    def _administer(self, statement: str) -> None:
        engine = self._connect(self._url)
        try:
            with engine.begin() as connection:
                connection.exec_driver_sql(statement)
        except (sa.exc.DBAPIError, TypeError) as error:
            cause = " ".join(str(getattr(error, "orig", error)).split())
            if self._url.password:
                cause = cause.replace(self._url.password, "***")
            raise InputError(f"Cannot run `{statement}` on {self._place}: {cause}") from None
        finally:
            engine.dispose()


def _parse(text: str) -> sa.URL:
    # No message quotes the URL: a mistyped one can have its password anywhere.
    try:
        url = sa.make_url(text.removeprefix("jdbc:"))
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(f"The database URL cannot be read. {_FORM}") from None
    if url.get_backend_name() not in _KINDS:
        raise InputError(f"The database must be PostgreSQL, MariaDB or MySQL. {_FORM}")
    if text.count("@") > 1:
        raise InputError("The database URL holds more than one @. Write the one in the password as %40.")
    # JDBC URLs carry the credentials as parameters. Those that pick a schema would undo the scratch one.
    query = url.normalized_query
    credentials = {
        field: query[key][0]
        for field, key in (("username", "user"), ("password", "password"))
        if key in query
    }
    kept = {key: value for key, value in url.query.items() if key.startswith("ssl") or key == "unix_socket"}
    return url.set(query=kept, username=credentials.get("username"), password=credentials.get("password"))
