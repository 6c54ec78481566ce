"""Runs labs against a running application, from its endpoints and from the provider's side."""

import asyncio
import secrets
import time
import uuid
from collections.abc import Callable
from contextlib import AsyncExitStack, nullcontext, suppress

import httpx
import msgspec
from msgspec.structs import replace

from lifecycle.chain.advisor_chain import Mode
from lifecycle.core.errors import Aborted, InputError, Skipped
from lifecycle.engines.app.answers import Received, shape_of
from lifecycle.engines.app.description import Description
from lifecycle.engines.app.inference import CONTROL, Habits, OutsideHistory, history_of
from lifecycle.engines.app.tokens import Switchboard, Visit
from lifecycle.lab.schema import Lab, Step, Tool, Turn, as_list
from lifecycle.provider.script import Provider
from lifecycle.provider.serving.sequence import in_real_time
from lifecycle.provider.serving.server import MAX_REQUEST, listening

_GREETING = ["Good", "bye."]
# A servlet container learns that its caller has gone only when a write fails, so the answer must go on.
_GOES_ON = [" And so on."] * 20
_LINGER = 3.0  # seconds for what is still in flight once the caller is done
_OVERLAP = 0.25  # seconds in which turns that were sent together should all arrive
_UUID_LENGTH = 36
_STRANGERS = (
    "A new conversation was sent with the history of another. Either the application shares one "
    'history among all its callers, or "{conversation}" is not where it looks for the id.'
)


class OutOfTime(Aborted):
    """The application was still busy with a turn when the lab's time was up."""


