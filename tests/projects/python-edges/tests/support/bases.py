class Contract:
    def make(self):
        raise NotImplementedError

    def verify(self, item):
        raise NotImplementedError

    def test_every_item(self):
        for item in self.make():
            self.verify(item)  # expect: fully-rotten empty-loop error
