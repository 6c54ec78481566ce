"""The lab format. The loader, the JSON Schema and the engines all read these types."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from lifecycle.aiservices.formats import Format
from lifecycle.chain.advisor_chain import HIGHEST, LOWEST, Mode
from lifecycle.core.events import Outcome

Name = Annotated[str, Meta(pattern=r"\S", description="text that is not blank")]
Count = Annotated[int, Meta(ge=0, le=100)]
Positive = Annotated[int, Meta(ge=1, le=100_000)]
Seconds = Annotated[float, Meta(ge=0.001, le=1_000_000)]
Status = Annotated[int, Meta(ge=400, le=599)]
Chunks = str | list[str]
Params = dict[Name, str]
Framework = Literal["spring-ai", "langchain4j"]
Database = Literal["mysql", "postgresql"]
RuleSet = Literal[
    "current", "tool-pairing", "reasoning-r1", "reasoning-v3.2", "reasoning-v4", "reasoning-2026-08"
]


class Part(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class OptionValues(Part, kw_only=True):
    """Chat options."""

    model: str | None = None
    temperature: Annotated[float, Meta(ge=0, le=100)] | None = None
    max_tokens: Annotated[int, Meta(ge=0, le=LOWEST)] | None = None
    top_p: Annotated[float, Meta(ge=0, le=100)] | None = None


class Options(OptionValues, kw_only=True):
    """DeepSeekChatOptions, or plain ChatOptions with `portable`. One `reuse` name is one Java object."""

    portable: bool = False
    top_k: Positive | None = None
    reuse: Name | None = None


class LabMessage(Part, kw_only=True):
    """One of system, user, assistant or tool. An assistant message may add tool_calls and reasoning."""

    system: str | UnsetType = UNSET
    user: str | UnsetType = UNSET
    assistant: str | UnsetType | None = UNSET
    tool: str | UnsetType | None = UNSET
    tool_calls: list[str | None] = []
    reasoning: str | None = None
    format: Format | None = None


class AdvisorBase(Part, kw_only=True, tag_field="kind"):
    name: Name | None = None
    order: Annotated[int, Meta(ge=HIGHEST, le=LOWEST)] | Literal["highest", "lowest"] | None = None

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def label(self) -> str:
        return self.name or self.kind

    @property
    def rank(self) -> int | None:
        return HIGHEST if self.order == "highest" else LOWEST if self.order == "lowest" else self.order


class Probe(AdvisorBase, kw_only=True, tag="probe"):
    """A BaseAdvisor that changes nothing and records NAME.before and NAME.after."""

    only: Mode | None = None
    priority: bool = False


class Observer(AdvisorBase, kw_only=True, tag="observer"):
    """Records NAME.before, with the Prompt and context that reach it."""


class Edit(AdvisorBase, kw_only=True, tag="edit"):
    """A BaseAdvisor that edits the Prompt, options and context going in, and the response coming out."""

    append_user: str | None = None
    append_system: str | None = None
    options: OptionValues | None = None
    context: Params = {}
    append_reply: str | None = None
    response_context: Params = {}


class ShortCircuit(AdvisorBase, kw_only=True, tag="short-circuit"):
    """Answers without calling the chain, as a cache does."""

    reply: str = ""
    keep_context: bool = True


class Retry(AdvisorBase, kw_only=True, tag="retry"):
    """Runs the inner chain again after an error. LangChain4j: the caller calls the method again."""

    attempts: Annotated[int, Meta(ge=1, le=100)] = 2
    copy_chain: bool = True


class Memory(AdvisorBase, kw_only=True, tag="memory"):
    """MessageChatMemoryAdvisor. LangChain4j: a MessageWindowChatMemory for each conversation."""


class PromptMemory(AdvisorBase, kw_only=True, tag="prompt-memory"):
    """PromptChatMemoryAdvisor."""


class Safeguard(AdvisorBase, kw_only=True, tag="safeguard"):
    """SafeGuardAdvisor. LangChain4j: an input guardrail, which fails or rewrites the whole text."""

    words: list[str]
    reply: str | None = None
    rewrite: Name | None = None


class OutputGuard(AdvisorBase, kw_only=True, tag="output-guard"):
    """A LangChain4j output guardrail, which fails, retries or reprompts. `attempts` is `maxRetries`."""

    words: list[str]
    reprompt: Name | None = None
    retry: bool = False
    attempts: Count = 2


class Logger(AdvisorBase, kw_only=True, tag="logger"):
    """SimpleLoggerAdvisor."""


class ToolLoop(AdvisorBase, kw_only=True, tag="tool-loop"):
    """ToolCallAdvisor."""

    history: bool = True


class Validation(AdvisorBase, kw_only=True, tag="validation"):
    """StructuredOutputValidationAdvisor, for Person(String name, int age)."""

    repeats: Count = 3


class TurnMemory(AdvisorBase, kw_only=True, tag="turn-memory"):
    """The drop-in TurnMemoryAdvisor: stores question and answer together, and only for a finished turn."""

    keep_cancelled: bool = False


class FinishGuard(AdvisorBase, kw_only=True, tag="finish-guard"):
    """The drop-in FinishGuardAdvisor: turns an unfinished answer into an error."""


class SafeRetry(AdvisorBase, kw_only=True, tag="safe-retry"):
    """The drop-in SafeRetryAdvisor: retries a stream, but only before its first chunk."""

    attempts: Annotated[int, Meta(ge=1, le=100)] = 3


class ThreadLocal(AdvisorBase, kw_only=True, tag="thread-local"):
    """A BaseAdvisor that copies the caller's ThreadLocal into the context. Real jars only."""


