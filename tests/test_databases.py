"""The sql store on real servers."""

import socket
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from lifecycle.analysis.random_labs import random_labs
from lifecycle.analysis.runs import run_lab
from lifecycle.analysis.verify import compare
from lifecycle.engines import open_engine
from lifecycle.engines.scratch import Scratch
from lifecycle.lab.files import parse

LAB = """
client: {advisors: [{kind: memory}]}
memory: {store: sql}
turns: [{user: Hello, provider: [{reply: Hi}], expect: {memory: {default: [{user: Hello}, {assistant: Hi}]}}}]
"""


@pytest.fixture(scope="module")
def engines(databases, java):
    with open_engine("twin", databases=databases) as twin, open_engine("jvm", databases=databases) as jvm:
        yield twin, jvm


def test_random_labs_agree_on_both_servers(engines):
    labs = [
        file for file in random_labs(120, 2, databases=["mysql", "postgresql"]) if file.lab.memory.database
    ]
    assert {file.lab.memory.database for file in labs} == {"mysql", "postgresql"}
    assert [found for file in labs if (found := compare(file, *engines).differences)] == []


@pytest.mark.parametrize(("database", "errors"), [("postgresql", 0), ("mysql", 1)])
def test_a_save_inside_another_is_no_hang(engines, database, errors):
    found = compare(
        parse(f"""
        client: {{advisors: [{{kind: memory}}]}}
        memory: {{store: sql, database: {database}}}
        schedule: [A deletes, B saves, A ends]
        turns:
          - {{name: A, user: a, provider: [{{reply: x}}]}}
          - {{name: B, user: b, provider: [{{reply: y}}]}}
        """),
        *engines,
    )
    assert found.status == "agree"
    assert sum(turn.record["outcome"] == "error" for turn in found.jvm.turns) == errors


@pytest.mark.parametrize("engine", ["twin", "jvm"])
def test_a_user_s_own_table_is_left_alone_and_the_scratch_schema_is_dropped(databases, java, engine):
    for url in databases:
        # Another scratch schema plays the user's, so that this test does not touch a real one either.
        with closing(Scratch(url)) as users:
            with users.engine.begin() as connection:
                connection.exec_driver_sql("CREATE TABLE SPRING_AI_CHAT_MEMORY (content TEXT)")
                connection.exec_driver_sql("INSERT INTO SPRING_AI_CHAT_MEMORY VALUES ('mine')")
            theirs = sa.make_url(url)
            if users.kind == "mysql":
                theirs = theirs.set(database=users.schema)
            else:
                theirs = theirs.update_query_dict({"options": f"-c search_path={users.schema}"})
            with open_engine(engine, databases=[theirs.render_as_string(hide_password=False)]) as running:
                assert run_lab(parse(LAB), running).verdict == "passed"
                scratch = running._databases.servers[0].schema
                assert scratch in sa.inspect(users.engine).get_schema_names()
            assert scratch not in sa.inspect(users.engine).get_schema_names()
            with users.engine.connect() as connection:
                assert connection.exec_driver_sql("SELECT * FROM SPRING_AI_CHAT_MEMORY").all() == [("mine",)]


def test_a_lab_that_names_a_database_is_skipped_without_it(twin):
    run = run_lab(parse(LAB.replace("store: sql", "store: sql, database: mysql")), twin)
    assert run.verdict == "skipped"
    assert "--database mysql://" in run.problems[0]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:hunter2@127.0.0.1:PORT/db",
        "mysql://ann:hunter2@127.0.0.1:PORT/db",
        "jdbc:mysql://127.0.0.1:PORT/db?user=ann&password=hunter2",
        "postgresql://ann:hunter2@x@127.0.0.1:PORT/db",
        "oracle://ann:hunter2@127.0.0.1:PORT/db",
        "ann:hunter2",
    ],
)
def test_an_unusable_database_is_refused_without_its_password(cli, url):
    Path("lab.yaml").write_text(LAB)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        code, out, err = cli(
            "run", "lab.yaml", "--database", url.replace("PORT", str(closed.getsockname()[1]))
        )
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert "hunter2" not in err


def test_a_wrong_password_is_not_printed(cli, databases):
    Path("lab.yaml").write_text(LAB)
    for url in databases:
        wrong = sa.make_url(url).set(password="hunter2").render_as_string(hide_password=False)
        code, _, err = cli("run", "lab.yaml", "--database", wrong)
        assert (code, "hunter2" in err, "Cannot run" in err) == (2, False, True)
