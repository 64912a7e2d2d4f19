"""A user's .m file, adapted so that Octave does what MATLAB would, or stops.

Every line keeps its number, and the user's own file is never changed.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from ...files.encoding import decode
from .served import METHODS
from .stand_ins import GRAPHICS, RANDOM_NAMES
from .tokens import (
    CLOSERS,
    OPENERS,
    Statement,
    Token,
    arguments_at,
    quoted,
    split_assignment,
    statements_of,
)

_REDUCTIONS = ("sum", "prod", "max", "min", "any", "all")
_PLOT_WITHOUT_OUTPUTS = ("hist", "hist3", "dendrogram", "ecdf", "pareto", "rose", "spy", "voronoi")
_TELL_STRING_FROM_CHAR = ("numel", "length", "size", "isempty", "ischar", "isstring", "class")
_NO_STRINGS = (
    'Octave has no strings, and would give another result for this "..." text. '
    "Use single quotes, with [ ] to join and strcmp to compare."
)
_NO_ARGUMENTS = "Octave does not apply an 'arguments' block. Set the defaults with nargin."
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


class _Scope(NamedTuple):
    """What the names of a file stand for."""

    defined: set[str]
    """The functions of this file."""
    own: Collection[str]
    """Variables and the user's functions, which hide MATLAB's functions of the same name."""
    strings: set[str]


def adapted(path: Path, functions: Collection[str], suffix: str, is_entry: bool) -> Adapted:
    """Adapt one file.

    Parameters
    ----------
    path : Path
    functions : collection of str
        The names of the user's other .m files.
    suffix : str
        Ends the names of a script's local functions, so that no other file sees them.
    is_entry : bool
        Whether a function is to keep its variables when it returns.
    """
    statements = statements_of(re.sub(r"\r\n?", "\n", decode(path).text))
    tokens = [token for statement in statements for token in statement.tokens]
    words = {word for token in tokens for word in token.text.strip("'\"").split()}
    first = next((s.first for s in statements if s.tokens), "")
    if first == "classdef":
        return Adapted("".join(map(str, statements)), True, {}, words)

    spans = list(_function_spans(statements))
    defined = {_function_name(s) for s in statements if s.first == "function"}
    scope = _Scope(
        defined,
        {*functions, *defined, *_variables(statements)},
        {
            left[-1].text
            for left, right in map(split_assignment, statements)
            if left and left[-1].kind != "operator" and [t.kind for t in right] == ["string"]
        },
    )
    for statement in statements:
        is_plot = _is_plot(statement, scope)
        handles = _indexed_target(statement) if is_plot else ""
        _adapt_expressions(statement, scope)
        _adapt_method_call(statement)
        if is_plot:
            _guard_plot(statement, handles)
    if first == "function":
        _adapt_blocks(statements, keeps_variables=is_entry)
        return Adapted("".join(map(str, statements)), True, {}, words)

    # Octave knows a script's functions only below their definition, and "clear all" removes them.
    names = {_function_name(statements[span.start]): span for span in spans}
    _rename(tokens, names, suffix)
    _adapt_blocks(statements, keeps_variables=False)
    texts, local_functions = [str(statement) for statement in statements], {}
    for name, span in names.items():
        body = "".join(texts[span])
        local_functions[name + suffix] = "\n" * "".join(texts[: span.start]).count("\n") + body
        texts[span] = ["\n" * text.count("\n") for text in texts[span]]
    return Adapted("".join(texts), False, local_functions, words)


def last_assignments(source: str) -> dict[str, str]:
    """Return the word, such as 'for' or a function's name, that last sets each variable."""
    statements, words = statements_of(re.sub(r"\r\n?", "\n", source)), {}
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


def _variables(statements: list[Statement]) -> Iterator[str]:
    for statement in statements:
        left, _ = split_assignment(statement)
        if statement.first in ("function", "global", "persistent"):
            left = statement.tokens
        inside = ("", "[", "(") if statement.first == "function" else ("", "[")
        yield from (t.text for t in left if t.kind == "word" and t.bracket in inside)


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


def _rename(tokens: list[Token], names: Collection[str], suffix: str) -> None:
    for place, token in enumerate(tokens):
        if token.kind == "word" and token.text in names:
            token.text += suffix
        elif token.text[1:-1] in names and tokens[place - 2].text in ("feval", "str2func"):
            token.text = quoted(token.text[1:-1] + suffix)


