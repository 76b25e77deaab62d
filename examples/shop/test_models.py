import runpy
import unittest


class Total(unittest.TestCase):
    def test_it_adds_the_prices(self) -> None:
        self.assertEqual(runpy.run_path("src/shop/models.py")["total"]([1, 2]), 3)