class Java(AdvisorBase, kw_only=True, tag="java"):
    """Your own advisor class, from --classpath. Real jars only."""

    class_: Name = field(name="class")


Advisor = (
    Probe | Observer | Edit | ShortCircuit | Retry | Memory | PromptMemory | Safeguard | Logger | ToolLoop
    | Validation | TurnMemory | FinishGuard | SafeRetry | ThreadLocal | Java | OutputGuard
)  # fmt: skip


class Client(Part, kw_only=True):
    """The defaults of the ChatClient, or the AI Service."""

    system: str | None = None
    user: str | None = None
    system_params: Params = {}
    user_params: Params = {}
    options: Options | None = None
    advisors: Annotated[list[Advisor], Meta(max_length=50)] = []
    tools: list[Name] = []
    context: Params = {}
    tool_context: Params = {}
    max_round_trips: Annotated[int, Meta(ge=1, le=100)] = 100


class BootRetry(Part, kw_only=True):
    """Boot's spring.ai.retry.* settings. Intervals are in seconds."""

    max_attempts: Annotated[int, Meta(ge=1, le=100)] = 10
    initial_interval: Seconds = 2
    multiplier: Annotated[int, Meta(ge=2, le=100)] = 5
    max_interval: Seconds = 180
    on_client_errors: bool = False
    on_http_codes: list[Status] = []
    exclude_on_http_codes: list[Status] = []


class Model(Part, kw_only=True):
    """The chat model and its HTTP client."""

    options: OptionValues | None = None
    retry: BootRetry | None = None
    read_timeout: Seconds | None = None
    return_thinking: bool = False
    send_thinking: bool = False


class Store(Part, kw_only=True):
    """The one ChatMemory that serves all the lab's memory advisors."""

    window: Positive = 20
    store: Literal["in-memory", "sql"] = "in-memory"
    initial: dict[Name, list[LabMessage]] = {}
    shared: bool = False
    database: Database | None = None
    variant: Literal["stock", "append-only", "newest-first", "unbound-limit"] = "stock"


class Tool(Part, kw_only=True):
    """A method tool with one argument, `input`."""

    input: Literal["string", "int"] = "string"
    result: str = ""
    throws: Literal["unchecked", "checked"] | None = None
    return_direct: bool = False


class ScriptedCall(Part, kw_only=True):
    """A tool call. `arguments` is the raw string."""

    name: str
    arguments: str = '{"input":"x"}'


class Step(Part, kw_only=True):
    """What the provider does with one HTTP request."""

    reply: Chunks = []
    reasoning: Chunks = []
    tool_calls: list[ScriptedCall] = []
    finish: str | None = None
    end: Literal["done", "close", "reset", "hang"] = "done"
    status: Status | None = None
    body: str | None = None
    raw: list[str] | None = None
    times: Positive | Literal["forever"] = 1
    when: Literal["question", "tool-result"] | None = None
    repeat: Positive = 1
    stall: Seconds | None = None
    keep_alive: bool = False


