"""A user's .m file, adapted so that Octave does what MATLAB would, or stops.

Only syntax is rewritten: Octave itself finds out what a name means. Every line keeps its number,
and the user's own file is never changed.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from ...files.encoding import decode
from .served import METHODS
from .stand_ins import GRAPHICS, RANDOM_NAMES, REDUCTIONS
from .strings import adapt_strings
from .tokens import (
    CLOSERS,
    OPENERS,
    Statement,
    Token,
    arguments_at,
    operand_of,
    quoted,
    split_assignment,
    statements_of,
    wrap,
)

_PLOT_WITHOUT_OUTPUTS = ("hist", "hist3", "dendrogram", "ecdf", "rose", "voronoi")
_PARFOR = (
    "parfor runs as for. MATLAB's workers have streams of their own, so any random numbers drawn "
    "in this loop are not MATLAB's."
)


class Adapted(NamedTuple):
    """The text of a file, and of a file for each local function if it is a script."""

    text: str
    is_function: bool
    local_functions: dict[str, str]
    words: set[str]
    calls: set[str]
    """The words that may need a stand-in."""


def adapted(path: Path, private: Collection[str], is_entry: bool) -> Adapted:
    """Adapt a file, which has these `private` functions. An entry keeps its variables."""
    statements = statements_of(decode(path).text)
    tokens = [token for statement in statements for token in statement.tokens]
    words = {word for token in tokens for word in re.findall(r"\w+", token.text)}
    calls = (words - {*REDUCTIONS, "round"}) | set(_with_options(tokens))
    first = next((s.first for s in statements if s.tokens), "")
    if first == "classdef":
        return Adapted("".join(map(str, statements)), True, {}, words, calls)

    _adapt_arguments(statements)
    spans = {_function_name(statements[span.start]): span for span in _function_spans(statements)}
    defined = {*private, *(_function_name(s) for s in statements if s.first == "function")}
    strings: set[str] = set()
    for statement in statements:
        plot = _plot_in(statement)
        handles = _indexed_target(statement)
        _adapt_expressions(statement, defined)
        adapt_strings(statement, strings)
        _adapt_method_call(statement)
        if plot and plot not in defined:
            _guard_plot(statement, plot, handles)
    _adapt_blocks(statements, keeps_variables=is_entry and first == "function")
    # Octave knows a script's functions only below their definition, and "clear all" removes them.
    texts, local_functions = [str(statement) for statement in statements], {}
    for name, span in spans.items() if first != "function" else ():
        local_functions[name] = "\n" * "".join(texts[: span.start]).count("\n") + "".join(
            texts[span]
        )
        texts[span] = ["\n" * text.count("\n") for text in texts[span]]
    return Adapted("".join(texts), first == "function", local_functions, words, calls)


def _with_options(tokens: list[Token]) -> Iterator[str]:
    """Yield `round` and the reductions where they have options. Other files keep their speed."""
    for place, token in enumerate(tokens):
        yield from re.findall(r"\w+(?=\()", token.text)  # This text may go to eval.
        if token.text == "round" and arguments_at(tokens, place)[1:]:
            yield token.text
        elif token.text in REDUCTIONS:
            rest = arguments_at(tokens, place)[REDUCTIONS[token.text] - 1 :]
            if [t.kind for argument in rest for t in argument] not in ([], ["number"]):
                yield token.text


def last_assignments(source: str) -> dict[str, str]:
    """Return the word, such as 'for' or a function's name, that last sets each variable."""
    statements, words = statements_of(source), {}
    first = next((s for s in statements if s.tokens), None)
    for statement in statements:
        if statement.first == "function" and statement is not first:
            break
        left, right = split_assignment(statement)
        if statement.first in ("for", "parfor", "catch"):
            names = (token.text for token in statement.tokens[1:] if token.kind == "word")
            words[next(names, "")] = statement.first
        elif right:
            words |= {token.text: right[0].text for token in left if token.bracket in ("", "[")}
    return words


def _function_name(header: Statement) -> str:
    words = [t.text for t in split_assignment(header)[1] if t.text != "function"]
    return words[0] if words else ""


def _blocks(statements: list[Statement]) -> Iterator[tuple[int, list[int]]]:
    """Yield each statement's place, and the places of the statements that opened its blocks."""
    opened: list[int] = []
    for place, statement in enumerate(statements):
        if statement.first in OPENERS or _opens_arguments(statement):
            opened.append(place)
        yield place, opened
        if statement.first in CLOSERS and opened:
            opened.pop()


def _opens_arguments(statement: Statement) -> bool:
    return statement.first == "arguments" and not split_assignment(statement)[0]


def _function_spans(statements: list[Statement]) -> Iterator[slice]:
    for place, opened in _blocks(statements):
        is_last = len(opened) == 1 and statements[place].first in CLOSERS
        if is_last and statements[opened[0]].first == "function":
            yield slice(opened[0], place + 1)


def _call(name: str, text: str) -> str:
    return f"port_call('{name}', {quoted(text)})"


