"""Train an orderer by the name of its method, and keep it in a model folder."""

import json
from collections.abc import Sequence

from sctg.core.errors import ModelError, TrainingError
from sctg.core.jsonl import encode_record
from sctg.core.records import JsonObject
from sctg.ordering.examples import OrderingExample
from sctg.ordering.orderer import Orderer
from sctg.ordering.planner import Classifier, Majority, Nearest, PositionPlanner, Tree
from sctg.ordering.ranker.model import Ranker
from sctg.ordering.stepwise import FixedOrder
from sctg.runtime.folder import ModelFolder
from sctg.runtime.workspace import Workspace

ORDERER_FILE = "orderer.json"
RULES_FILE = "rules.txt"
_CLASSIFIERS: dict[str, type[Classifier]] = {"tree": Tree, "knn": Nearest, "majority": Majority}


def train_orderer(lessons: Sequence[OrderingExample], method: str = "ranker", order: Sequence[str] = ()) -> Orderer:
    """`order` is for the method `fixed`, which learns nothing."""
    if method == "fixed":
        return FixedOrder(order)
    useful = [example for example in lessons if example.is_usable]
    if not useful:
        raise TrainingError("nothing to learn from: no set has two or more facts and an order that holds just those")
    return Ranker.learn(useful) if method == "ranker" else PositionPlanner.learn(_CLASSIFIERS[method], useful)


def count_examples(examples: Sequence[OrderingExample]) -> JsonObject:
    """`left_out` counts the orders that are not permutations of their facts."""
    return {
        "sets": len(examples),
        "types": len({fact.type for example in examples for fact in example.facts}),
        "orders": sum(len(example.orders) for example in examples),
        "left_out": sum(len(example.unusable) for example in examples),
    }


def save_orderer(orderer: Orderer, method: str, workspace: Workspace, figures: JsonObject) -> None:
    with workspace.finishing() as staging:
        (staging / ORDERER_FILE).write_bytes(encode_record(orderer.as_table()) + b"\n")
        (staging / RULES_FILE).write_text("".join(f"{rule}\n" for rule in orderer.rules()), encoding="utf-8")
        about: JsonObject = {"settings": {"method": method}, "training": workspace.provenance | figures}
        ModelFolder(staging, workspace.model_name, "orderer", None, None, None, **about).write()


def load_orderer(folder: ModelFolder) -> Orderer:
    folder.require("orderer")
    source = folder.path / ORDERER_FILE
    try:
        method, table = folder.settings["method"], json.loads(source.read_bytes())
        if method in _CLASSIFIERS:
            return PositionPlanner(list(map(_CLASSIFIERS[method], table["positions"])))
        return FixedOrder(table["order"]) if method == "fixed" else Ranker.from_table(table)
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{source} is damaged ({type(error).__name__}: {error})") from None
