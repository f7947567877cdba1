"""The flags that are the same in every command that has them."""

OUTPUT = {"-o --output FILE": "Write to this file, in place of stdout."}
BAD_RECORDS = {
    "--on-error": "Stop at the first bad record; or name each one, go on, and exit with 3.",
    "--rejects FILE": "Keep each bad line in this file, with its reason.",
    "--title-field KEY": 'Read the title from this key, in place of "title" or "headline".',
    "--text-field KEY": "Read the text from this key.",
}
FILTER = {"Input and output": OUTPUT | BAD_RECORDS}
BATCH_JOB = {
    "Input and output": FILTER["Input and output"]
    | {
        "--shard K/N": "Do only every Nth record, starting with the Kth, so that N runs can share one input.",
        "--resume": "Pass over the records that the -o file already holds, and add the rest to it.",
    }
}
SCHEMA = {"--schema NAME|FILE": "The set of roles: news, recipe or a TOML file. The default is the record's, or news."}
DEVICE = {"--device": "Where the model runs. auto takes a GPU if there is one."}
ENCODING = {"--encoding NAME": "The encoding of a spreadsheet or a text file, such as cp1252. The default is UTF-8."}
DEFINITIONS = {"--definitions": "Start each prompt with the definition of the role. This needs the paper layout."}
MODE_HELP = (
    "Which roles the model sees: the current one (local), the earlier ones too (past), the whole plan (full), or none."
)
SERVER = {
    "Using a server": {
        "--endpoint URL": "Use this OpenAI-compatible server, not a local model. Put any key in OPENAI_API_KEY.",
        "--served-name NAME": "The name by which the server knows the model, if that differs from its name here.",
        "--concurrency": "How many requests the server gets at once.",
        "--timeout SECONDS": "Give up on a request when the server is silent for this long.",
        "--retries": "How many times to repeat a request after a failure that may be temporary.",
    }
}
