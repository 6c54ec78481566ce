"""Text that people read, in both languages."""

from typing import Literal, NamedTuple

Lang = Literal["en", "zh"]


class Text(NamedTuple):
    en: str
    zh: str

    def __call__(self, lang: Lang, **values: object) -> str:
        template = self.en if lang == "en" else self.zh
        return template.format(**values) if values else template


def filled(template: Text, **values: object) -> Text:
    """Fill in both languages. A value can be a `Text` itself."""
    sides = (
        side.format(**{key: value[at] if isinstance(value, Text) else value for key, value in values.items()})
        for at, side in enumerate(template)
    )
    return Text(*sides)
