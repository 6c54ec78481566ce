"""The return types that need parsing, and what each adds to the user message."""

from typing import Literal

Format = Literal["boolean", "int", "list", "enum", "person"]

SENTIMENTS = ("POSITIVE", "NEUTRAL", "NEGATIVE")

# The twin's own words for each parser's `formatInstructions`.
INSTRUCTIONS: dict[Format, str] = {
    "boolean": "\n[Reply with true or false.]",
    "int": "\n[Reply with a whole number.]",
    "list": "\n[Reply with one item on each line.]",
    "enum": f"\n[Reply with one of {', '.join(SENTIMENTS)}.]",
    "person": "\n[Reply with JSON that has a name and an age.]",
}
