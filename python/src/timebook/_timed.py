"""The decorator."""

import functools
import inspect
from collections.abc import Callable, Generator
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

    def timed_generator(*args: Any, **kwargs: Any) -> Any:
        return (yield from _TimedResumptions(block, function(*args, **kwargs)))

    async def timed_coroutine(*args: Any, **kwargs: Any) -> Any:
        return await _TimedResumptions(block, function(*args, **kwargs))

    wrapper = timed_function
    if inspect.isgeneratorfunction(function):
        wrapper = timed_generator
    elif inspect.iscoroutinefunction(function):
        wrapper = timed_coroutine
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
