import pytest


def outside(items):
    for item in items:
        assert item


class Grandparent:
    def far(self, items):
        for item in items:
            assert item


class Parent(Grandparent):
    def near(self):
        assert self


class TestChild(Parent):
    def own(self):
        assert self

    def test_every_distance(self):
        self.own()
        self.near()
        self.far([1])
        outside([1])

    def test_rotten_inside_the_far_helper(self):
        self.far([])

    def test_call_never_runs(self):
        for _ in []:
            self.near()

    def test_assertions_never_run(self):
        for item in []:
            assert item
            assert item > 1

    @pytest.mark.skip
    def test_skipped(self):
        self.own()