class ExpectedRequest(Part, kw_only=True):
    """A request. Only the keys given are compared; null means not sent."""

    messages: list[LabMessage] | UnsetType = UNSET
    model: str | UnsetType | None = UNSET
    temperature: float | UnsetType | None = UNSET
    max_tokens: int | UnsetType | None = UNSET
    top_p: float | UnsetType | None = UNSET
    tools: list[str] | UnsetType | None = UNSET


class ExpectedPrompt(ExpectedRequest, kw_only=True):
    """What an observer saw."""

    advisor: str | UnsetType = UNSET
    context: Params | UnsetType = UNSET
    tool_context: Params | UnsetType | None = UNSET


class ExpectedToolRun(Part, kw_only=True):
    """One run of a tool's method."""

    name: str | UnsetType = UNSET
    input: str | UnsetType | None = UNSET
    context: Params | UnsetType = UNSET


class Person(Part, kw_only=True):
    """The entity."""

    name: str | None
    age: int


class Callback(Part, kw_only=True):
    """One callback of a TokenStream."""

    token: str | UnsetType = UNSET
    thinking: str | UnsetType = UNSET
    tool: str | UnsetType = UNSET
    error: str | UnsetType = UNSET
    complete: str | UnsetType = UNSET


class Expect(Part, kw_only=True):
    """A part of the turn's record. Only the keys given are compared."""

    outcome: Outcome | UnsetType = UNSET
    text: str | UnsetType = UNSET
    value: bool | int | str | list[str] | Person | UnsetType | None = UNSET
    error: str | UnsetType | None = UNSET
    message: str | UnsetType = UNSET
    callbacks: list[Callback] | UnsetType = UNSET
    events: list[str] | UnsetType = UNSET
    requests: int | list[ExpectedRequest] | UnsetType = UNSET
    waits: list[float] | UnsetType = UNSET
    stalled: float | UnsetType = UNSET
    memory: dict[str, list[LabMessage]] | UnsetType = UNSET
    anomalies: list[str] | UnsetType = UNSET
    finish: str | UnsetType | None = UNSET
    usage: dict[Literal["prompt", "completion", "total"], int] | UnsetType | None = UNSET
    context: Params | UnsetType | None = UNSET
    observed: list[ExpectedPrompt] | UnsetType = UNSET
    tool_runs: list[ExpectedToolRun] | UnsetType = UNSET


class Turn(Client, kw_only=True):
    """One request: its runtime settings, what goes wrong, the provider's replies, and what to expect."""

    name: Annotated[str, Meta(pattern=r"^\S+$", description="one word")] | None = None
    messages: list[LabMessage] = []
    mode: Mode = "call"
    view: Literal["content", "entity", "response-entity"] = "content"
    returns: Literal["string"] | Format = "string"
    conversation: str | None = None
    instance: Name = "1"
    reads: Count = 1
    cancel_after: Positive | None = None
    read_delay: Annotated[float, Meta(gt=0, le=1)] | None = None
    thread_local: Name | None = None
    fail: list[Name] = []
    database_down: Name | None = None
    provider: list[Step] = []
    expect: Expect | None = None


class Lab(Part, kw_only=True):
    """A set-up, some turns, and what each turn should do."""

    title: str = ""
    title_zh: str = ""
    about: str = ""
    about_zh: str = ""
    framework: Framework = "spring-ai"
    covers: list[str] = []
    model: Model = field(default_factory=Model)
    memory: Store = field(default_factory=Store)
    tools: dict[Annotated[str, Meta(pattern=r"^\S+$", description="one word")], Tool] = {}
    rules: RuleSet | list[RuleSet] = []
    client: Client = field(default_factory=Client)
    schedule: list[str] = []
    turns: Annotated[list[Turn], Meta(max_length=10_000)] = []

    def advisors_of(self, turn: Turn) -> list[Advisor]:
        return [*self.client.advisors, *turn.advisors]

    def blocked_words(self, turn: Turn, kind: type[Safeguard | OutputGuard] = Safeguard) -> list[str]:
        return [word for one in self.advisors_of(turn) if isinstance(one, kind) for word in one.words]

    def all_advisors(self) -> list[Advisor]:
        return [advisor for side in (self.client, *self.turns) for advisor in side.advisors]


def as_list(value: Any) -> list[Any]:
    """For keys that take one value or a list of them."""
    return value if isinstance(value, list) else [value]