def _call(name: str, text: str) -> str:
    return f"port_call('{name}', {quoted(text)})"


def _adapt_blocks(statements: list[Statement], keeps_variables: bool) -> None:
    """Watch every `catch`, refuse `arguments`, and keep the first function's variables."""
    firsts = [statement.first for statement in statements]
    main = firsts.index("function") if keeps_variables else None
    keep, with_catch = " port_keep('caller'); ", set()
    for place, opened in [(place, list(opened)) for place, opened in _blocks(statements)]:
        statement, first = statements[place], firsts[place]
        functions = [p for p in opened if firsts[p] == "function"]
        if opened and firsts[opened[-1]] == "arguments":
            lines = "\n" * str(statement).count("\n")
            refusal = _call("refuse", _NO_ARGUMENTS) + ";" if first == "arguments" else ""
            statement.tokens, statement.ending = [], refusal + lines
        elif first == "catch" and opened:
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


def _is_plot(statement: Statement, scope: _Scope) -> bool:
    """Return whether a statement only plots, so that it can be left out if it fails."""
    left, right = split_assignment(statement)
    if not right or statement.first in OPENERS or right[0].text in scope.own:
        return False
    only_plots = right[0].text in GRAPHICS or (not left and right[0].text in _PLOT_WITHOUT_OUTPUTS)
    return only_plots and not any(token.text in RANDOM_NAMES for token in right)


def _indexed_target(statement: Statement) -> str:
    """Return the h of ``h(i) = ...``."""
    left, _ = split_assignment(statement)
    is_indexed = left[1:] and left[1].text == "(" and all(t.bracket for t in left[2:-1])
    return left[0].text if is_indexed else ""


def _guard_plot(statement: Statement, handles: str) -> None:
    _, right = split_assignment(statement)
    start = "try, "
    if handles and GRAPHICS[right[0].text] == "h":  # MATLAB lets h begin as zeros or [].
        start += f"if exist('{handles}', 'var'), {handles} = port_handle({handles}); end, "
    statement.tokens[0].before += start
    statement.ending = "; catch, port_caught('plot'); end;" + statement.ending


def _adapt_expressions(statement: Statement, scope: _Scope) -> None:
    tokens = statement.tokens
    texts = ["", "", *(token.text for token in tokens), "", ""]
    has_names = statement.first not in ("for", "parfor", "function")
    targets = len(split_assignment(statement)[0])
    for place, token in enumerate(tokens):
        caller, before, text, after, _ = texts[place : place + 5]
        is_string = token.kind == "string" or (text in scope.strings and place > targets)
        if is_string and (
            {before, after} & {"+", "==", "~="}
            or token.bracket == "["
            or (after == "(" and token.bracket != "{")
            or (before == "(" and caller in _TELL_STRING_FROM_CHAR)
        ):
            refusal = _call("refuse", _NO_STRINGS)
            token.text = f"{text}({refusal})" if token.kind == "field" else refusal
        elif token.kind == "string":
            token.text = quoted(text[1:-1].replace('""', '"'))
        elif token.kind != "word":
            continue
        elif has_names and token.bracket == "(" and before in ("(", ",") and after == "=":
            token.text, tokens[place + 1].text = quoted(text), ","  # Name=value
        elif before == "@" and after != "." and text not in scope.defined:
            tokens[place - 1].text, token.text = f"port_function('{text}', @", f"{text})"
        elif text in scope.own or before == "@":
            continue
        elif _means_something_else(text, arguments_at(tokens, place), place == targets + 1 > 3):
            token.text, tokens[place + 1].text = "port_as_matlab", f"('{text}', "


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


def _means_something_else(name: str, arguments: list[list[Token]], several_outputs: bool) -> bool:
    """Return whether Octave would refuse this call, or answer otherwise than MATLAB."""
    if name in _REDUCTIONS:
        options = [a for a in arguments[1 + (name in ("max", "min")) :] if a]
        return any(a[0].text.strip("'\"") in ("all", "omitnan", "[") for a in options)
    if name in ("cov", "round"):
        return len(arguments) > 1
    return name in ("unique", "ismember") and bool(arguments) and several_outputs
