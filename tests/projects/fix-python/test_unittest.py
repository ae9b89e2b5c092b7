import sys
import unittest

import till


def positive(amount):
    if amount < 0:
        assert False, "negative"


class Base(unittest.TestCase):
    pass


class TillCase(Base):
    def test_forced_failures(self):
        positive(1)
        for _ in till.refunds():
            assert False
            self.assertEqual(1, 2, msg="not equal")
            self.assertTrue(
                False,  # cannot be
                "a refund",
            )

    def test_early_return(self):
        if sys.platform != "plan9":
            return
        self.assertEqual(till.charge(1), 2)

    def test_return_in_a_subtest(self):
        with self.subTest():
            if sys.platform != "plan9":
                return
        self.assertEqual(till.charge(1), 2)

    def test_fail_is_caught_by_its_own_try(self):
        try:
            till.charge(1)
            self.fail("no error")
        except AssertionError:
            pass

    def test_empty_while(self):
        pending = []
        while pending:
            self.assertTrue(pending.pop())

    def test_no_with(self):
        self.assertRaises(ValueError)
        amount = 1
        till.charge(amount)
        self.assertEqual(amount, 1)

    def test_meant_to_compare(self):
        self.assertTrue("one", till.charge(1))


class RefundTests(unittest.TestCase):
    def setUp(self):
        super(RefundTests, self).setUp()

    def test_none(self):
        self.assertEqual(list(till.refunds()), [])


class RefundTests(unittest.TestCase):
    def test_other(self):
        self.assertEqual(till.charge(1), 1)