def _adapt_arguments(statements: list[Statement]) -> None:
    """Give the lines of each `arguments` block to `harness/port_arguments.m`."""
    for place, opened in [(place, list(opened)) for place, opened in _blocks(statements)]:
        if statements[place].first == "end" and opened and _opens_arguments(statements[opened[-1]]):
            block = statements[opened[-1] : place + 1]
            lines = [str(Statement(s.tokens)).replace("...\n", " ") for s in block if s.tokens]
            for token in statements[opened[0]].tokens:  # Name-value options arrive as varargin.
                if token.bracket == "(" and any(
                    s.strip().startswith(f"{token.text}.") for s in lines
                ):
                    token.text = "varargin"
            for statement in block:
                statement.tokens, statement.ending = [], "\n" * str(statement).count("\n")
            declarations = ", ".join(map(quoted, lines))
            block[0].ending = f"eval(port_arguments({declarations}));{block[0].ending}"


def _adapt_blocks(statements: list[Statement], keeps_variables: bool) -> None:
    """Watch every `catch`, and keep the first function's variables."""
    firsts = [statement.first for statement in statements]
    main = firsts.index("function") if keeps_variables else None
    keep, with_catch = " port_keep('caller'); ", set()
    for place, opened in [(place, list(opened)) for place, opened in _blocks(statements)]:
        statement, first = statements[place], firsts[place]
        functions = [p for p in opened if firsts[p] == "function"]
        if first == "catch" and opened:
            with_catch.add(opened[-1])
            statement.ending = f", port_caught('catch');{statement.ending.lstrip(' ,;')}"
        elif first == "parfor":
            statement.tokens[0].before += _call("notice", _PARFOR) + "; "
        elif first in CLOSERS and opened and firsts[opened[-1]] == "try":
            if opened[-1] not in with_catch:
                statement.tokens[0].before += ", catch, port_caught('catch'); "
        elif functions == [main] and (first == "return" or (first in CLOSERS and opened == [main])):
            statement.tokens[0].before += keep
        if place == len(statements) - 1 and functions[:1] == [main]:
            # These functions have no "end": the first one stops where the next begins.
            statements[functions[1] - 1 if functions[1:] else place].ending += keep


def _plot_in(statement: Statement) -> str:
    """Return the function, if a statement only plots and so can be left out when it fails."""
    left, right = split_assignment(statement)
    if not right or statement.first in OPENERS or any(t.text in RANDOM_NAMES for t in right):
        return ""
    name = right[0].text
    return name if name in GRAPHICS or (not left and name in _PLOT_WITHOUT_OUTPUTS) else ""


def _indexed_target(statement: Statement) -> str:
    """Return the h of ``h(i) = ...``."""
    left, _ = split_assignment(statement)
    is_indexed = left[1:] and left[1].text == "(" and all(t.bracket for t in left[2:-1])
    return left[0].text if is_indexed else ""


def _guard_plot(statement: Statement, name: str, handles: str) -> None:
    plots, start = f"port_plots('{name}', exist('{name}', 'var'))", "try, "
    if handles and GRAPHICS[name] == "h":  # MATLAB lets h begin as zeros or [].
        start += f"if {plots} && exist('{handles}', 'var'), "
        start += f"{handles} = port_handle({handles}); end, "
    statement.tokens[0].before += start
    mark = ";" if ";" in statement.ending else ","
    statement.ending = f"{mark} catch, port_caught('plot', {plots}); end;{statement.ending}"


def _adapt_expressions(statement: Statement, defined: Collection[str]) -> None:
    tokens = statement.tokens
    texts = ["", *(token.text for token in tokens), ""]
    has_names = statement.first not in ("for", "parfor", "function")
    divisors = [
        operand_of(tokens, place, -1)
        for place, token in enumerate(tokens)
        if token.text == "\\" and texts[place] != "."
    ]
    for place, token in enumerate(tokens):
        before, text, after = texts[place : place + 3]
        if token.kind == "command":
            token.text = re.sub(r"""('.*?'|".*?")|\{.*?\}""", lambda m: m[1] or quoted(m[0]), text)
        elif token.kind != "word":
            continue
        elif has_names and token.bracket == "(" and before in ("(", ",") and after == "=":
            token.text, tokens[place + 1].text = quoted(text), ","  # Name=value
        elif before == "@" and after != "." and text not in defined:
            tokens[place - 1].text, token.text = f"port_function('{text}', @", f"{text})"
    for divisor in filter(None, divisors):
        wrap(divisor, "port_divisor(")


def _adapt_method_call(statement: Statement) -> None:
    """Rewrite ``[a, b] = gm.cluster(X)``, for which Octave would ask the object for one output."""
    left, right = split_assignment(statement)
    outer = [token for token in right if not token.bracket]
    if outer[-2:] and [token.text for token in outer[-2:]] == ["(", ")"]:
        *outer, opening, _ = outer
    else:
        opening = None
    is_method = (
        outer[2:] and outer[-1].kind == "field" and outer[-1].text in METHODS["gmdistribution"]
    )
    if is_method and statement.first == "[" and left:
        right[0].before += "port_method("
        outer[-2].text, outer[-1].text = ", ", quoted(outer[-1].text) + ")" * (opening is None)
        if opening is not None:
            opening.text = "" if right[-2] is opening else ", "
