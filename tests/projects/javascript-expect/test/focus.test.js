const { Shelf } = require('../src/shelf.cjs');

test.only('the one with the focus', () => { // expect: never-run focused error
  expect(new Shelf().isBare()).toBe(true);
});

test('its neighbour', () => {
  expect(new Shelf('Emma').isBare()).toBe(false);
});