class App:
    name = "app"

    def __init__(self, description: Description) -> None:
        self.description = description
        self.habits: dict[Mode, Habits] = {}
        self._runner = asyncio.Runner()
        self._resources = AsyncExitStack()
        self._board = Switchboard()
        self._transport = httpx.AsyncHTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))
        self._slots = asyncio.Semaphore()
        self._default_history = asyncio.Lock()
        self._tasks: list[asyncio.Task[OutsideHistory]] = []
        self._stopped: InputError | None = None

    def meet(self, labs: int) -> None:
        """Listens, and learns each endpoint's habits. Raises `InputError` if the labs cannot be run."""
        for resource in (listening(self._board, self.description.port), self._transport):
            self._runner.run(self._resources.enter_async_context(resource))
        for mode in self.description.endpoints:
            try:
                self.habits[mode] = self._runner.run(self._learn(mode))
            except Aborted as reason:
                raise InputError(f'The "{mode}" endpoint fails with a healthy provider: {reason}.') from None
        if (most := min(labs, self.description.parallel)) > 1:
            self._runner.run(self._widen(most))

    def start(self, lab: Lab) -> Callable[[], OutsideHistory]:
        """Queues the lab, so that several can wait at once. The function returned waits for its history."""
        task = self._runner.get_loop().create_task(self._run(lab))
        self._tasks.append(task)
        return lambda: self._runner.run(self._result(task))

    def close(self) -> None:
        with self._runner:
            self._runner.run(self._close())

    async def _close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._resources.aclose()

    async def _result(self, task: asyncio.Task[OutsideHistory]) -> OutsideHistory:
        await asyncio.wait([task])
        if self._stopped:
            raise self._stopped
        return task.result()

    async def _learn(self, mode: Mode) -> Habits:
        first, second = await self._play(Lab(turns=[_harmless(mode, "a")] * 2))
        if len(first.exchanges) > 1 and await self._find_asides(mode, len(first.exchanges)):
            return await self._learn(mode)
        request = first.exchanges[0].request
        if not any(exchange.stream == (mode == "stream") for exchange in first.exchanges):
            other = "stream" if mode == "call" else "call"
            raise InputError(f'The "{mode}" endpoint asks the model in {other} mode. Put it under "{other}".')
        if not (shape := shape_of(first.received, _GREETING)):
            raise Aborted("its response does not hold the model's text")
        shows_memory = any(message.role == "user" for message in second.recalled or ())
        return Habits(shape, shows_memory, len(first.exchanges), request.options["model"])

    async def _find_asides(self, mode: Mode, requests: int) -> bool:
        """Numbers the replies, to see which one the caller gets. True if that told any requests apart."""
        turn = _harmless(mode, "a")
        turn.provider[:0] = [Step(reply=f"Reply{at}x") for at in range(requests)]
        [visit] = await self._play(Lab(turns=[turn]))
        heard = {
            opening for at, opening in enumerate(visit.openings) if b"Reply%dx" % at in visit.received.body
        }
        asides = set(visit.openings) - heard if heard else set()
        self._board.asides |= asides
        return bool(asides)

    async def _widen(self, most: int) -> None:
        """Runs no more labs at once than the application serves, or a stall would hold up others."""
        slow = _harmless(next(iter(self.habits)), "a")
        slow.provider[0].stall = _OVERLAP
        await asyncio.gather(*(self._play(Lab(turns=[slow])) for _ in range(most)), return_exceptions=True)
        if self._stopped and self._stopped.args == (_STRANGERS,):
            raise self._stopped
        if self._stopped:
            raise InputError(f"{self._stopped}\nThis happened with {most} turns at once. Try `parallel: 1`.")
        self._slots = asyncio.Semaphore(self._board.most_at_once)

    async def _run(self, lab: Lab) -> OutsideHistory:
        mode = lab.turns[0].mode
        conversations = dict.fromkeys(turn.conversation for turn in lab.turns)
        if _acts_inside(lab) or (
            None in conversations and self.description.endpoints[mode].needs_conversation
        ):
            raise Skipped("it cannot be caused from outside")
        habits = self.habits[mode]
        follow_ups = [_harmless(mode, conversation) for conversation in conversations if habits.shows_memory]
        if (word := self.description.blocked) and any(word in (turn.user or "") for turn in lab.turns):
            follow_ups.append(_harmless(mode, CONTROL))
        turns = [*map(self._adapted, lab.turns), *follow_ups]
        async with self._default_history if None in conversations else nullcontext(), self._slots:
            visits = await self._play(replace(lab, turns=turns))
        return history_of(visits, len(lab.turns), habits, self.description.error)

    def _adapted(self, turn: Turn) -> Turn:
        """Valid arguments become the real tool's own, and an answer that the caller leaves gets longer."""
        tool, steps = self.description.tool, []
        for step in turn.provider:
            calls = [
                replace(call, arguments=msgspec.json.encode(tool.arguments).decode())
                if tool and call.arguments.endswith("}")
                else call
                for call in step.tool_calls
            ]
            reply = as_list(step.reply) + _GOES_ON if turn.cancel_after else step.reply
            steps.append(replace(step, tool_calls=calls, reply=reply))
        return replace(turn, provider=steps)

    async def _play(self, lab: Lab) -> list[Visit]:
        provider, limit = Provider(in_real_time(lab)), self.description.limit
        visits: list[Visit] = []
        callers: dict[str | None, tuple[httpx.AsyncClient, str | None]] = {}
        try:
            async with asyncio.timeout(limit):
                for turn in lab.turns:
                    # Each conversation has its own cookies. Callers without an id are strangers.
                    if turn.conversation is None or turn.conversation not in callers:
                        client = httpx.AsyncClient(transport=self._transport, timeout=None, trust_env=False)
                        callers[turn.conversation] = client, self._fresh_id(turn.conversation)
                    visits.append(visit := Visit(turn, provider, visits))
                    await self._visit(visit, *callers[turn.conversation])
                    if len(visits) == 1:
                        self._check_first(visit, visit.received.failure(self.description.error))
        except TimeoutError:
            if not visits[0].exchanges:
                self._check_first(visits[0], f"no answer in {limit:g} s")
            made = len(visits[-1].exchanges)
            raise OutOfTime(
                f"turn {len(visits)} had not ended after {limit:g} s and {made} request(s)"
            ) from None
        return visits

    def _fresh_id(self, conversation: str | None) -> str | None:
        if conversation is None:
            return None
        if len(conversation) > _UUID_LENGTH:
            return str(uuid.uuid4()).ljust(len(conversation), "x")
        return str(uuid.uuid4() if self.description.ids == "uuid" else 10**9 + secrets.randbelow(10**9))

    def _check_first(self, visit: Visit, failure: str | None) -> None:
        if not visit.exchanges:
            self._stop(_not_reached(visit, failure, self._board.refusal, self.description.port))
        if visit.saw_strangers:
            self._stop(_STRANGERS)
        if failure:
            raise Aborted(f"the first turn gave {failure}")

    def _stop(self, why: str) -> None:
        self._stopped = InputError(why)
        for task in self._tasks:
            task.cancel()
        raise self._stopped

    async def _visit(self, visit: Visit, client: httpx.AsyncClient, conversation: str | None) -> None:
        arguments = self.description.endpoints[visit.turn.mode].arguments(visit.question, conversation)
        self._board.open[visit.token] = visit
        reading = asyncio.create_task(_read(client, client.build_request(**arguments), visit.received))
        tasks = [reading, asyncio.create_task(self._leave(visit, reading))]
        try:
            began = time.monotonic()
            await asyncio.wait([reading])
            visit.seconds = time.monotonic() - began
            if reading.cancelled():
                visit.gone.set()
            else:
                reading.result()
            if visit.playing:
                await asyncio.wait(visit.playing, timeout=_LINGER)
            await asyncio.sleep(self.description.settle)  # memory may be written after the response
        finally:
            del self._board.open[visit.token]
            for task in (*tasks, *visit.playing):
                task.cancel()

    async def _leave(self, visit: Visit, reading: asyncio.Task[None]) -> None:
        """Disconnects once the caller has all that was sent, or at least has had the time to get it."""
        await visit.held.wait()
        shape = self.habits[visit.turn.mode].shape
        with suppress(TimeoutError):
            async with asyncio.timeout(_LINGER):
                while visit.exchanges[-1].text.strip() not in shape.text(visit.received):
                    await asyncio.sleep(0.01)
        reading.cancel()


