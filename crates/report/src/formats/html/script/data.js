"use strict";

// The report's data, and what every part of the page needs. The files of this folder make one script.

/**
 * @typedef {[line: number, from: number, to: number, tone: string, label: string]} Mark
 * @typedef {{extent: number[], ranges: number[][], marks: Mark[], hiddenSites: number[]}} Excerpt
 * @typedef {[id: string, outcome: string, path: ?string]} Test
 * @typedef {{id: string, kind: string, reason: string, level: string, title: string, cause: ?string,
 *   help: ?string, failure: ?string, accepted?: string, path: string, line: ?number,
 *   place: ?string, function: string, tests: number[], source: Excerpt}} Finding
 * @typedef {Node|string|false|0|null|undefined} Child A falsy child is left out.
 */

/**
 * @typedef {object} Data What `mod.rs` writes.
 * @property {string} project
 * @property {string} version
 * @property {number} runs
 * @property {{name: string, command: string, date: ?string}[]} parts
 * @property {?string} failure
 * @property {?string} partial
 * @property {string[]} leftOut
 * @property {{inAll: ?string, others: {cause: string, subjects: string[]}[]}} unobserved
 * @property {?string} nothingFound
 * @property {string} totals
 * @property {Test[]} tests
 * @property {boolean} notes
 * @property {string[]} kinds
 * @property {Record<string, string>} gists
 * @property {Finding[]} findings
 * @property {Record<string, Record<number, string>>} files The lines that some finding shows.
 * @property {string[]} notices
 */

const LEVELS = ["error", "warning", "note", "accepted"];
/** Lists are capped, because one helper can be rotten in every test of a suite. */
const MOST_LISTED = 100;

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const field = /** @type {HTMLInputElement} */ (byId("search"));
/** @type {Data} */
const data = JSON.parse(byId("data").textContent);
const findings = data.findings;

/**
 * Strings become text nodes. Nothing on this page is ever parsed as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string|number|boolean>} attributes @param {...Child} children
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {number} number @param {string} noun */
function count(number, noun) {
  const plural = number === 1 || noun === "accepted" ? "" : "s";
  return `${number.toLocaleString("en")} ${noun}${plural}`;
}

/** Counts the findings by level, and omits the levels that have none. @param {Finding[]} some */
function tally(some) {
  const counts = LEVELS.map((level) => ({ level, number: some.filter((it) => it.level === level).length }));
  return counts.filter(({ number }) => number > 0);
}

/**
 * Draws the start of a list, with a button that shows the rest.
 * @template T
 * @param {T[]} items @param {(item: T) => Child} draw
 */
function longList(items, draw) {
  const item = (/** @type {T} */ it) => make("li", {}, draw(it));
  const shown = make("ul", {}, ...items.slice(0, MOST_LISTED).map(item));
  if (items.length > MOST_LISTED) {
    const more = make("li", {}, button(`Show ${(items.length - MOST_LISTED).toLocaleString("en")} more`, () => {
      more.remove();
      for (const it of items.slice(MOST_LISTED)) shown.append(item(it));
    }));
    shown.append(more);
  }
  return shown;
}

/** @param {string} label @param {() => void} onclick */
function button(label, onclick) {
  return Object.assign(make("button", { type: "button", class: "plain" }, label), { onclick });
}

/** @param {Finding} finding */
function placeOf({ place }) {
  return place ?? "the project";
}
