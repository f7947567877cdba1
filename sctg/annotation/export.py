"""Write tasks as the rows of a spreadsheet, or in the forms that doccano and Label Studio import."""

from collections.abc import Iterable, Iterator
from statistics import fmean
from xml.etree import ElementTree

from sctg.annotation.tasks import Task, unit_spans
from sctg.core.jsonl import encode_record
from sctg.core.records import JsonObject
from sctg.core.schema import NO_ROLE, Schema
from sctg.core.sheets import sheet_header, sheet_row

COLUMNS = ("item", "role", "text", "before", "title", "confidence")
# Label Studio ties each result to these names in the project's setup.
_LABELS, _TEXT = "role", "text"


def _rows(task: Task) -> Iterator[tuple[float, str]]:
    code = task.code
    for number, (label, text, sure) in enumerate(zip(task.labels, task.texts, task.confidences, strict=True)):
        cells = f"{code}-{number + 1}", label, text, task.texts[number - 1] if number else "", task.title
        yield sure, sheet_row([*cells, f"{sure:.2f}" if label else ""])


def as_sheet(tasks: Iterable[Task], least_sure_first: bool) -> Iterator[str]:
    yield sheet_header(COLUMNS)
    rows = (row for task in tasks for row in _rows(task))
    yield from (text for _, text in (sorted(rows, key=lambda row: row[0]) if least_sure_first else rows))


def _in_order(tasks: Iterable[Task], least_sure_first: bool) -> Iterable[Task]:
    worded = (task for task in tasks if task.texts)
    return sorted(worded, key=lambda task: fmean(task.confidences)) if least_sure_first else worded


def _labelled_spans(task: Task) -> list[tuple[int, int, str]]:
    spans = zip(unit_spans(task.text), task.labels, strict=True)
    return [(start, end, label) for (start, end), label in spans if label and start < end]


def as_doccano(tasks: Iterable[Task], least_sure_first: bool) -> Iterator[JsonObject]:
    for task in _in_order(tasks, least_sure_first):
        yield {"text": task.text, "label": [list(span) for span in _labelled_spans(task)]}


def as_label_studio(tasks: Iterable[Task], least_sure_first: bool) -> Iterator[str]:
    """Yield one JSON array, piece by piece. The roles are predictions, which a person confirms by submitting them."""
    yield "["
    for number, task in enumerate(_in_order(tasks, least_sure_first)):
        text = task.text
        values = ({"start": a, "end": b, "text": text[a:b], "labels": [label]} for a, b, label in _labelled_spans(task))
        result = [{"from_name": _LABELS, "to_name": _TEXT, "type": "labels", "value": value} for value in values]
        predicted = [{"model_version": "sctg", "score": round(fmean(task.confidences), 3), "result": result}]
        entry = {"data": {_TEXT: text}, "predictions": predicted if result else []}
        yield f"{',' if number else ''}\n{encode_record(entry).decode()}"
    yield "\n]\n"


def label_studio_setup(schema: Schema) -> str:
    view = ElementTree.Element("View")
    labels = ElementTree.SubElement(view, "Labels", name=_LABELS, toName=_TEXT)
    for label, hint in (*((role.label, role.definition) for role in schema.roles), (NO_ROLE, "It has no role.")):
        ElementTree.SubElement(labels, "Label", value=label, hint=hint)
    ElementTree.SubElement(view, "Text", name=_TEXT, value=f"${_TEXT}")
    ElementTree.indent(view)
    return ElementTree.tostring(view, "unicode") + "\n"
