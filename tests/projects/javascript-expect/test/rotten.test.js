const { Shelf } = require('../src/shelf.cjs');

const { fn } = globalThis.vi ?? jest;

test('a loop over nothing', () => {
  const shelf = new Shelf('Emma');
  for (const title of shelf.overdue()) {
    expect(title).toBe('Emma'); // expect: fully-rotten empty-loop error
  }
});

test('a handler that is never entered', () => {
  try {
    new Shelf().add('Emma');
  } catch (error) {
    expect(error).toBeInstanceOf(RangeError); // expect: fully-rotten no-exception error
  }
});

test('a promise that nobody awaits', () => {
  new Shelf().lend('Emma').then((title) => {
    expect(title).toBe('Emma'); // expect: fully-rotten never-called error
  });
});

test('a rejection that does not come', async () => {
  await new Shelf().holds('Emma').catch((error) => {
    expect(error.message).toBe('no such book'); // expect: fully-rotten never-called error
  });
});

test('a failure that the code under test swallows', () => {
  const shelf = new Shelf();
  shelf.onAdd((title) => {
    expect(title).toBe('Kim'); // expect: swallowed-failure caught error
  });
  shelf.add('Emma');
});

test('a handler that would swallow a failure', () => {
  try {
    expect(new Shelf().isBare()).toBe(true); // expect: cannot-fail swallowed error
  } catch (error) {
    console.log(error.name);
  }
});

test('chains that stop short', () => {
  const shelf = new Shelf('Emma');
  expect(shelf.isBare()).toBeFalsy; // expect: cannot-fail unfinished error
  expect(shelf.titles.length === 1); // expect: cannot-fail unfinished error
});

test('values that are always true', () => {
  const shelf = new Shelf('Emma');
  expect(shelf.holds('Kim')).toBeTruthy(); // expect: cannot-fail always-true error
  expect(shelf.isBare).toBeTruthy(); // expect: cannot-fail always-true warning
  expect(shelf.titles.filter((title) => title === 'Kim')).toBeTruthy(); // expect: cannot-fail always-true warning
});

test('a comparison that nothing reads', () => {
  new Shelf().titles.length === 1; // expect: cannot-fail dropped-result warning
});

test('all of nothing', () => {
  const late = new Shelf('Emma').overdue();
  expect(late.every((title) => title === 'Kim')).toBe(true); // expect: cannot-fail vacuous warning
});

test('a slip that any error satisfies', () => {
  expect(() => new Shelve().add('')).toThrow(); // expect: cannot-fail broad-raises error
});

test('a second try', () => {
  const shelf = new Shelf();
  expect(() => {
    shelf.add('');
    shelf.add(null); // expect: cannot-fail unreached-call error
  }).toThrow(RangeError);
});

test('its own sum', () => {
  const count = 1 + 1;
  expect(count).toBe(2); // expect: cannot-fail never-exercised warning
});

test('a promise that settles in time by luck', () => {
  new Shelf().holds('Emma').then((holds) => {
    expect(holds).toBe(false); // expect: cannot-fail unfinished warning
  });
});

test('an assertion for a failure', () => {
  if (!new Shelf().isBare()) {
    expect(true).toBe(false); // expect: missed-fail constant-false warning
  }
  expect(fn()).not.toHaveBeenCalled();
});
