import threading
import unittest

import testtools
from twisted.trial import unittest as trial


class WithTesttools(testtools.TestCase):
    def test_receipt(self):
        for line in "".splitlines():
            self.assertIn("tea", line)  # expect: fully-rotten empty-loop error

    def test_title(self):
        self.assertEqual("tea".title(), "Tea")


class WithTrial(trial.TestCase):
    def test_stock(self):
        for name in "".split():
            self.assertIn("milk", name)  # expect: fully-rotten empty-loop error

    def test_upper(self):
        self.assertEqual("tea".upper(), "TEA")


class OnAThread(unittest.TestCase):
    def run(self, result=None):
        thread = threading.Thread(target=super().run, args=[result])
        thread.start()
        thread.join()

    def test_swallowed(self):
        try:
            self.assertEqual(len("tea"), 4)  # expect: swallowed-failure caught error
        except Exception:
            pass


class WithItsOwnCall(unittest.TestCase):
    def __call__(self, result=None):
        result.startTest(self)
        getattr(self, self._testMethodName)()
        result.addSuccess(self)
        result.stopTest(self)

    def test_orders(self):
        for order in "".split():
            self.assertIn("tea", order)  # expect: fully-rotten empty-loop error
