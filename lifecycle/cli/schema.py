"""`lifecycle schema`."""

import msgspec

from lifecycle.lab.schema import Lab
from lifecycle.views.output import print_json


def command() -> None:
    """Print the JSON Schema of a lab file, for editors."""
    print_json({"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Lab)})
