class Shelf {
  #listeners = [];

  constructor(...titles) {
    this.titles = titles;
  }

  add(title) {
    if (!title) throw new RangeError('a book needs a title');
    this.titles.push(title);
    for (const listener of this.#listeners) {
      try {
        listener(title);
      } catch {}
    }
  }

  onAdd(listener) {
    this.#listeners.push(listener);
  }

  isBare() {
    return this.titles.length === 0;
  }

  overdue() {
    return [];
  }

  async holds(title) {
    return this.titles.includes(title);
  }

  lend(title) {
    return new Promise((resolve) => setTimeout(resolve, 150, title));
  }
}

module.exports = { Shelf };
