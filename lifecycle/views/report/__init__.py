"""The report's files: maps, Markdown and one page."""

from pathlib import Path
from typing import get_args

from lifecycle.analysis.report import Report
from lifecycle.core.text import Lang
from lifecycle.views.canvas import render
from lifecycle.views.map import draw_map
from lifecycle.views.report import chapters, claims, comparison
from lifecycle.views.report.blocks import Block, Picture, to_markdown
from lifecycle.views.report.page import page

PAGE = "index.html"


def report_files(report: Report, folder: Path) -> dict[Path, str | bytes]:
    """The same runs give the same files: none holds a date, a duration or a path of this machine."""
    files: dict[str, str | bytes] = {PAGE: page(report)}
    for lang in get_args(Lang):
        language = "" if lang == "en" else f".{lang}"
        documents: dict[str, list[Block]] = {}
        for at, study in enumerate(report.studies):
            variant = f".{study.framework}" if at else ""
            picture = f"map{variant}{language}"
            files[f"{picture}.dot"] = dot = draw_map(
                study, lang, page=PAGE if lang == "en" else f"{PAGE}?lang={lang}"
            )
            files[f"{picture}.svg"] = render(dot, "svg")
            documents[f"report{variant}"] = [
                *chapters.opening(study, lang),
                Picture(study.survey.catalogue.title(lang), f"{picture}.svg"),
                *chapters.matrix(study, lang),
                *chapters.labs(study, lang),
            ]
        if report.claims:
            documents["claims"] = list(claims.chapter(report, lang))
        if report.comparison:
            documents["comparison"] = list(comparison.chapter(report, lang))
        names = [PAGE, *(f"{name}{language}.md" for name in documents)]
        for name, blocks in zip(names[1:], documents.values(), strict=True):
            files[name] = to_markdown(blocks, see_also=[other for other in names if other != name])
    return {folder / name: content for name, content in files.items()}
