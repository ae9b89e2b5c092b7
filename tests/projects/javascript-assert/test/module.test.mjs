import { strictEqual } from 'node:assert';
import shelves from '../src/shelf.cjs';

const { it } = globalThis.it ? globalThis : await import('node:test');

it('returns early', function () {
  if (!process.env.SHELF_PRINTER) return;
  strictEqual(new shelves.Shelf().isBare(), true); // expect: missed-skip early-return warning
});
