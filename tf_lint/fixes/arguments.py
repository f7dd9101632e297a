"""Editing a call's arguments."""
from __future__ import annotations

import libcst as cst

from tf_lint.api.signature import Signature
from tf_lint.fixes.expressions import Expression, separated
from tf_lint.fixes.patches import Patch, Withheld
from tf_lint.source.tree import Span, Tree


class Argument(Expression):
    def __init__(self, tree: Tree, syntax: cst.Arg, is_last_positional: bool) -> None:
        super().__init__(tree, syntax.value)
        self.keyword = syntax.keyword
        self._is_last_positional = is_last_positional

    def name(self, keyword: str) -> list[Patch]:
        """Pass it under this keyword."""
        if self.keyword is not None:
            return [Patch(*self.tree.span(self.keyword), keyword)]
        if not self._is_last_positional:
            raise Withheld
        return [Patch(self.span.start, self.span.start, keyword + "=")]


class Call:
    def __init__(self, tree: Tree, node: cst.Call, signature: Signature) -> None:
        if any(argument.star for argument in node.args):
            raise Withheld
        self.tree = tree
        self.node = node
        count = sum(argument.keyword is None for argument in node.args)
        arguments = [Argument(tree, syntax, index == count - 1) for index, syntax in enumerate(node.args)]
        self.positional = arguments[:count]
        self.keywords = {argument.keyword.value: argument for argument in arguments if argument.keyword}
        self._by_parameter = dict(zip(signature.positional, self.positional)) | self.keywords

    def __contains__(self, parameter: str) -> bool:
        return parameter in self._by_parameter

    def __getitem__(self, parameter: str) -> Argument:
        if parameter not in self:
            raise Withheld
        return self._by_parameter[parameter]

    def set(self, parameter: str, text: str) -> list[Patch]:
        """Give the parameter this value, as a new keyword if it had none."""
        if parameter in self:
            return self[parameter].replace(text)
        if not self.node.args:
            end = self.tree.span(self.node).end - 1
            return [Patch(end, end, f"{parameter}={text}")]
        last = self.node.args[-1].value
        if isinstance(last, cst.GeneratorExp) and not last.lpar:
            raise Withheld
        source, end = self.tree.source, self.tree.span(last, parentheses=True).end
        start = source.location(self.tree.span(self.node.args[-1]).start)
        indent = source.line(start.row)[:start.column - 1]
        closing_row = source.location(self.tree.span(self.node).end).row
        if isinstance(self.node.args[-1].comma, cst.Comma) and indent.isspace() and source.text[end] == "," and (
                closing_row > source.location(end).row):  # One argument a line.
            offset = source.row_starts[closing_row - 1]
            return [Patch(offset, offset, f"{indent}{parameter}={text},{source.newline}")]
        return [Patch(end, end, f", {parameter}={text}")]


def method_to_function(tree: Tree, member: cst.Attribute, call: cst.Call | None, function: str) -> list[Patch]:
    """Turn `x.member` into `function(x)`, or with its call `x.member(a)` into `function(x, a)`."""
    text = tree.source.text
    receiver, name = tree.span(member.value, parentheses=True), tree.span(member.attr)
    dot, end, rest = text.rindex(".", 0, name.start), name.end, ")"
    if call is not None:
        end, rest = text.index("(", name.end) + 1, ", " if call.args else ""
    if text[dot + 1:name.start].strip(" \t") or call and member.rpar or tree.has_comment(Span(dot, end)):
        raise Withheld
    return [
        Patch(receiver.start, receiver.start, separated(text, receiver.start, function + "(")),
        Patch(dot, end, rest),
    ]
