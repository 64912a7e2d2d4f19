"""MATLAB's "..." texts, which Octave lacks. They become characters, and stop where that differs."""

import re

from .tokens import (
    Statement,
    Token,
    Tokens,
    arguments_at,
    operand_of,
    quoted,
    split_assignment,
    wrap,
)

_KEEP_STRINGS = ("sprintf", "upper", "lower", "strtrim", "strrep", "regexprep")
_JOIN_STRINGS = ("strcat", "fullfile")
_TELL_STRING_FROM_CHAR = ("numel", "length", "size", "isempty", "ischar", "isstring", "class")
_ARRAY = re.compile(r'\["[",;\n]+\]')
_REFUSAL = "port_require(false, 'strings like this \"...\" text. Use single quotes, and cells')"


def _name_of(token: Token) -> str:
    return f".{token.text}" if token.kind == "field" else token.text


def _adapt_string_arrays(statement: Statement, names: set[str]) -> bool:
    """Turn ["a", "b"] into a cell, and return whether a loop runs over one.

    `names` has 'x()' for each variable x that holds such an array.
    """
    tokens = statement.tokens
    left, right = split_assignment(statement)
    kinds = "".join({"string": '"', "operator": t.text[0]}.get(t.kind, "w") for t in tokens)
    for match in _ARRAY.finditer(kinds):
        for token in tokens[match.start() : match.end()]:
            token.text = {"[": "{", "]": "}"}.get(token.text, token.text)
            token.bracket = token.bracket.replace("[", "{")
    for place, token in enumerate(tokens[len(left) :], len(left)):
        if f"{token.text}()" in names and (index := arguments_at(tokens, place)):
            wrap(tokens[place : place + sum(map(len, index)) + len(index) + 2], "port_strings(")
    is_array = (
        bool(_ARRAY.fullmatch(kinds, len(left) + 1)) or f"{Statement(right)}()".strip() in names
    )
    is_loop = is_array and statement.first == "for"
    if is_loop:
        statement.ending = f", {left[-1].text} = {left[-1].text}{{1}};{statement.ending}"
    elif left:
        (names.add if is_array else names.discard)(f"{_name_of(left[-1])}()")
    return is_loop


def _is_string(tokens: Tokens, place: int, names: set[str]) -> bool:
    """Return whether the value that begins with a token is a string."""
    text = _name_of(tokens[place])
    arguments = arguments_at(tokens, place)
    if arguments and text in (*_KEEP_STRINGS, *_JOIN_STRINGS, "+"):
        deciding = arguments if text in _JOIN_STRINGS else arguments[:1]
        return any(_gives_string(argument, names) for argument in deciding)
    return (
        tokens[place].kind == "string"
        or text in names
        or bool(arguments and (text == "string" or f"{text}()" in names))
    )


def _gives_string(expression: Tokens, names: set[str]) -> bool:
    # After a plus sign, parentheses only group.
    tokens = [Token("operator", "+"), *expression]
    outer = {place: t.text for place, t in enumerate(tokens) if t.depth <= tokens[:2][-1].depth}
    is_other = {"==", "~=", "&", "|", "@"} & {*outer.values()}
    return not is_other and any(_is_string(tokens, place, names) for place in outer)


def adapt_strings(statement: Statement, names: set[str]) -> None:
    """Rewrite a statement. `names` are the variables and fields that were last given a string."""
    tokens = statement.tokens
    (left, right) = split_assignment(statement)
    is_loop_of_strings = _adapt_string_arrays(statement, names)
    texts = ["", "", *(token.text for token in tokens), ""]
    if statement.first == "function":
        names.difference_update(texts, (f"{text}()" for text in texts))
    changes: list[tuple[Token, str]] = []
    for place, token in enumerate(tokens):
        caller, before, text, after = texts[place : place + 4]
        if text in ("+", "==", "~="):
            first = operand_of(tokens, place, -1, "+-")
            second = operand_of(tokens, place, 1, "" if text == "+" else "+-")
            if first and second and (_gives_string(first, names) or _gives_string(second, names)):
                wrap(first + second, f"port_text('{text}', ")
                changes.append((token, ","))
        elif (place >= len(left) or token.kind == "string") and _is_string(tokens, place, names):
            is_indexed = _name_of(token) in names and after == "(" and token.bracket != "{"
            is_compared = not {before, after}.isdisjoint(("==", "~="))
            is_measured = before == "(" and caller in _TELL_STRING_FROM_CHAR
            if is_indexed or is_measured or (token.bracket == "[" and not is_compared):
                changes.append((token, f"({_REFUSAL})" if token.kind == "field" else _REFUSAL))
            elif text == "strcat":  # Of strings, it keeps the spaces at the end.
                changes += (token, "port_text"), (tokens[place + 1], "('+', ")
            elif token.kind == "string":
                changes.append((token, quoted(text[1:-1].replace('""', '"'))))
    if left and left[-1].kind != "operator":
        (names.add if is_loop_of_strings or _gives_string(right, names) else names.discard)(
            _name_of(left[-1])
        )
    for token, text in changes:
        token.text = text
