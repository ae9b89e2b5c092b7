def all_positive(numbers):
    for number in numbers:
        assert number > 0  # expect: fully-rotten empty-loop note


def all_short(words):
    for word in words:
        assert len(word) < 5  # expect: fully-rotten empty-loop error
