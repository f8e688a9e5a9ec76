"""The sandbox for a lesson's Jinja expressions: only facts, in bounded time and memory.

Every intermediate value is charged by its size to a budget for the field. An operation that can
produce much more than it is given is checked before it runs.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from functools import cache, wraps
from itertools import islice
from typing import Any

import jinja2
from jinja2 import meta, nodes
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from hclust_core import InputError

from ..text.wording import memory, number
from .facts import FACT_NAMES, Facts

MAX_SOURCE_LENGTH = 5000
MAX_DEPTH = 60
MAX_VALUE_SIZE = 25_000  # characters of a text, or items of a list
MAX_INTEGER_BITS = 1000
MAX_COST = 1_000_000
_STEP_COST = 10
_FACT_COST = 1000
_TREE_COST = 50_000  # `under` can build a tree
_MAX_PRODUCT = 1_000_000  # of the sizes of an operation's operands
_WIDTH_FILTERS = {"batch", "center", "indent", "round", "slice", "tojson"}
_WIDE_FORMAT = re.compile(r"[%)][-#0 +]*(\d{0,3}\.)?(\*|\d{4})")
_STATEMENTS = (
    nodes.Output,
    nodes.For,
    nodes.If,
    nodes.Assign,
    nodes.AssignBlock,
    nodes.With,
    nodes.FilterBlock,
)
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
_TOO_LARGE = (
    f"a value is too large; the maximum is {MAX_VALUE_SIZE:,} characters or items, "
    f"or {MAX_INTEGER_BITS:,} bits for an integer"
)

_total_cost: ContextVar[int] = ContextVar("total_cost")


def render_text(source: str, facts: Mapping[str, Any]) -> str:
    """Return the template `source` with its expressions filled in from `facts`."""
    with _total_cost.set(0):
        return _compile(source, is_expression=False).render(facts)


def evaluate_expression(source: str, facts: Mapping[str, Any]) -> Any:
    """Return the value of the expression `source`, or None if it is undefined."""
    with _total_cost.set(0):
        value = vars(_compile(source, is_expression=True).make_module(dict(facts)))["result"]
    return None if isinstance(value, jinja2.Undefined) else value


def check_source(source: str, *, is_expression: bool) -> None:
    """Raise `InputError` if `source` is malformed, exceeds a limit or names an unknown fact."""
    _compile(source, is_expression=is_expression)


@cache
def _compile(source: str, *, is_expression: bool) -> jinja2.Template:
    if len(source) > MAX_SOURCE_LENGTH:
        raise InputError(f"it has {len(source):,} characters; the maximum is {MAX_SOURCE_LENGTH:,}")
    try:
        tree = _environment.parse(f"{{% set result = {source} %}}" if is_expression else source)
        _check_structure(tree)
        # Before anything generates code, since Jinja evaluates constant expressions as it does so.
        tree = _ChargeInserter().visit(tree).set_environment(_environment)
        if unknown := meta.find_undeclared_variables(tree) - FACT_NAMES:
            raise InputError(f"there is no fact named “{min(unknown)}”")
        return _environment.from_string(tree)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except SyntaxError as error:  # Python's own limits on nesting, in the generated code
        raise InputError(error.msg) from None
    except (jinja2.TemplateError, ValueError) as error:
        raise InputError(str(error)) from None


def _check_structure(node: nodes.Node, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise InputError(_TOO_DEEP)
    if isinstance(node, nodes.Stmt) and not isinstance(node, _STATEMENTS):
        raise InputError("the only tags allowed are for, if, set, with and filter")
    for child in node.iter_child_nodes():
        _check_structure(child, depth + 1)


class _ChargeInserter(NodeTransformer):
    """Passes the value of every expression through the `charge` filter."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        """Return `node` with its children transformed, wrapped if it yields a value."""
        node = super().generic_visit(node)
        is_value = isinstance(node, nodes.Expr) and not isinstance(node, nodes.Slice | nodes.NSRef)
        if is_value and getattr(node, "ctx", "load") == "load":
            return nodes.Filter(node, "charge", [], [], None, None, lineno=node.lineno)
        return node


def _add_cost(cost: int) -> None:
    _total_cost.set(_total_cost.get() + cost)
    if _total_cost.get() > MAX_COST:
        raise InputError("it takes too many operations; shorten its loops, or call fewer facts")


def _measure_size(value: Any) -> int:
    """Return the characters and items in `value`, counting those of nested containers."""
    if isinstance(value, dict):
        return _measure_size(list(value.items()))
    if isinstance(value, list | tuple):
        return 1 + sum(map(_measure_size, value))
    return max(1, len(value)) if isinstance(value, str | range) else 1


@jinja2.pass_context  # which also stops Jinja from evaluating it at compile time
def _record_value(_context: Context | None, value: Any) -> Any:
    """Return `value`, with an iterator made a list, after charging its size to the budget."""
    if isinstance(value, Iterator) and not isinstance(value, LoopContext):
        value = list(islice(value, MAX_VALUE_SIZE + 1))
    size = _measure_size(value)
    if size > MAX_VALUE_SIZE or (isinstance(value, int) and value.bit_length() > MAX_INTEGER_BITS):
        raise InputError(_TOO_LARGE)
    _add_cost(_STEP_COST + size)
    return value


def _check_expansion(operands: list[Any], *, has_counts: bool) -> None:
    """Refuse operands whose two largest sizes multiply to more than `_MAX_PRODUCT`.

    With `has_counts`, an integer is a width or a repeat count, so its size is its magnitude.
    """
    sizes = [
        abs(operand) if has_counts and isinstance(operand, int) else _measure_size(operand)
        for operand in operands
    ]
    *_, second, largest = sorted([1, 1, *sizes])
    if largest > MAX_VALUE_SIZE or largest * second > _MAX_PRODUCT:
        raise InputError(_TOO_LARGE)


def _check_format(template: Any) -> None:
    if _WIDE_FORMAT.search(str(template)):
        raise InputError("a width or precision in a format must have at most 3 digits")


def _wrap_filter(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the filter `function` with checks, which then also hold when `map` calls it."""

    @wraps(function)
    def call_filter(*args: Any, **kwargs: Any) -> Any:
        if name == "format":
            _check_format(args[0])
        # The rounded value is a number, and no count.
        operands = [*args[name == "round" :], *kwargs.values()]
        _check_expansion(operands, has_counts=name in _WIDTH_FILTERS)
        return _record_value(None, function(*args, **kwargs))

    return call_filter


