"""What the drop-ins know about an answer. Each Java file has its own copy, so that it stands alone."""

from lifecycle.chain.response import Response


class Answer:
    def __init__(self) -> None:
        self.text = ""
        self.reason = ""  # in lower case; text after a finish reason takes it back
        self.from_model = False  # an answer that an advisor made up has no id
        self.calls_tools = False
        self.ends_in_calls = False
        self.gap = False

    def add(self, chunk: Response) -> Response:
        self.from_model |= bool(chunk.id)
        if not chunk.generations:
            # This is all that is left of an unreadable chunk, or of an error sent inside the stream.
            self.gap |= not chunk.id
            return chunk
        piece, finish = chunk.text or "", chunk.generations[0].finish or ""
        self.text += piece
        self.calls_tools |= chunk.has_tool_calls
        if finish or piece:
            self.reason, self.ends_in_calls = finish.lower(), chunk.has_tool_calls
        return chunk
