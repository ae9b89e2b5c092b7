import unittest

from shop import Cart


class CartTest(unittest.TestCase):
    def setUp(self):
        self.cart = Cart()
        self.cart.add("tea", 4)

    def test_total(self):
        self.assertEqual(self.cart.total(), 4)

    def test_receipt(self):
        for line in self.cart.receipt_lines():
            self.assertIn("tea", line)