def _wrap_modulo_test(function: Any) -> Callable[..., bool]:
    """Return the test `function` with a check, since its `%` formats a text."""

    def call_test(value: Any, *args: Any, **kwargs: Any) -> bool:
        _check_format(value if isinstance(value, str) else "")
        return bool(function(value, *args, **kwargs))

    return call_test


class _LessonEnvironment(ImmutableSandboxedEnvironment):
    """Jinja's own sandbox allows any public method, and those of an array can write files."""

    intercepted_binops = frozenset({"*", "**", "%"})

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """Whether this is a fact, or the like of `loop.last`."""
        is_allowed = isinstance(obj, Facts | LoopContext)
        return is_allowed and super().is_safe_attribute(obj, attr, value)

    def is_safe_callable(self, obj: Any) -> bool:
        """Whether this is a fact, which is then charged. What is undefined raises its own error."""
        if isinstance(getattr(obj, "__self__", None), Facts):
            _add_cost(_TREE_COST if obj.__func__ is Facts.under else _FACT_COST)
            return True
        return isinstance(obj, jinja2.Undefined) or obj is self.globals["range"]

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """Apply `operator`, unless its result would be too large to compute."""
        if isinstance(left, str | list | tuple) or isinstance(right, str | list | tuple):
            _check_expansion([left, right], has_counts=operator == "*")
            if operator == "%":
                _check_format(left)
        is_integer_power = operator == "**" and isinstance(left, int) and isinstance(right, int)
        if is_integer_power and (left.bit_length() - 1) * right > MAX_INTEGER_BITS:
            raise InputError(_TOO_LARGE)
        return super().call_binop(context, operator, left, right)


_environment = _LessonEnvironment(
    undefined=jinja2.StrictUndefined,
    finalize=lambda value: number(value) if isinstance(value, int | float) else value,
)
_environment.filters = {
    name: _wrap_filter(name, function)
    for name, function in {**_environment.filters, "memory": memory}.items()
} | {"charge": _record_value}
_environment.tests |= {
    name: _wrap_modulo_test(_environment.tests[name]) for name in ("divisibleby", "even", "odd")
}
