"""MATLAB's source text as statements of tokens. It knows just enough syntax to adapt a file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

_NAMED_AT_THE_END = {"if", "for", "parfor", "while", "switch", "function"}
OPENERS = _NAMED_AT_THE_END | {"try", "spmd", "do", "unwind_protect"}
CLOSERS = {"end", "until", "end_try_catch", "end_unwind_protect"} | {
    f"end{word}" for word in _NAMED_AT_THE_END
}
_ALONE = (CLOSERS - {"until"}) | {"else", "try", "otherwise", "do", "unwind_protect", "return"}
KEYWORDS = OPENERS | CLOSERS | _ALONE | {"elseif", "case", "catch", "global", "persistent"}

_CHAR = r"'(?:[^'\n]|'')*'"
_STRING = r'"(?:[^"\n]|"")*"'
_TOKEN = re.compile(
    rf"""(?P<space>[ \t\xa0]+|\.\.\..*\n?) | (?P<comment>[%\#].*) | (?P<word>[A-Za-z_]\w*)
    | (?P<number>(?:\d+(?:\.(?![*/\\^']|\.\.)\d*)?|\.\d+)(?:[eEdD][+-]?\d+)?\w*)
    | (?P<char>{_CHAR}) | (?P<string>{_STRING}) | (?P<operator>[=~!<>]=|\.'|.|\n)""",
    re.VERBOSE | re.ASCII,
)
# The rest of a statement such as ``hold on`` or ``save -ascii 'my file.txt'``.
_COMMAND = re.compile(
    rf"""[ \t]+(?=[\w'"]|-\w|\.\.?/|\.\.(?!\.)|[/~]\w|\{{[^=\n]*\n)
    (?:{_CHAR}|{_STRING}|\.\.\..*\n|\([^\n()]*\)|[^,;%\n])+""",
    re.VERBOSE,
)
_BLOCK_MARK = re.compile(r"\s*[%#]([{}])\s*")


@dataclass
class Token:
    """A piece of text, with the space before it, and the innermost of the brackets it is in."""

    kind: str
    text: str
    before: str = ""
    bracket: str = ""
    depth: int = 0
    opens: str = ""
    """The calls that are wrapped around an expression that begins here."""
    closes: str = ""

    @property
    def is_keyword(self) -> bool:
        """Whether it is a keyword. In brackets, ``end`` is an index."""
        return self.text in KEYWORDS and not self.bracket


Tokens = list[Token]


@dataclass(eq=False)
class Statement:
    """The tokens of one statement, and the text that ends it."""

    tokens: Tokens = field(default_factory=list)
    ending: str = ""
    blocks: tuple["Statement", ...] = ()
    """The statements that opened the blocks it belongs to, from the outermost."""

    @property
    def first(self) -> str:
        """The first token's text, or nothing for an empty statement."""
        return self.tokens[0].text if self.tokens else ""

    def __str__(self) -> str:
        return "".join(t.before + t.opens + t.text + t.closes for t in self.tokens) + self.ending


def _without_block_comments(text: str) -> Iterator[str]:
    depth = 0
    for line in text.split("\n"):
        mark = _BLOCK_MARK.fullmatch(line)
        brace = mark and mark[1]
        depth += brace == "{"
        yield "%" if depth else line
        depth -= depth > 0 and brace == "}"


def _ends_value(token: Token) -> bool:
    if token.kind == "operator":
        return token.text in (")", "]", "}", "'", ".'")
    return not token.is_keyword


def statements_of(source: str) -> list[Statement]:
    """Split a file's text. Joined again, the statements keep every line, without the comments."""
    text = "\n".join(_without_block_comments(re.sub(r"\r\n?", "\n", source))) + "\n"
    statements = [Statement()]
    brackets = [""]
    place = 0
    space = ""

    def finish(ending: str) -> None:
        last = statements[-1]
        last.ending = ending
        in_function = last.blocks and last.blocks[-1].first == "function"
        is_arguments = in_function and last.first == "arguments" and not split_assignment(last)[0]
        if last.first in OPENERS or is_arguments:
            last.blocks += (last,)
        statements.append(Statement(blocks=last.blocks[: -1 if last.first in CLOSERS else None]))

    while match := _TOKEN.match(text, place):
        kind = str(match.lastgroup)
        piece = match[0]
        tokens = statements[-1].tokens
        previous = tokens[-1] if tokens else None
        bracket = brackets[-1]
        is_apart = space and bracket in ("[", "{")
        if kind == "char" and previous and _ends_value(previous) and not is_apart:
            kind = "operator"
            piece = "'"
        place += len(piece)
        if kind == "comment":  # In brackets, Octave and MATLAB pass over a line of comment.
            space += "%" if bracket else ""
            continue
        if kind == "space":  # Code that was copied from a web page has no-break spaces.
            space += "...\n" if piece.startswith(".") else piece.replace("\xa0", " ")
            continue
        if not bracket and piece in ",;\n":
            finish(space + piece)
            space = ""
            continue
        is_field = previous and previous.text == "." and not space
        is_keyword = piece in KEYWORDS and not bracket and not is_field
        if tokens and (is_keyword or tokens[0].text in _ALONE):
            finish(" ")
            tokens = statements[-1].tokens
        if kind == "operator" and piece in ")]}" and bracket:
            brackets.pop()
        kind = "field" if is_field and kind == "word" else kind
        tokens.append(Token(kind, piece, space, brackets[-1], len(brackets) - 1))
        space = ""
        if kind == "operator" and piece in "([{":
            brackets.append(piece)
        is_name = len(tokens) == 1 and kind == "word" and not is_keyword
        if is_name and (command := _COMMAND.match(text, place)):
            tokens.append(Token("command", command[0]))
            place = command.end()
    return statements


def arguments_at(tokens: Tokens, place: int) -> list[Tokens]:
    """Return the arguments of the name at this place, if a parenthesis follows it."""
    match tokens[place + 1 : place + 2]:
        case [Token(text="(") as opening]:
            depth = opening.depth + 1
        case _:
            return []
    arguments: list[Tokens] = [[]]
    for token in takewhile(lambda token: token.depth >= depth, tokens[place + 2 :]):
        if token.text == "," and token.depth == depth:
            arguments.append([])
        else:
            arguments[-1].append(token)
    return arguments


def operand_of(tokens: Tokens, place: int, step: int, signs: str = "") -> Tokens:
    """Return a product on the left (-1) or the right (1) of an operator, or with `signs` a sum."""
    depth = tokens[place].depth
    end = place
    while 0 <= end + step < len(tokens) and (token := tokens[end + step]).depth >= depth:
        is_sign = end == place and step > 0 and token.text in "+-~"
        is_inner = token.kind != "operator" or is_sign or token.text in f"*/\\^.'()[]{{}}{signs}"
        if token.depth == depth and (
            token.is_keyword or not is_inner or _begins_anew(tokens, max(end, end + step))
        ):
            break
        end += step
    return tokens[end:place] if step < 0 else tokens[place + 1 : end + 1]


def _begins_anew(tokens: Tokens, place: int) -> bool:
    """Return whether a token begins a further expression, as in ``[a (b)]`` or ``@(x) (x)``."""
    previous, token = tokens[place - 1 : place + 1]
    outer = [t.text for t in tokens[:place] if t.depth == token.depth]
    is_apart = token.before and token.bracket in ("[", "{")
    is_sign = token.text in "+-" and not any(t.before for t in tokens[place + 1 : place + 2])
    is_value = token.kind != "operator" or (is_apart and (token.text in "([{" or is_sign))
    return outer[-3:] == ["@", "(", ")"] or bool(
        is_value and previous.depth == token.depth and _ends_value(previous)
    )


def split_assignment(statement: Statement) -> tuple[Tokens, Tokens]:
    """Return what stands left and right of the equals sign. Without one, all is on the right."""
    tokens = statement.tokens
    for place, token in enumerate(tokens):
        if token.text == "=" and not token.bracket:
            return tokens[:place], tokens[place + 1 :]
    return [], tokens


def wrap(expression: Tokens, call: str) -> None:
    """Make an expression the last argument of a call, which is given up to there."""
    expression[0].opens = call + expression[0].opens
    expression[-1].closes += ")"


def quoted(text: str) -> str:
    """Return a literal for a row of characters."""
    return "'" + text.replace("'", "''") + "'"
