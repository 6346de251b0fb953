"""The decorator."""

import functools
import inspect
from collections.abc import Callable, Generator
from inspect import Parameter
from typing import Any, TypeVar, cast, overload

from ._core import Frame, frame

Function = TypeVar("Function", bound=Callable[..., Any])


class _TimedResumptions(Generator[Any, Any, Any]):
    """Stands for a generator or coroutine, with a frame that is open only while that one runs."""

    def __init__(self, block: Frame, suspended: Generator[Any, Any, Any]) -> None:
        self._block = block
        self._suspended = suspended

    def __await__(self) -> Generator[Any, Any, Any]:
        return self

    def send(self, value: Any) -> Any:
        with self._block:
            return self._suspended.send(value)

    def throw(self, *exception: Any) -> Any:
        with self._block:
            return self._suspended.throw(*exception)

    def close(self) -> None:
        with self._block:
            self._suspended.close()


def _parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    """Those of a plain function. Any other callable is given whatever comes."""
    if inspect.isfunction(function) and not hasattr(function, "__signature__"):
        return list(inspect.signature(function, follow_wrapped=False).parameters.values())
    return [Parameter("args", Parameter.VAR_POSITIONAL), Parameter("kwargs", Parameter.VAR_KEYWORD)]


def _wrap_resumable(function: Callable[..., Any], block: Frame, template: str) -> Any:
    """Compiles a generator or coroutine function that has the same parameters as `function`.

    Such a function runs no code when it is called, so only its own parameters can refuse wrong
    arguments at the call. A plain wrapper could, but `inspect` would no longer see its kind.
    """
    parameters = _parameters_of(function)
    bare = [Parameter(each.name, each.kind) for each in parameters]
    passed = (f"{each}={each}" if each.kind is each.KEYWORD_ONLY else str(each) for each in bare)
    call = f"_timebook_resume(_timebook_function({', '.join(passed)}))"
    scope: dict[str, Any] = {
        "_timebook_function": function,
        "_timebook_resume": functools.partial(_TimedResumptions, block),
    }
    exec(compile(template.format(inspect.Signature(bare), call), "<timebook.timed>", "exec"), scope)
    wrapper = scope["timed"]
    optional = [each for each in parameters if each.default is not each.empty]
    wrapper.__defaults__ = tuple(p.default for p in optional if p.kind is not p.KEYWORD_ONLY)
    wrapper.__kwdefaults__ = {p.name: p.default for p in optional if p.kind is p.KEYWORD_ONLY}
    return wrapper


def _wrap(function: Function, name: str | None) -> Function:
    if isinstance(function, (staticmethod, classmethod, property)):
        raise TypeError(f"put @timebook.timed below @{type(function).__name__}")
    if not callable(function) or inspect.isclass(function):
        raise TypeError(f"timed needs a function or an account's name, not {function!r}")
    if inspect.isasyncgenfunction(function):
        raise TypeError("timed cannot time an async generator: use timebook.frame inside it")
    if name is None and not hasattr(function, "__qualname__"):
        raise TypeError(f"{function!r} has no name: give one, as in timed('solve')(function)")
    block = frame(function.__qualname__ if name is None else name)

    def timed_function(*args: Any, **kwargs: Any) -> Any:
        with block:
            return function(*args, **kwargs)

    wrapper = timed_function
    if inspect.isgeneratorfunction(function):
        wrapper = _wrap_resumable(function, block, "def timed{}: return (yield from {})")
    elif inspect.iscoroutinefunction(function):
        wrapper = _wrap_resumable(function, block, "async def timed{}: return await {}")
    return cast(Function, functools.wraps(function)(wrapper))


@overload
def timed(name: str, /) -> Callable[[Function], Function]: ...
@overload
def timed(function: Function, /) -> Function: ...
def timed(target: str | Callable[..., Any], /) -> Callable[..., Any]:
    """Times every call: `@timed` under the function's qualified name, or `@timed("name")`.

    A generator or coroutine is timed while it runs, and each resumption counts as a call.
    """
    if isinstance(target, str):
        return functools.partial(_wrap, name=target)
    return _wrap(target, None)
