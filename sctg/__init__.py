"""Find, plan, write and measure the structure of a document. Each command is a function of the same name."""

from sctg import moved
from sctg.api.annotate import annotate
from sctg.api.check import check
from sctg.api.clean import clean
from sctg.api.generate import generate
from sctg.api.import_ import import_
from sctg.api.job import read, write
from sctg.api.label import label
from sctg.api.make_instructions import make_instructions
from sctg.api.models import models
from sctg.api.order_facts import order_facts
from sctg.api.plan import plan
from sctg.api.profile import profile
from sctg.api.render import render
from sctg.api.review import review
from sctg.api.score import score
from sctg.api.segment import segment
from sctg.api.split import split
from sctg.api.train_checker import train_checker
from sctg.api.train_generator import train_generator
from sctg.api.train_labeler import train_labeler
from sctg.api.train_orderer import train_orderer
from sctg.api.train_planner import train_planner
from sctg.api.train_style import train_style
from sctg.api.train_writer import train_verifier, train_writer
from sctg.core.errors import RecordError, SctgError, UsageError
from sctg.core.records import Fact, Finding, Generated, Record, Unit
from sctg.core.version import __version__

# fmt: off
__all__ = [
    "Fact", "Finding", "Generated", "Record", "RecordError", "SctgError", "Unit", "UsageError", "__version__",
    "annotate", "check", "clean", "generate", "import_", "label", "make_instructions", "models", "order_facts", "plan",
    "profile", "read", "render", "review", "score", "segment", "split", "train_checker", "train_generator",
    "train_labeler", "train_orderer", "train_planner", "train_style", "train_verifier", "train_writer", "write",
]
# fmt: on

moved.install()
