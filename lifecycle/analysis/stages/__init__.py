"""The stages of a request, as a map shows them. Only names and places are given; runs supply the rest."""

from lifecycle.analysis.stages import langchain4j, spring_ai
from lifecycle.analysis.stages.entry import Catalogue
from lifecycle.lab.schema import Framework

CATALOGUES: dict[Framework, Catalogue] = {
    "spring-ai": spring_ai.CATALOGUE,
    "langchain4j": langchain4j.CATALOGUE,
}
