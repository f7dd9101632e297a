"""The aliases that NumPy has removed since the releases that went with TensorFlow 1."""
from __future__ import annotations

import re
from collections.abc import Iterator

from tf_lint.api.releases import Release
from tf_lint.api.rewrite import pairs
from tf_lint.fixes.patches import Patch
from tf_lint.fixes.switches import offset_of
from tf_lint.migrate.edits import Edit
from tf_lint.migrate.outline import Outline, Reference
from tf_lint.source.text import Source

_FIRST_WITH_NUMPY_2 = Release(2, 18)

BUILTINS = pairs("float=float int=int object=object str=str complex=complex unicode=str")
RENAMED = pairs("""
    Inf=inf Infinity=inf infty=inf PINF=inf NaN=nan NAN=nan float_=float64 complex_=complex128 cfloat=complex128
    singlecomplex=complex64 longfloat=longdouble string_=bytes_ unicode_=str_ bool8=bool_ int0=intp uint0=uintp
    object0=object_ str0=str_ bytes0=bytes_ product=prod cumproduct=cumprod alltrue=all sometrue=any round_=round
    mat=asmatrix typeDict=sctypeDict rank=ndim
""")
BEFORE_NUMPY_2 = pairs("bool=bool_ long=int_")
"""NumPy 1.24 removed these, and NumPy 2 has them again."""
WITH_NUMPY_2 = pairs("trapz=trapezoid")
CALLS = {"asscalar": ("asarray", ".item()"), "in1d": ("isin", ".ravel()")}
"""Each with its successor, and what follows the call."""
GONE = frozenset("asfarray cast find_common_type issubsctype issubclass_ lookfor math msort NINF NZERO PZERO sctypes "
                 "set_string_function source warnings who".split())
_EXPRESSIONS = {"NINF": "(-{np}.inf)", "PZERO": "0.0", "NZERO": "(-0.0)"}


def renamed_for(target: Release) -> dict[str, str]:
    return RENAMED | (WITH_NUMPY_2 if target >= _FIRST_WITH_NUMPY_2 else BEFORE_NUMPY_2)


def is_removed(reference: Reference, target: Release) -> bool:
    name = _name_in(reference)
    return not reference.guarded and (name in BUILTINS or name in CALLS or name in GONE or name in renamed_for(target))


def _name_in(reference: Reference) -> str:
    root, name, *_ = *reference.path.split("."), ""
    return name if root == "np" and reference.alias in ("np", "") else ""


def numpy_edits(source: Source, outline: Outline, target: Release) -> Iterator[Edit]:
    renamed = renamed_for(target)
    for reference in outline.references:
        name = _name_in(reference)
        if not name or reference.guarded or f"np.{name}" in outline.patched:
            continue
        start = offset_of(source, *reference.start)
        message = f"replace `np.{name}`"
        if not reference.ends:
            if name in renamed and source.text.startswith(name, start):
                has_alias = re.compile(r"\s+as\b").match(source.text, start + len(name))
                yield Edit(message, Patch(start, start + len(name), renamed[name] + f" as {name}" * (not has_alias)))
            continue
        package, end = (offset_of(source, *position) for position in reference.ends[:2])
        whole = "#" not in source.text[start:end] and ")" not in source.text[start:end]
        call_end = offset_of(source, *reference.call_end) if reference.call_end and len(reference.ends) == 2 else None
        if name in renamed:
            yield Edit(message, Patch(end - len(name), end, renamed[name]))
        elif whole and (name in BUILTINS or name in _EXPRESSIONS):
            text = BUILTINS.get(name) or _EXPRESSIONS[name].format(np=source.text[start:package])
            yield Edit(message, Patch(start, end, text))
        elif call_end is not None and reference.call is not None:
            is_binary = name == "fromstring" and "sep" not in reference.call.keywords and reference.call.positional < 4
            new, after = ("frombuffer", ".copy()") if is_binary else CALLS.get(name, ("", ""))
            if name == "asfarray" and reference.call == (1, (), False):
                new, after = "asarray", ".astype(float)"
            if new:
                yield Edit(message, Patch(end - len(name), end, new))
                yield Edit("", Patch(call_end, call_end, after))
    for name, position in outline.numpy_words if "numpy" in outline.imports else ():
        end = offset_of(source, *position)
        if name == "tostring":
            yield Edit("replace `tostring()`", Patch(end - len(name), end, "tobytes"))
        elif target >= _FIRST_WITH_NUMPY_2 and source.text.endswith(name, 0, end):  # It now forbids a copy.
            yield Edit("replace `copy=False` in `np.array`", Patch(end - len(name), end, "None"))
