"""Runs .tflite models with Snug, and plans and compiles them for microcontrollers."""

from . import _native
from ._commands import PlanOptions, compile, plan
from .interpreter import Interpreter, OpResolverType, SignatureRunner

__version__: str = _native.version().decode()
__all__ = ["Interpreter", "OpResolverType", "PlanOptions", "SignatureRunner", "__version__", "compile", "plan"]
