"""Send a rich model or JSON Schema in strict mode, and get the answer back in its own shape."""

import os

from . import _native
from ._checks import Guard, check
from ._codec import Api, Codec
from ._errors import (
    ApiError,
    CheckError,
    CodecError,
    IncompleteError,
    InvalidJsonError,
    NoOutputError,
    RefusalError,
    RequestError,
    SchemaError,
)
from ._records import Call, Finding, Problem, Residual
from ._tools import Tools

__all__ = [
    "Api",
    "ApiError",
    "Call",
    "CheckError",
    "Codec",
    "CodecError",
    "Finding",
    "Guard",
    "IncompleteError",
    "InvalidJsonError",
    "NoOutputError",
    "Problem",
    "RefusalError",
    "RequestError",
    "Residual",
    "SchemaError",
    "Tools",
    "check",
]

if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_native.wait_for_calls, after_in_child=_native.forget_calls)
