def all_true(items):
    for item in items:
        assert item  # expect: fully-rotten empty-loop error
