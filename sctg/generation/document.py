"""The loop over one document's plan."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from itertools import groupby

from sctg.core.errors import RecordError
from sctg.core.generation_config import GenerationConfig, decoding_entry
from sctg.core.records import Generated, Unit
from sctg.core.schema import Decoding
from sctg.core.seeds import derive_seed
from sctg.generation.choosing import Chooser, Guide, Ranker
from sctg.instructions.document import PLAIN_TAG, Brief
from sctg.instructions.extraction import Extractor
from sctg.instructions.inline import Outline, Window
from sctg.instructions.paper import fit_prompt, paper_prompt
from sctg.runtime.backend import Backend, Guidance, Request

_GOOD_FIT = 0.5
# Where no candidate was sound, each draw is looser: the same settings would mostly fail in the same way.
_REDRAWS = ((0.8, 0.9), (0.9, 0.92), (1.0, 0.95), (1.1, 0.95))  # Temperature and top-p.
_SENTENCES_IN_A_PARAGRAPH = 2


def _attempts(first: Decoding, rounds: int) -> list[Decoding]:
    looser = [replace(first, temperature=heat, top_p=mass, top_k=0, beams=1) for heat, mass in _REDRAWS]
    return [first] * rounds + looser


class DocumentWriter:
    """Yields requests and is sent their continuations, so that many documents can share one back end."""

    def __init__(
        self,
        brief: Brief,
        record_id: object,
        settings: GenerationConfig,
        backend: Backend,
        extractor: Extractor,
        ranker: Ranker | None,
        guide: Guide | None = None,
    ) -> None:
        self._guide = guide
        self._settings, self._backend, self._extractor = settings, backend, extractor
        self._span = 1 if settings.unit == settings.model_unit else _SENTENCES_IN_A_PARAGRAPH
        self._brief = replace(brief, plan=tuple(role for role in brief.plan for _ in range(self._span)))
        self._chooser = Chooser(brief.title, ranker, brief.ingredients)
        # Greedy and beam search promise the same text for every seed, redraws included.
        self._seed = (settings.seed, record_id, brief.title, brief.ingredients) if settings.decoding.samples else ()
        self._max_tokens = min(settings.max_tokens, backend.prompt_room(0) // 3)
        self._room = backend.prompt_room(self._max_tokens)
        self._window = None
        if settings.layout == "inline":
            self._window = Window(
                Outline.of(self._brief, settings.mode), backend.count, self._room, settings.decoding.history
            )

    def write(self) -> Generator[Request, list[str], list[Unit]]:
        units: list[Unit] = []
        for role in self._brief.plan[:: self._span]:
            forced = False
            for _ in range(self._span):
                forced |= yield from self._write_next(role.id)
            text = " ".join(self._chooser.written[-self._span :])
            unit: Unit = {"text": text, "planned": role.id}
            units.append(unit | {"forced": True} if forced else unit)
        return units

    def _write_next(self, role: str) -> Generator[Request, list[str], bool]:
        """Keep one more unit. Return whether it had to be closed by force."""
        prompt, index = self._prompt(), len(self._chooser.written)
        settings, finished = self._settings, self._extractor.finished
        guidance = Guidance(partial(self._guide.fit_alone, role=role), settings.guide_weight) if self._guide else None
        # The same prompt with no role shows what the model would have written in any case.
        untagged = [*prompt[:-1], PLAIN_TAG] if settings.decoding.guidance_scale > 1 else None
        raws: list[str] = []
        whole: list[str] = []
        # A lead has no earlier opening to differ from, and the rest depends on it.
        first = (
            settings.decoding if index else replace(settings.decoding, opening_temperature=0.0, presence_penalty=0.0)
        )
        for attempt, decoding in enumerate(_attempts(first, settings.rounds)):
            seed = derive_seed(self._seed, index, attempt)
            drawn = yield Request(
                prompt, settings.candidates, decoding, self._max_tokens, seed, finished, guidance, untagged
            )
            raws += drawn
            whole += filter(None, map(self._extractor.unit, drawn))
            best = self._chooser.best(whole, role)
            if best and (best.fit >= _GOOD_FIT or attempt + 1 >= settings.rounds):
                self._chooser.keep(best.text)
                return False
        text = self._chooser.least_repetitive(
            whole or [text for text in map(self._extractor.closed_by_force, raws) if text]
        )
        if text is None:
            raise RecordError(f"the model wrote no usable {self._settings.model_unit} for {role} in {len(raws)} tries")
        self._chooser.keep(text)
        return not whole

    def _prompt(self) -> list[str]:
        written, settings = self._chooser.written, self._settings
        if self._window:
            return self._window.prompt(written)
        prompt = paper_prompt(self._brief, written, settings.mode, settings.definitions, settings.model_unit)
        return fit_prompt(prompt, self._backend.count, self._room)


def generated_entry(
    units: list[Unit], paragraphs: list[object], settings: GenerationConfig, ranker: Ranker | None
) -> Generated:
    """Return the value of `generated`. Sentences keep the paragraph breaks of the units that gave the plan."""
    keys = paragraphs if settings.unit == "sentence" else range(len(units))
    groups = groupby(zip(keys, units, strict=True), key=lambda pair: pair[0])
    return {
        "text": "\n\n".join(" ".join(unit["text"] for _, unit in group) for _, group in groups),
        "units": units,
        "model": settings.model,
        "ranker": ranker.name if ranker else None,
        "mode": settings.mode,
        "seed": settings.seed,
        "decoding": decoding_entry(settings),
    }
