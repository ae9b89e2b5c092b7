import sys


def greet(name):  # verdict: tested
    print("hello", name)


def count(words):  # verdict: tested
    return len(words)


if __name__ == "__main__":
    greet(sys.argv[1])
