"""Mistakes in a lab that its types cannot rule out."""

from collections.abc import Container, Iterator

from msgspec import UNSET

from lifecycle.chain.advisor_chain import HIGHEST, LOWEST
from lifecycle.core.java import has_text, trim
from lifecycle.lab import schema
from lifecycle.lab.binding import Path, suggestion
from lifecycle.lab.directions import FAULT
from lifecycle.lab.frameworks import foreign
from lifecycle.lab.interfaces import call_of
from lifecycle.lab.schema import Lab

MAX_CHUNKS = 200_000
MAX_OVERLAP = 64
MAX_LISTED = 1_000_000  # turns times conversations: each turn's record lists every conversation
MAX_PARAMETERS = 254
MAX_ANNOTATION = 65_535

Problems = Iterator[tuple[Path, str]]


def problems(lab: Lab, written: Container[Path] = ()) -> Problems:
    """None means that the lab's framework can run it. `written` are the paths that its file spells out."""
    if lacking := list(foreign(lab, written)):
        # The other checks would only advise on keys that have to go.
        yield from lacking
        return
    yield from _OWN_CHECKS[lab.framework](lab)
    yield from _set_up(lab)
    yield from _side(lab, lab.client, ("client",))
    reused: dict[str, schema.Options] = {}
    for at, turn in enumerate(lab.turns):
        path = ("turns", at)
        yield from _side(lab, turn, path)
        yield from _turn(lab, turn, path)
        for index, step in enumerate(turn.provider):
            yield from _step(step, turn, (*path, "provider", index))
        if (
            turn.options
            and turn.options.reuse
            and reused.setdefault(turn.options.reuse, turn.options) != turn.options
        ):
            yield (
                (*path, "options"),
                "options with one `reuse` name are one object. Give them the same values.",
            )
    yield from _schedule(lab)


def _set_up(lab: Lab) -> Problems:
    memory = lab.memory
    conversations = len({*memory.initial, *(turn.conversation for turn in lab.turns)})
    if conversations * len(lab.turns) > MAX_LISTED:
        size = f"{len(lab.turns):,} turns times {conversations:,} conversations"
        yield ("turns",), f"{size} is over {MAX_LISTED:,}. Split the lab."
    for conversation, messages in memory.initial.items():
        yield from _messages(messages, ("memory", "initial", conversation))
    if memory.store != "sql":
        for key, used in (("database", memory.database), ("variant", memory.variant != "stock")):
            if used:
                yield ("memory", key), f'"{key}" needs `store: sql`.'
    if (retry := lab.model.retry) and retry.max_interval <= retry.initial_interval:
        yield ("model", "retry"), '"max_interval" must be greater than "initial_interval".'


def _chat_client(lab: Lab) -> Problems:
    for key in ("system", "user"):
        if (text := getattr(lab.client, key)) is not None and not has_text(text):
            yield ("client", key), f'Spring AI builds no client with a blank "{key}". Remove the key.'
    if lab.client.options and lab.client.options.reuse:
        yield (
            ("client", "options", "reuse"),
            "the client's options are copied for each request. Move `reuse` to the turns.",
        )


def _ai_service(lab: Lab) -> Problems:
    client = lab.client
    for at, name in enumerate(client.tools):
        if name in client.tools[:at]:
            yield ("client", "tools", at), f'LangChain4j builds no service with two tools named "{name}".'
    memories = [at for at, advisor in enumerate(client.advisors) if isinstance(advisor, schema.Memory)]
    for at in memories[1:]:
        yield ("client", "advisors", at), "an AI Service has one memory. Remove this one."
    guards = [(at, one) for at, one in enumerate(client.advisors) if isinstance(one, schema.OutputGuard)]
    for at, guard in guards:
        if guard.retry and guard.reprompt:
            yield ("client", "advisors", at, "retry"), 'a guardrail has "retry" or "reprompt". Keep one.'
        if guard.attempts != guards[0][1].attempts:
            problem = 'a service has one `maxRetries`. Give every output guard the same "attempts".'
            yield ("client", "advisors", at, "attempts"), problem
    for conversation, messages in lab.memory.initial.items():
        for at, message in enumerate(messages):
            if message.tool is None or (message.system is not UNSET and not trim(message.system)):
                problem = "LangChain4j has no blank system message and no tool message without a result."
                yield ("memory", "initial", conversation, at), problem
    for at, turn in enumerate(lab.turns):
        if turn.user is None and client.user is None:
            yield ("turns", at), 'an AI Service method needs a user message. Add "user".'
        method, arguments = call_of(lab, turn)
        if len(arguments) > MAX_PARAMETERS:
            yield ("turns", at), f"a Java method has at most {MAX_PARAMETERS} parameters. Use fewer params."
        if any(len(text.encode()) > MAX_ANNOTATION for text in (method.system, method.user) if text):
            yield (
                ("turns", at),
                f"an annotation holds at most {MAX_ANNOTATION:,} bytes. Pass the text as a param.",
            )
        if turn.mode == "stream" and turn.returns != "string":
            yield ("turns", at, "returns"), "a streamed method returns a TokenStream. Use `mode: call`."
        if turn.reads > 1 or (turn.reads == 0 and turn.mode == "call"):
            problem = 'on LangChain4j, "reads" is 1, or 0 for a stream that is never started.'
            yield ("turns", at, "reads"), problem


