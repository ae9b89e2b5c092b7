const { Worker } = require('node:worker_threads');
const { Shelf } = require('../src/shelf.cjs');
const { expectTitles } = require('./checks.cjs');

const runner = globalThis.vi ?? jest;

afterEach(() => {
  runner.useRealTimers();
});

test.each([[[]], [['Emma']]])('cases are judged together: %j', (titles) => {
  for (const title of new Shelf(...titles).titles) expect(title).toBe('Emma');
});

test.concurrent('the slower of two', async () => {
  expect(await new Shelf().lend('Emma')).toBe('Emma');
});

test.concurrent('the faster of two', async () => {
  expect(await new Shelf().holds('Emma')).toBe(false);
});

test('a fake clock', async () => {
  runner.useFakeTimers();
  const lent = new Shelf().lend('Emma').then((title) => expect(title).toBe('Emma'));
  runner.runAllTimers();
  await lent;
});

test('a helper that is expected to fail', () => {
  expectTitles(expect, new Shelf(), 0);
  expect(() => expectTitles(expect, new Shelf(), 1)).toThrow('length');
});

test('a function that runs from its text', async () => {
  function work() {
    require('node:assert').ok(process.pid);
  }
  const worker = new Worker(`(${work})()`, { eval: true });
  expect(await new Promise((resolve) => worker.on('exit', resolve))).toBe(0);
});

test('an inline snapshot on the line of its test', () => expect(new Shelf().isBare()).toMatchInlineSnapshot(`true`));

test('a promise that is awaited', async () => {
  await expect(new Shelf().holds('Emma')).resolves.toBe(false);
});

test('a failure that is turned into a value', () => {
  let failed = false;
  try {
    expect(new Shelf().isBare()).toBe(false);
  } catch {
    failed = true;
  }
  expect(failed).toBe(true);
});

test.skip('a skipped test', () => {
  expect(new Shelf().isBare()).toBe(false);
});
