"""Readers' comments, advertising and reviews that a scraped page holds besides its text."""

import regex

COMMENTS = regex.compile(
    r"""\b(?:leave|post|add)[ ]a[ ](?:comment|reply)[ ]*(?:below|here|[.:!]?[ ]*$)
    | \bin[ ]the[ ]comments?[ ](?:section[ ])?below\b | \b(?:log|sign)[ ]in[ ]to[ ](?:comment|reply)\b
    | ^[ \t]*(?:\d+[ ]comments?|(?:reader[ ])?comments?[ ]*(?:\(\d+\)|:.*)?|reply|report[ ]abuse)[ \t\r]*$
    | ^[ \t]*(?:posted|comment)[ ]by\b | \blike[ ][·•|][ ]reply\b""",
    regex.IGNORECASE | regex.MULTILINE | regex.VERBOSE,
)
IRRELEVANT = regex.compile(
    r"""https?:// | \bwww\. | \b\w++\.com\b
    | \b(?:advertisement|sponsored|subscribe|newsletter|coupon|promo[ ]code)\b
    | \b(?:click[ ]here|buy[ ]now|follow[ ](?:me|us)[ ]on|(?:my|our)[ ](?:blog|website|channel|cookbook))\b
    | \b(?:(?:five|four|[45])[ ]stars|rate[ ]this[ ]recipe)\b
    | \b(?:thanks?[ ](?:you[ ])?for[ ](?:sharing|posting|the[ ]recipe))\b
    | \b(?:I|we|my[ ]\w+)[ ](?:just[ ]|really[ ]|all[ ])?(?:love[sd]?|hated|tried|made)[ ](?:this|these)\b""",
    regex.IGNORECASE | regex.VERBOSE,
)
