test('a file that no runner takes', () => { // expect: never-run not-collected warning
  expect(process.title).not.toBe('');
});
