"""Training pairs from labelled records, and back."""

from collections.abc import Iterator

from sctg.core.errors import RecordError
from sctg.core.records import DEFAULT_FIELDS, Fields, JsonObject, Record
from sctg.core.schema import Schema
from sctg.instructions.document import PLAIN, TAG, Brief, labelled_units
from sctg.instructions.inline import PLAN, Outline, unit_line
from sctg.instructions.paper import paper_prompt


def make_pairs(
    record: Record,
    schema: Schema,
    mode: str = "past",
    layout: str = "paper",
    definitions: bool = False,
    unit: str = "sentence",
    fields: Fields = DEFAULT_FIELDS,
) -> Iterator[JsonObject]:
    """Return a pair for each unit. The inline layout needs only one a document, except in `local` mode."""
    brief, units = labelled_units(record, schema, fields, plain=mode == PLAIN)
    texts = [unit["text"] for unit in units]
    prompts = (paper_prompt(brief, texts[:index], mode, definitions, unit) for index in range(len(texts)))
    parts = zip(prompts, texts, strict=True) if layout == "paper" else _inline_parts(brief, texts, mode)
    shared = {"schema": schema.name, "mode": mode, "layout": layout}
    return ({"id": record.get("id"), "prompt": prompt, "completion": text, **shared} for prompt, text in parts)


def _inline_parts(brief: Brief, texts: list[str], mode: str) -> Iterator[tuple[str, str]]:
    outline = Outline.of(brief, mode)
    if mode == "local":
        for index, text in enumerate(texts):
            yield outline.inputs + "".join(map(unit_line, texts[:index])) + outline.tags[index], unit_line(text)
    elif texts:
        body = "".join(tag + unit_line(text) for tag, text in zip(outline.tags, texts, strict=True))
        yield outline.inputs + outline.plan_line(), body


def read_inline_pair(prompt: str, completion: str, mode: str) -> tuple[Outline, list[str], int]:
    """Return a pair's outline, its units, and the index of the first unit that the completion holds."""
    lines = [line for line in (prompt + completion).split("\n") if line]
    if mode == "local":
        start = next((index for index, line in enumerate(lines) if line.startswith((" ", "["))), len(lines))
    else:
        start = len(prompt.rstrip("\n").split("\n"))
    inputs = "".join(f"{line}\n" for number, line in enumerate(lines[:start]) if not (number and line.startswith(PLAN)))
    tags = [found[0] if (found := TAG.match(line)) else "" for line in lines[start:]]
    first = len(tags) - 1 if mode == "local" else 0
    if not tags or not all(tags[first:]):
        raise RecordError("not a pair in the inline layout; make pairs with sctg-make-instructions")
    texts = [line.removeprefix(tag).strip() for tag, line in zip(tags, lines[start:], strict=True)]
    return Outline(inputs, tuple(tags), mode), texts, first