async def _read(client: httpx.AsyncClient, request: httpx.Request, received: Received) -> None:
    try:
        response = await client.send(request, stream=True)
        try:
            received.status = response.status_code
            received.content_type = response.headers.get("content-type", "")
            async for data in response.aiter_bytes():
                received.body += data
                if len(received.body) > MAX_REQUEST:
                    raise Aborted(f"the response was longer than {MAX_REQUEST // 2**20} MiB")
        finally:
            await response.aclose()
    except httpx.RequestError as error:
        received.broke = "no connection" if isinstance(error, httpx.ConnectError) else "a broken connection"


def _harmless(mode: Mode, conversation: str | None) -> Turn:
    steps = [Step(reply=_GREETING, times="forever")]
    return Turn(user="Goodbye", mode=mode, conversation=conversation, provider=steps)


def _acts_inside(lab: Lab) -> bool:
    """The lab directs more than a caller and a provider can do."""
    outside = ("user", "mode", "conversation", "cancel_after", "provider")
    return (
        bool(lab.schedule)
        or any(tool != Tool() for tool in lab.tools.values())
        or any(turn != Turn(**{key: getattr(turn, key) for key in outside}) for turn in lab.turns)
    )


def _not_reached(visit: Visit, failure: str | None, refusal: str | None, port: int) -> str:
    endpoint = f'The "{visit.turn.mode}" endpoint'
    if failure == "no connection":
        return f'{endpoint} takes no connection. Start the application, or correct its "url".'
    seen = f" A request did come, but: {refusal}." if refusal else ""
    return (
        f"{endpoint} gave {failure or 'an answer'}, and the question never reached our provider.{seen}\n"
        "Stopped, because the application may be calling the real one. Check the request's description, and "
        f"start the application with spring.ai.deepseek.base-url=http://127.0.0.1:{port}"
    )