_OWN_CHECKS = {"spring-ai": _chat_client, "langchain4j": _ai_service}


def _side(lab: Lab, side: schema.Client, path: Path) -> Problems:
    for at, name in enumerate(side.tools):
        if name not in lab.tools:
            hint = (
                suggestion(name, lab.tools)
                if lab.tools
                else f"Add `tools: {{{name}: {{result: TEXT}}}}` to the lab."
            )
            yield (*path, "tools", at), f'the tool "{name}" is not defined. {hint}'
    if side.options and side.options.top_k and not side.options.portable:
        yield (*path, "options", "top_k"), 'DeepSeek\'s options have no "top_k". Add `portable: true`.'
    for at, advisor in enumerate(side.advisors):
        if isinstance(advisor, schema.ToolLoop | schema.Validation) and advisor.rank in (
            HIGHEST,
            LOWEST,
        ):
            problem = f"Spring AI builds no {advisor.kind} advisor at this order. Use a number in between."
            yield (*path, "advisors", at, "order"), problem


def _turn(lab: Lab, turn: schema.Turn, path: Path) -> Problems:
    yield from _messages(turn.messages, (*path, "messages"))
    if turn.mode == "stream" and turn.view != "content":
        yield (*path, "view"), "a stream has no entity view. Use `mode: call`."
    if turn.mode == "call" and turn.read_delay:
        yield (*path, "read_delay"), '"read_delay" needs `mode: stream`.'
    if turn.database_down and lab.memory.store != "sql":
        yield (*path, "database_down"), '"database_down" needs `memory: {store: sql}`.'
    named: list[tuple[Path, str]] = [(("fail", at), fault) for at, fault in enumerate(turn.fail)]
    for place, fault in [*named, (("database_down",), turn.database_down or "unset")]:
        if not FAULT.fullmatch(fault):
            yield (
                (*path, *place),
                f'"{fault}" is no event. Write EVENT, EVENT#2 for its second time, or EVENT#* for all.',
            )


def _step(step: schema.Step, turn: schema.Turn, path: Path) -> Problems:
    scripted = [key for key in ("reply", "reasoning", "tool_calls", "finish") if getattr(step, key)]
    whole = [key for key in ("status", "raw") if getattr(step, key) is not None]
    if whole and len(whole + scripted) > 1:
        first, second, *_ = whole + scripted
        yield path, f'a step cannot have both "{first}" and "{second}". Make them two steps.'
    if step.body is not None and step.status is None:
        yield (*path, "body"), '"body" is the body of an HTTP error. Add "status", or use "raw".'
    if step.keep_alive and (step.status or not step.stall):
        yield (*path, "keep_alive"), '"keep_alive" needs "stall", and a step without "status".'
    if turn.mode == "call" and step.raw is not None and len(step.raw) != 1:
        yield (*path, "raw"), 'on a call, "raw" is a list of one: the body.'
    if (
        step.repeat > 1
        and step.repeat * sum(1 + len(chunk) // 64 for chunk in schema.as_list(step.reply)) > MAX_CHUNKS
    ):
        yield (*path, "repeat"), f"the reply would be longer than {MAX_CHUNKS:,} chunks of 64 characters."


def _messages(messages: list[schema.LabMessage], path: Path) -> Problems:
    for at, message in enumerate(messages):
        if sum(getattr(message, role) is not UNSET for role in ("system", "user", "assistant", "tool")) != 1:
            yield (
                (*path, at),
                'a message has one of system, user, assistant and tool. Start each message with "- ".',
            )
        elif message.assistant is UNSET and (message.tool_calls or message.reasoning):
            yield (*path, at), "only an assistant message has tool_calls or reasoning."
        elif message.format:
            yield (*path, at, "format"), '"format" is for messages under "expect". Remove it.'


def _schedule(lab: Lab) -> Problems:
    names: dict[str, int] = {}
    for at, turn in enumerate(lab.turns):
        if turn.name and names.setdefault(turn.name, at) != at:
            yield ("turns", at, "name"), f'two turns are named "{turn.name}".'
    overlapping = []
    for at, step in enumerate(lab.schedule):
        name, _, event = step.strip().partition(" ")
        if not event:
            yield ("schedule", at), f'write a turn\'s name and what it does, as in "A reads", not "{step}".'
        elif name not in names:
            hint = suggestion(name, names) if names else f"Add `name: {name}` to a turn."
            yield ("schedule", at), f'no turn is named "{name}". {hint}'
        elif event.strip() == "deletes" and not lab.memory.database:
            yield ("schedule", at), '"deletes" pauses inside a transaction. It needs `memory.database`.'
        else:
            overlapping.append(names[name])
    if overlapping and max(overlapping) - min(overlapping) >= MAX_OVERLAP:
        yield ("schedule",), f"more than {MAX_OVERLAP} turns would overlap."
