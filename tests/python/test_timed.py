import asyncio
import functools
import inspect
import unittest

from support import WhileTiming, call_paths, misuse

import timebook


class Solver:
    @timebook.timed
    def advance(self, steps, *, scale=1):
        """Advances."""
        return steps * scale


@timebook.timed
def descend(depth):
    return descend(depth - 1) if depth else "bottom"


@timebook.timed
def echo(log):
    try:
        log.append((yield "first"))
        yield "second"
    except KeyError:
        yield "caught"
    finally:
        with timebook.frame("cleanup"):
            log.append("closed")
    return "done"


@timebook.timed
async def task(name):
    await asyncio.sleep(0 if name != "endless" else 1000)
    with timebook.frame(name):
        return name


class Timed(WhileTiming):
    def test_a_method_keeps_its_face(self):
        self.assertEqual(Solver().advance(2, scale=3), 6)
        self.assertEqual(call_paths(), {"Solver.advance": 1})
        self.assertEqual(Solver.advance.__doc__, "Advances.")
        self.assertEqual(str(inspect.signature(Solver().advance)), "(steps, *, scale=1)")

    def test_an_exception_passes(self):
        self.assertRaises(ValueError, timebook.timed("parse")(lambda: int("x")))
        self.assertEqual(call_paths(), {"parse": 1})

    def test_recursion_past_the_limit_goes_on(self):
        self.assertEqual(descend(350), "bottom")
        self.assertEqual(misuse(), {"descend"})

    def test_a_generator_is_timed_only_while_it_runs(self):
        log = []
        items = echo(log)
        self.assertEqual(next(items), "first")
        with timebook.frame("consumer"):
            self.assertEqual(items.send("sent"), "second")
        self.assertEqual(items.throw(KeyError()), "caught")
        self.assertRaisesRegex(StopIteration, "done", next, items)
        self.assertEqual(log, ["sent", "closed"])
        expected = {"echo": 3, "echo/cleanup": 1, "consumer": 1, "consumer/echo": 1}
        self.assertEqual(call_paths(), expected)

    def test_wrong_arguments_raise_at_the_call(self):
        self.assertRaisesRegex(TypeError, r"echo\(\) missing .* 'log'", echo)
        self.assertRaisesRegex(TypeError, r"task\(\) takes 1", task, 1, 2)
        self.assertTrue(inspect.isgeneratorfunction(echo))

    def test_a_generator_gets_every_kind_of_argument(self):
        def items(a, b=2, /, block=3, *rest, function, e=5, **more):
            yield a, b, block, rest, function, e, more

        for target in items, functools.partial(items, 0):
            timed = timebook.timed("items")(target)
            for args, kwargs in ((1,), {}), ((1, 6, 7, 8), {"e": 9, "a": 10}):
                expected = list(target(*args, function=4, **kwargs))
                self.assertEqual(list(timed(*args, function=4, **kwargs)), expected)

    def test_closing_a_generator_reaches_it(self):
        items = echo([])
        next(items)
        items.close()
        self.assertEqual(call_paths(), {"echo": 2, "echo/cleanup": 1})

    def test_tasks_do_not_nest_in_each_other(self):
        async def main():
            endless = asyncio.create_task(task("endless"))
            self.assertEqual(await asyncio.gather(task("a"), task("b")), ["a", "b"])
            endless.cancel()
            with self.assertRaises(asyncio.CancelledError):
                await endless

        self.assertTrue(inspect.iscoroutinefunction(task))
        asyncio.run(main())
        self.assertEqual(call_paths(), {"task": 6, "task/a": 1, "task/b": 1})
        self.assertEqual(misuse(), set())

    def test_what_cannot_be_timed(self):
        async def stream():
            yield

        for target, cause in [
            (3, "needs a function"),
            (Solver, "needs a function"),
            (staticmethod(len), "below @staticmethod"),
            (functools.partial(len), "has no name"),
            (stream, "async generator"),
        ]:
            with self.subTest(cause), self.assertRaisesRegex(TypeError, cause):
                timebook.timed(target)


unittest.main()
