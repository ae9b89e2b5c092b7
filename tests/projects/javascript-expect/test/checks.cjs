exports.expectTitles = (expect, shelf, count) => {
  expect(shelf.titles).toHaveLength(count);
};
