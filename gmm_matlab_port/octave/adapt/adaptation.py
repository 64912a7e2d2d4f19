"""A user's .m file, adapted so that Octave does what MATLAB would, or stops.

Only syntax is rewritten: Octave itself finds out what a name means. Every line keeps its number,
and the user's own file is never changed.
"""

import re
from collections.abc import Collection, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from ...files.encoding import decode
from .served import METHODS
from .stand_ins import GRAPHICS, PLOT_WITHOUT_OUTPUTS, RANDOM_NAMES, REDUCTIONS
from .strings import adapt_strings
from .tokens import (
    CLOSERS,
    OPENERS,
    Statement,
    Token,
    Tokens,
    arguments_at,
    operand_of,
    quoted,
    split_assignment,
    statements_of,
    wrap,
)

_MODEL_METHODS = METHODS["gmdistribution"]
_KEEP = " port_keep('caller'); "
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


def adapted(path: Path, private: Collection[str], is_entry: bool, is_traced: bool) -> Adapted:
    """Adapt a file, which has these `private` functions. An entry keeps its variables."""
    statements = statements_of(decode(path).text)
    tokens = [token for statement in statements for token in statement.tokens]
    words = {word for token in tokens for word in re.findall(r"\w+", token.text)}
    calls = (words - {*REDUCTIONS, "round"}) | set(_with_options(tokens))
    first = next((s.first for s in statements if s.tokens), "")
    if first == "classdef":
        return Adapted("".join(map(str, statements)), True, {}, words, calls)

    is_function = first == "function"
    functions = [statement for statement in statements if statement.first == "function"]
    defined = {*private, *map(_function_name, functions)}
    strings: set[str] = set()
    for statement in statements:
        if statement.first == "arguments" and statement in statement.blocks:
            _adapt_arguments([s for s in statements if statement in s.blocks])
        _guard_plot(statement, defined)
        _adapt_expressions(statement, defined)
        adapt_strings(statement, strings)
        _adapt_method_call(statement)
        _adapt_cell_lists(statement)
    _watch_blocks(statements)
    if is_entry and is_function:
        _at_exits(statements, functions.pop(0), _KEEP)
    for header in functions if is_traced else ():
        _trace(statements, header)
    # Octave knows a script's functions only below their definition, and "clear all" removes them.
    text = ""
    local_functions = {}
    for outermost, group in groupby(statements, lambda statement: statement.blocks[:1]):
        part = "".join(map(str, group))
        if not is_function and outermost and outermost[0] in functions:
            local_functions[_function_name(outermost[0])] = "\n" * text.count("\n") + part
            part = "\n" * part.count("\n")
        text += part
    return Adapted(text, is_function, local_functions, words, calls)


def _with_options(tokens: Tokens) -> Iterator[str]:
    """Yield `round` and the reductions where they have options. Other files keep their speed."""
    for place, token in enumerate(tokens):
        yield from re.findall(r"\w+(?=\()", token.text)  # This text may go to eval.
        if token.text == "round" and arguments_at(tokens, place)[1:]:
            yield token.text
        elif token.text in REDUCTIONS:
            rest = arguments_at(tokens, place)[REDUCTIONS[token.text] - 1 :]
            if [t.kind for argument in rest for t in argument] not in ([], ["number"]):
                yield token.text


def _function_name(header: Statement) -> str:
    words = (t.text for t in split_assignment(header)[1] if t.text != "function")
    return next(words, "")


def _adapt_arguments(block: list[Statement]) -> None:
    """Give the lines of an `arguments` block to `port_arguments.m`."""
    lines = [str(Statement(s.tokens)).replace("...\n", " ") for s in block if s.tokens]
    structs = {line.partition(".")[0].strip() for line in lines if "." in line}
    for token in block[0].blocks[-2].tokens:  # Name-value options arrive as varargin.
        if token.bracket == "(" and token.text in structs:
            token.text = "varargin"
    for statement in block:
        statement.tokens = []
        statement.ending = "\n" * str(statement).count("\n")
    block[0].ending = f"eval(port_arguments({', '.join(map(quoted, lines))}));{block[0].ending}"


def _watch_blocks(statements: list[Statement]) -> None:
    """Have each `parfor` reported, and each error that a `try` takes."""
    bare = {statement for statement in statements if statement.first == "try"}
    for statement in (statement for statement in statements if statement.blocks):
        if statement.first == "catch":
            bare.discard(statement.blocks[-1])
            statement.ending = f", port_caught('catch');{statement.ending.lstrip(' ,;')}"
        elif statement.first == "parfor":
            statement.tokens[0].before += f"port_call('notice', {quoted(_PARFOR)}); "
        elif statement.first in CLOSERS and statement.blocks[-1] in bare:
            statement.tokens[0].before += ", catch, port_caught('catch'); "


