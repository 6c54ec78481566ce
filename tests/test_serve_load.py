import asyncio
import gc
import json
import tracemalloc

import psutil
from serving import eventually, playing, served

from lifecycle.analysis import journal as journals
from lifecycle.analysis.journal import Journal
from lifecycle.lab.files import parse
from lifecycle.provider.serving.intake import chat_request
from lifecycle.provider.serving.server import listening

LAB = """
turns:
  - {user: fine, provider: [{reply: ok, times: forever}]}
  - {user: stall, provider: [{reply: late, stall: 600, times: forever}]}
  - {user: keep, provider: [{reply: late, stall: 600, keep_alive: true, times: forever}]}
  - {user: hang, provider: [{reply: a, end: hang, times: forever}]}
  - {user: reset, provider: [{reply: a, end: reset, times: forever}]}
  - {user: long, provider: [{reply: &long LONG, repeat: 1000, times: forever}]}
  - {user: endless, provider: [{reply: *long, repeat: 1000, end: hang, times: forever}]}
""".replace("LONG", "x" * 12_000)


def body(question):
    return json.dumps({"model": "m", "stream": True, "messages": [{"role": "user", "content": question}]})


def request(question):
    text = body(question)
    return f"POST /chat/completions HTTP/1.1\r\nHost: x\r\nContent-Length: {len(text)}\r\n\r\n{text}".encode()


UNFINISHED = [b"", request("fine")[:20], request("fine")[:-5]]
UNRULY = [*UNFINISHED, *map(request, ("stall", "keep", "hang", "reset"))]


async def connect(port, data):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(data)
    return reader, writer


async def storm(port, each):
    """Unruly clients pile up, an ordinary one is served among them, and then they all vanish."""
    clients = [await connect(port, data) for data in [*UNRULY * each, request("fine")]]
    await asyncio.wait_for(clients[-1][0].readuntil(b"[DONE]"), 30)
    for _, writer in clients:
        writer.transport.abort()


def test_clients_that_stall_and_vanish_leave_no_socket(tmp_path):
    with playing(tmp_path, LAB) as server:
        for _ in range(5):
            asyncio.run(storm(server.port, 25))
        process = psutil.Process(server.process.pid)
        eventually(lambda: [one.status for one in process.net_connections()] == ["LISTEN"])
        assert server.ask("fine").status_code == 200
        assert server.stop()[1] == ""


def test_clients_that_stall_and_vanish_leave_no_memory(monkeypatch):
    monkeypatch.setattr(journals, "MAX_ENTRIES", 20)

    async def held_after(storms, port):
        for _ in range(storms):
            await storm(port, 15)
        while len(asyncio.all_tasks()) > 2:  # this one, and the sweeper
            await asyncio.sleep(0.05)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    async def growth():
        async with listening(Journal(parse(LAB).lab), 0) as url, asyncio.timeout(120):
            port = int(url.rpartition(":")[2])
            before = await held_after(3, port)
            return await held_after(20, port) - before

    tracemalloc.start()
    try:
        # 2,120 connections: one leaked request would be some kilobytes for each.
        assert asyncio.run(growth()) < 100_000
    finally:
        tracemalloc.stop()


def test_a_client_that_goes_quiet_is_dropped_but_our_own_silence_is_kept():
    def open_on(port):
        return sum(one.laddr.port == port and bool(one.raddr) for one in psutil.Process().net_connections())

    async def scene():
        async with listening(Journal(parse(LAB).lab), 0, patience=0.3) as url, asyncio.timeout(60):
            port = int(url.rpartition(":")[2])
            quiet = [*UNFINISHED, *map(request, ("fine", "long", "endless"))]
            clients = [await connect(port, data) for data in (*quiet, request("stall"), request("hang"))]
            await asyncio.sleep(1)
            while open_on(port) > 2:
                await asyncio.sleep(0.1)
            await asyncio.sleep(0.6)
            kept = [not writer.transport.is_closing() for _, writer in clients[-2:]], open_on(port)
            for _, writer in clients:
                writer.transport.abort()
            return kept

    assert asyncio.run(scene()) == ([True, True], 2)


def test_the_journal_is_bounded_in_entries_and_in_bytes():
    journal = Journal(parse(LAB).lab)

    def ask(size):
        reply, _ = journal.answer(chat_request(body("fine").encode(), ""), size)
        journal.ended(reply, client_left=False)

    for _ in range(journals.MAX_ENTRIES + 5):
        ask(100)
    assert [entry.serial for entry in journal.since()] == list(range(6, journals.MAX_ENTRIES + 6))
    for _ in range(5):
        ask(journals.MAX_BYTES // 3)
    assert len(journal.since()) == 2


def test_output_that_nobody_reads_stalls_neither_the_server_nor_its_end():
    with served("--json") as server:
        assert {server.ask("x" * 20_000).status_code for _ in range(50)} == {200}
        server.process.terminate()
        assert server.process.wait(30) in (0, 1)  # Windows has no gentle way to end a process
