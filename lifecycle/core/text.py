"""Text that people read, in both languages."""

from typing import Literal, NamedTuple

Lang = Literal["en", "zh"]


class Text(NamedTuple):
    en: str
    zh: str

    def __call__(self, lang: Lang, **values: object) -> str:
        template = self.en if lang == "en" else self.zh
        return template.format(**values) if values else template