def _at_exits(statements: list[Statement], header: Statement, code: str) -> None:
    """Have a function run this code wherever it ends."""
    own = [s for s in statements if [b for b in s.blocks if b.first == "function"][-1:] == [header]]
    ends = [s for s in own if s.first in CLOSERS and s.blocks[-1] is header]
    for statement in own:
        if statement in ends or statement.first == "return":
            statement.tokens[0].before += code
    if not ends:  # It has no "end", and stops where the next one begins.
        own[-1].ending += code


def _trace(statements: list[Statement], header: Statement) -> None:
    """Have a function report its inputs and its outputs."""
    left, right = ([t.text for t in side if t.kind == "word"] for side in split_assignment(header))
    if left:
        name, *inputs = map(quoted, right)
        outputs = ", ".join(map(quoted, left[1:]))
        begin = f"port_traced({name}, {{{', '.join(inputs)}}})"
        header.ending = f"; port_call_number = {begin};{header.ending.lstrip(' ,;')}"
        _at_exits(statements, header, f" port_traced({name}, {{{outputs}}}, port_call_number); ")


def _guard_plot(statement: Statement, defined: Collection[str]) -> None:
    """Have a statement that only plots left out when it fails."""
    left, right = split_assignment(statement)
    name = right[0].text if right and statement.first not in OPENERS else ""
    is_plot = name in GRAPHICS or (not left and name in PLOT_WITHOUT_OUTPUTS)
    if not is_plot or name in defined or any(token.text in RANDOM_NAMES for token in right):
        return
    plots = f"port_plots('{name}', exist('{name}', 'var'))"
    start = "try, "
    is_indexed = left[1:] and left[1].text == "(" and all(token.bracket for token in left[2:-1])
    if is_indexed and GRAPHICS[name] == "h":  # MATLAB lets the h of h(i) begin as zeros or [].
        handles = left[0].text
        start += f"if {plots} && exist('{handles}', 'var'), "
        start += f"{handles} = port_handle({handles}); end, "
    statement.tokens[0].before += start
    mark = ";" if ";" in statement.ending else ","
    statement.ending = (
        f"{mark} catch, port_caught('plot', {plots}, '{name}'); end;{statement.ending}"
    )


def _adapt_expressions(statement: Statement, defined: Collection[str]) -> None:
    tokens = statement.tokens
    texts = ["", *(token.text for token in tokens), ""]
    has_names = statement.first not in ("for", "parfor", "function")
    for place, token in enumerate(tokens):
        before, text, after = texts[place : place + 3]
        if token.kind == "command":
            token.text = re.sub(r"""('.*?'|".*?")|\{.*?\}""", lambda m: m[1] or quoted(m[0]), text)
        elif text == "\\" and before != "." and (divisor := operand_of(tokens, place, -1)):
            wrap(divisor, "port_divisor(")
        elif token.kind != "word":
            continue
        elif has_names and token.bracket == "(" and before in ("(", ",") and after == "=":
            token.text, tokens[place + 1].text = quoted(text), ","  # Name=value
        elif before == "@" and after != "." and text not in defined:
            tokens[place - 1].text = f"port_function('{text}', @"
            token.text = f"{text})"
    if statement.first == "switch" and tokens[1:]:  # A part of a string array is a cell here.
        wrap(tokens[1:], "port_strings(")


def _adapt_cell_lists(statement: Statement) -> None:
    """Have ``T.x{:}`` take ``T.x`` first, since newer Octaves ask an object for one value only."""
    _, right = split_assignment(statement)
    for end, (field, brace) in enumerate(pairwise(right), 1):
        if field.kind == "field" and brace.text == "{" and not brace.before:
            outer = [t for t in right[:end] if t.depth == field.depth and t.kind == "word"]
            wrap([*outer[-1:], field], "builtin('vertcat', ")


def _adapt_method_call(statement: Statement) -> None:
    """Rewrite ``[a, b] = gm.cluster(X)``, for which Octave would ask the object for one output."""
    left, right = split_assignment(statement)
    outer = [token for token in right if not token.bracket]
    has_brackets = [token.text for token in outer[-2:]] == ["(", ")"]
    match outer[:-2] if has_brackets else outer:
        case [_, *_, dot, Token(kind="field") as method] if method.text in _MODEL_METHODS:
            if statement.first == "[" and left:
                right[0].before += "port_method("
                dot.text = ", "
                method.text = quoted(method.text) + ")" * (not has_brackets)
                if has_brackets:
                    outer[-2].text = "" if right[-2] is outer[-2] else ", "
