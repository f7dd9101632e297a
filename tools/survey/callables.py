"""What a function or class accepts, and whether it is deprecated. Keeps to Python 3.7."""
import dis
import inspect
import re
import types

# Keywords that some Keras takes out of `**kwargs` by other means than a string in a constructor.
_HIDDEN_KEYWORDS = ("lr", "decay", "batch_input_shape", "batch_size", "input_dim", "input_length", "input_shape",
                    "weights", "dynamic", "implementation", "time_major", "activity_regularizer", "autocast")
_NO_KEYWORD = "no_such_keyword"


def parameters_of(function, bound):
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return None
    return parameters[1:] if bound and parameters and parameters[0].kind != parameters[0].VAR_POSITIONAL else parameters


def signature_of(function, bound, keywords=None):
    """The parameters as text, such as `(value,axis=,*,name=)`, or `?`. `keywords` is all that `**kwargs` takes."""
    parameters = parameters_of(function, bound)
    if parameters is None or any(one.kind == one.POSITIONAL_ONLY for one in parameters):
        return "?"
    if keywords is not None:
        parameters = parameters[:-1] + [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in sorted(keywords)]
    parts = []
    for parameter in parameters:
        if parameter.kind == parameter.VAR_POSITIONAL:
            parts.append("*" + parameter.name)
        elif parameter.kind == parameter.VAR_KEYWORD:
            parts.append("**" + parameter.name)
        else:
            if parameter.kind == parameter.KEYWORD_ONLY and not any(part.startswith("*") for part in parts):
                parts.append("*")
            parts.append(parameter.name + ("" if parameter.default is parameter.empty else "="))
    return "(" + ",".join(parts) + ")"


def accepted_keywords(cls, samples):
    """What a Keras constructor's `**kwargs` takes, found by trying. None if it takes anything, or trying fails.

    One of `samples` must do for each required parameter.
    """
    parameters = parameters_of(cls.__init__, bound=True)
    if not parameters or parameters[-1].kind != parameters[-1].VAR_KEYWORD:
        return None
    count = sum(one.default is one.empty and one.kind == one.POSITIONAL_OR_KEYWORD for one in parameters)

    def complaint(arguments, *keywords):
        try:
            cls(*arguments, **dict.fromkeys(keywords, 1))
        except Exception as error:
            return re.sub(r"\s+", " ", str(error))
        return ""

    arguments = next((one for one in ([sample] * count for sample in samples) if not complaint(one)), None)
    refusal = "" if arguments is None else complaint(arguments, _NO_KEYWORD)
    if _NO_KEYWORD not in refusal:
        return None
    wording = refusal[:refusal.index(_NO_KEYWORD)][:30] or refusal[:40]
    candidates = set(_HIDDEN_KEYWORDS)
    for base in cls.__mro__:
        for name, function in vars(base).items():
            if name in ("__init__", "__new__", "_process_kwargs"):
                candidates.update(_words_in(function))
    candidates -= {one.name for one in parameters} | {"self", "cls"}
    return {
        name for name in candidates if not complaint(arguments, name).startswith(wording.replace(_NO_KEYWORD, name))
    }


def _code_of(function):
    function = getattr(function, "fset", None) or getattr(function, "__func__", function)
    return getattr(inspect.unwrap(function), "__code__", None) if isinstance(function, types.FunctionType) else None


def _words_in(function):
    """Its parameters, and the identifiers among its strings."""
    code = _code_of(function)
    pending = [] if code is None else [*code.co_varnames[:code.co_argcount + code.co_kwonlyargcount], *code.co_consts]
    for item in pending:
        if isinstance(item, (tuple, frozenset)):
            pending.extend(item)
        elif isinstance(item, types.CodeType):
            pending.extend(item.co_consts)
        elif isinstance(item, str) and re.fullmatch(r"[a-z]\w*", item):
            yield item


def attributes_set_by(cls):
    """The attributes that the class's own methods assign, on any object."""
    codes = filter(None, map(_code_of, vars(cls).values()))
    return {step.argval for code in codes for step in dis.get_instructions(code) if step.opname == "STORE_ATTR"}


def deprecation_of(value):
    """`*` if the whole is deprecated, or else the parameters that are, going by the notice in its docstring."""
    manual = getattr(value, "__doc__", None)
    if not isinstance(manual, str):
        return ""
    if re.search(r"THIS (FUNCTION|CLASS) IS DEPRECATED|\A\s*DEPRECATED\b|\n *DEPRECATED:\n", manual):
        return "*"
    lists = re.findall(r"SOME ARGUMENTS ARE DEPRECATED: `\(([\w, ]+)\)`", manual)
    return " ".join(sorted({name for names in lists for name in re.findall(r"\w+", names)}))
