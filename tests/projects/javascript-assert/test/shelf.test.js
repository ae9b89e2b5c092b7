const assert = require('node:assert');
const { expect } = require('chai');
const { Shelf } = require('../src/shelf.cjs');

const { describe, it } = globalThis.it ? globalThis : require('node:test');

describe('a shelf', () => {
  it('has a callback for each of nothing', () => {
    new Shelf('Emma').overdue().forEach((title) => {
      assert.strictEqual(title, 'Emma'); // expect: fully-rotten never-called error
    });
  });

  it('asserts after its end', () => {
    setTimeout(() => {
      assert.ok(new Shelf().isBare()); // expect: fully-rotten never-called error
    }, 50);
  });

  it('waits while that timer fires', async () => {
    assert.strictEqual(await new Shelf().lend('Emma'), 'Emma');
  });

  it('does not await a rejection', () => {
    assert.doesNotReject(new Shelf().lend('Emma')); // expect: cannot-fail unfinished error
  });

  it('asserts behind the line that throws', () => {
    const shelf = new Shelf();
    assert.throws(() => {
      shelf.add('');
      assert.ok(shelf.isBare()); // expect: fully-rotten after-exception error
    }, RangeError);
  });

  it('takes a number for a message', () => {
    assert.ok(new Shelf('Emma').titles.length, 2); // expect: cannot-fail wrong-argument error
  });

  it('ends in a method of Chai', () => {
    expect(new Shelf().isBare()).to.be.true;
    expect(() => new Shelf().add('')).to.throw; // expect: cannot-fail unfinished error
  });

  it('has the message that Node quotes', () => {
    assert.throws(() => assert.ok(new Shelf('Emma').isBare()), { message: /\n {2}assert\.ok\(new Shelf/ });
  });

  it('guards against an error', async () => {
    await new Shelf().holds('Emma').catch((error) => expect(error).to.be.undefined);
    assert.ok(new Shelf().isBare());
  });
});
