from typing import Any

import sctg
from sctg.api.generation_options import DEFAULT_CANDIDATES, DEFAULT_ROUNDS, GUIDED_CANDIDATES, MAX_TOKENS
from sctg.cli import shared
from sctg.cli.flags import declare
from sctg.core.generation_config import DEFAULT_BATCH_SIZE

FLAGS = {
    "Common options": {
        "--model NAME|DIR": "A shipped or trained generator or writer, or any instruction-tuned hub model. The default "
        "is fact-writer for facts, and otherwise the schema's own generator, or SmolLM2 if it has none.",
        "--large-model NAME|DIR": "Write with this larger model, steered by the generator, for better text in more "
        "time. It must have the generator's vocabulary, as HuggingFaceTB/SmolLM2-360M has.",
        "--plan A,B,C": "Write these roles, in this order, for every record.",
        "--mode": f"{shared.MODE_HELP} The default is past.",
        "--seed": "Another seed gives other drafts. Each record's id and title are part of the seed too.",
        **shared.SCHEMA,
        "--planner NAME|DIR": "The planner for a record that has no plan. The default is the schema's own.",
        "--unit": "How much to write for each role. The default is what the model was trained on, or a sentence.",
        "--overwrite": 'Replace "generated" even if a person has written, edited or rated it.',
        "--reuse FILE": "Keep the draft in this earlier output, with any edits, for each record whose title and facts "
        "have not changed. The file may be the same as -o, and need not exist yet.",
    },
    "Writing from facts": {
        "--ground": 'Keep to the record\'s "facts" if it has any, or retell its own text from its labelled "units".',
        "--templates FILE": "A TOML file with a sentence for each type of fact, for when the model's sentence fails.",
        "--verifier NAME|DIR": "The model that judges whether a sentence ties each value to its own type and subject. "
        "With rules, no model does, and such a mistake may pass.",
    },
    "Writing in a house style": {
        "--style FILE": "Tell the facts in the sentences of this style, with no model. See sctg-train style.",
        "--uncovered": "What becomes of a fact that the style cannot tell. It is an error, or a model writes it "
        'as a fallback, or it is listed in "generated.omitted".',
    },
    "Choosing among candidates": {
        "--candidates": "Write N versions of each sentence, and keep the one that best fits its role and repeats "
        f"nothing. The default is {GUIDED_CANDIDATES} with guidance and {DEFAULT_CANDIDATES} without, "
        "or 1 when there is no ranker or the mode is none.",
        "--rounds": "If the ranker gives no candidate at least an even chance of having the role, write more, up to "
        f"N rounds in all. The default is {DEFAULT_ROUNDS}, or 1 with --candidates or a model that sctg did not train.",
        "--ranker NAME|DIR": "The labeller that judges how well a candidate fits. The default is the schema's own.",
        "--guide NAME|DIR": "A labeller that steers the writing, by choosing each token from the five likeliest.",
        "--guide-weight": "How much the guide counts against the generator.",
    },
    "Sampling (the defaults come from the schema)": {
        "--temperature": "Higher values give more varied text, and 0 always takes the likeliest token.",
        "--top-p": "Sample only from the likeliest tokens that together have this probability.",
        "--top-k": "Sample only from the N likeliest tokens, or from all with 0.",
        "--beams": "Above 1, use a beam search of this width in place of sampling.",
        "--guidance-scale": "How strongly to favour the words that the planned role makes likelier; 1 turns it off. "
        "This is classifier-free guidance, and consults no labeller.",
        "--presence-penalty": "How strongly to discourage a content word that the document already has.",
        "--phrase-penalty": "How strongly to discourage a word that would continue a phrase used before.",
        "--opening-temperature": "The temperature for the first two tokens of a sentence, to vary how sentences open. "
        "0 turns it off, and so do --temperature, --top-p and --top-k.",
        "--stop-penalty": "How strongly to discourage a full stop while the sentence is short. "
        "It is turned off in the same ways.",
    },
    "The prompt": {
        "--max-tokens": "Give up on a candidate after N tokens, or a third of the context. The default is "
        f"{MAX_TOKENS['sentence']} for a sentence, and {MAX_TOKENS['paragraph']} for a paragraph.",
        "--context": "How many tokens the model sees. The oldest text is dropped first. "
        "The default is the model's own number, or 1024.",
        "--history": "Show the model at most N tokens of the draft so far, or with 0 as many as fit. A small model "
        "that sees less repeats itself less. This is for the inline layout, and the default comes from the schema.",
        "--layout": "How the prompt is laid out. The default is the layout that the model was trained in, or paper.",
        "--definitions/--no-definitions": "Start each prompt of the paper layout with the definition of the role. The "
        "default is as the model was trained, and on for a model that sctg did not train.",
    },
    "Hardware": {
        **shared.DEVICE,
        "--precision": "The number format. auto is int8 for models like Llama on a CPU, and bf16 on CUDA.",
        "--batch-size": "How many documents are written at once. The default is "
        f"{DEFAULT_BATCH_SIZE}, or on CUDA as many as fill its memory.",
    },
    **shared.SERVER,
    **shared.BATCH_JOB,
}
EXAMPLE = """echo '{"title": "Orley mill shuts after a century"}' |
  sctg-generate --plan main_event,historical_event,future_consequences"""


@declare(sctg.generate, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Write a document for each record: from its facts, or else from its title and a plan.

    From "facts", or with --ground text, every number, date, name and quotation is in the record. A sentence that
    fails that check is replaced by a plain one. A person still has to read the draft.

    From a title, the text is invented. The model sees the headline and not the article, so it makes up names,
    numbers and quotations, and makes false claims about real people. Do not publish it as fact.

    The plan comes from --plan, the record's "plan", the roles of its "units", or the planner, in that order.
    The draft is added as "generated".
    """
    sctg.generate(sctg.read(*files), output=output, **flags)
