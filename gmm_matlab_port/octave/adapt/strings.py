"""MATLAB's "..." texts, which Octave lacks. They become characters, and stop where that differs."""

from .tokens import Statement, Token, arguments_at, operand_of, quoted, split_assignment, wrap

_KEEP_STRINGS = ("sprintf", "upper", "lower", "strtrim", "strrep", "regexprep")
_JOIN_STRINGS = ("strcat", "fullfile")
_TELL_STRING_FROM_CHAR = ("numel", "length", "size", "isempty", "ischar", "isstring", "class")
_REFUSAL = "port_require(false, 'strings like this \"...\" text. Use single quotes, and cells')"


def _is_string(tokens: list[Token], place: int, names: set[str]) -> bool:
    """Return whether the value that begins with a token is a string."""
    text, arguments = tokens[place].text, arguments_at(tokens, place)
    if arguments and text in (*_KEEP_STRINGS, *_JOIN_STRINGS, "+"):
        deciding = arguments if text in _JOIN_STRINGS else arguments[:1]
        return any(_gives_string(argument, names) for argument in deciding)
    return tokens[place].kind == "string" or text in names or bool(arguments and text == "string")


def _gives_string(expression: list[Token], names: set[str]) -> bool:
    # After a plus sign, parentheses only group.
    tokens = [Token("operator", "+"), *expression]
    outer = {place: t.text for place, t in enumerate(tokens) if t.depth <= tokens[:2][-1].depth}
    is_other = {"==", "~=", "&", "|", "@"} & {*outer.values()}
    return not is_other and any(_is_string(tokens, place, names) for place in outer)


def adapt_strings(statement: Statement, names: set[str]) -> None:
    """Rewrite a statement. `names` are the variables and fields that were last given a string."""
    tokens, (left, right) = statement.tokens, split_assignment(statement)
    texts = ["", "", *(token.text for token in tokens), ""]
    if statement.first == "function":
        names.difference_update(texts)
    changes: list[tuple[Token, str]] = []
    for place, token in enumerate(tokens):
        caller, before, text, after = texts[place : place + 4]
        if text in ("+", "==", "~="):
            first = operand_of(tokens, place, -1, "+-")
            second = operand_of(tokens, place, 1, "" if text == "+" else "+-")
            if first and second and any(_gives_string(side, names) for side in (first, second)):
                wrap([*first, *second], f"port_text('{text}', ")
                changes.append((token, ","))
        elif (place >= len(left) or token.kind == "string") and _is_string(tokens, place, names):
            is_indexed = text in names and after == "(" and token.bracket != "{"
            is_measured = before == "(" and caller in _TELL_STRING_FROM_CHAR
            if token.bracket == "[" or is_indexed or is_measured:
                changes.append((token, f"({_REFUSAL})" if token.kind == "field" else _REFUSAL))
            elif text == "strcat":  # Of strings, it keeps the spaces at the end.
                changes += (token, "port_text"), (tokens[place + 1], "('+', ")
            elif token.kind == "string":
                changes.append((token, quoted(text[1:-1].replace('""', '"'))))
    if left and left[-1].kind != "operator":
        (names.add if _gives_string(right, names) else names.discard)(left[-1].text)
    for token, text in changes:
        token.text = text
