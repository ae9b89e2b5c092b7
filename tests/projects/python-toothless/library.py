LOAN_DAYS = 14


class Isbn:
    def __init__(self, digits):
        self.digits = digits

    def __eq__(self, other):
        return isinstance(other, Isbn) and self.digits == other.digits


class Shelf:
    def __init__(self, *titles):
        self.titles = list(titles)
        self.on_change = self.count

    def add(self, title):
        if not title:
            raise ValueError("a book needs a title")
        self.titles.append(title)

    def take(self, title):
        found = title in self.titles
        self.titles = [other for other in self.titles if other != title]
        return found

    def count(self):
        return len(self.titles)

    def has_title(self, title):
        return title in self.titles

    def is_bare(self):
        return not self.titles

    @property
    def stocked(self):
        return bool(self.titles)

    def starting_with(self, letter):
        return [title for title in self.titles if title.startswith(letter)]

    def search(self, letter):
        return filter(lambda title: letter in title, self.titles)

    def announce(self, board):
        for title in self.titles:
            board.post(title)

    async def holds(self, title):
        return title in self.titles


def fine(days):
    return max(0, days - LOAN_DAYS) * 10
