"""The failures that a user can put right. The command line shows each as one line."""

from collections.abc import Mapping


class SctgError(Exception):
    """A failure whose message names the cause."""


class RecordError(SctgError):
    """One record is unusable; the others may be fine."""


class Dropped(RecordError):
    """A record is sound, but a filter leaves it out."""


class Held(Dropped):
    """A check holds a record back. `record` has what was found."""

    def __init__(self, reason: str, record: Mapping[str, object]) -> None:
        super().__init__(reason)
        self.record = record


class SchemaError(SctgError):
    """A schema is missing or malformed."""


class StyleError(SctgError):
    """A style file has a mistake."""


class ModelError(SctgError):
    """A model cannot be loaded, or does not suit the job."""


class TrainingError(SctgError):
    """Training cannot start or go on."""


class ConstraintError(SctgError):
    """No order of facts can meet all that was demanded."""


class EndpointError(SctgError):
    """A server cannot be used."""


class UsageError(SctgError, ValueError, TypeError):
    """An argument is wrong, or does not go with another."""
