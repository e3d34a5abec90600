"""Reading a list of numbers as people paste it: a row, a column, an R vector or a Python list."""

import re

from app.lessons.settings import InputError

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?")
_CODE = re.compile(
    r"""
    ^\s*[\w.]+\s*(<-|=)                    # y <-
    | ^[ \t]*\[\d+\](?=[ \t]+\S)           # the [1] with which R starts a printed line
    | ,\s*dtype=[\w.]+
    | \b(c|list|(np\.|numpy\.)?(array|float64|float32|int64))\(
    | [()\[\]{}\ufeff]
    """,
    re.VERBOSE | re.MULTILINE,
)


def quoted(text: str) -> str:
    """A visitor's text, short enough for a message."""
    return f"“{text[:30]}{'…' * (len(text) > 30)}”"


def split_items(text: str) -> list[str]:
    """The items of a pasted list, with decimal commas turned into points.

    Commas are decimal marks when something else separates the items and no item says otherwise.
    """
    text = _CODE.sub(" ", text.replace("−", "-"))
    groups = [group for part in re.split(r"[;\s]+", text) if (group := part.strip(","))]
    with_commas = [group for group in groups if "," in group]
    if len(groups) > 1 and all(map(_DECIMAL_COMMA.fullmatch, with_commas)):
        if with_commas and any("." in group for group in groups):
            raise InputError(f"{quoted(with_commas[0])} has a comma, but other values have a point. Use one of them.")
        return [group.replace(",", ".") for group in groups]
    for group in with_commas:
        if re.fullmatch(r"-?\d,\d\d+(,-?\d,\d\d+)*", group):
            raise InputError(
                f"the commas in {quoted(group)} could be decimal marks or separators. "
                "Write decimal points, or put spaces between the values."
            )
    return [item for group in groups for item in group.split(",") if item]


def read_number(item: str) -> float:
    if not _NUMBER.fullmatch(item):
        raise InputError(f"{quoted(item)} is not a number.")
    return float(item)


def read_numbers(text: str) -> list[float]:
    """A column may start with its heading, and values may be in quotes."""
    heading, newline, rest = text.strip().partition("\n")
    if newline and re.fullmatch(r"""["']?[^\W\d][\w ]*["']?\s*""", heading) and heading.strip().lower() not in ("na", "nan", "inf"):
        text = rest
    return [read_number(item) for item in split_items(re.sub(r"""["']""", " ", text))]
