import asyncio
import threading
import unittest

from .checks import all_true

ONE = 1


class Plain(unittest.TestCase):
    def setUp(self):
        self.items = []
        if self.items:
            self.assertTrue(self.items[0])  # expect: context-dependent branch-not-taken warning

    def test_helper(self):
        all_true(self.items)

    def test_subtests_are_judged_together(self):
        for number in (1, 2):
            with self.subTest(number=number):
                if number == 1:
                    self.assertEqual(number, ONE)
                else:
                    self.assertNotEqual(number, ONE)

    def test_a_skipped_subtest_excuses(self):
        for number in (1, 2):
            with self.subTest(number=number):
                if number == 2:
                    self.skipTest("not this one")
                self.assertEqual(number, ONE)
                for item in self.items:
                    self.assertTrue(item)  # expect: fully-rotten empty-loop note

    def test_thread(self):
        def work():
            self.assertEqual(ONE, 2)  # expect: swallowed-failure other-thread error

        thread = threading.Thread(target=work)
        thread.start()
        thread.join()

    async def test_coroutine_that_no_runner_awaits(self):
        self.assertEqual(ONE, 2)  # expect: fully-rotten never-called error

    @unittest.skip("not today")
    def test_skipped(self):
        self.assertEqual(ONE, 2)

    @unittest.expectedFailure
    def test_expected_to_fail(self):
        self.assertEqual(ONE, 2)
        self.assertEqual(ONE, 3)


class Asynchronous(unittest.IsolatedAsyncioTestCase):
    async def test_after_the_raising_await(self):
        async def fail():
            raise ValueError

        await asyncio.sleep(0)
        with self.assertRaises(ValueError):
            await fail()
            self.assertEqual(ONE, 2)  # expect: fully-rotten after-exception error


def test_function_that_unittest_cannot_see():  # expect: never-run not-collected error
    assert ONE == 2


def test_suite():
    return unittest.defaultTestLoader.loadTestsFromName(__name__)
