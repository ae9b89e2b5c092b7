"use strict";

/**
 * @typedef {[line: number, from: number, to: number, tone: string, label: string]} Mark
 * @typedef {{id: string, kind: string, reason: string, level: string, title: string,
 *   help: ?string, failure: ?string, accepted?: string, path: string, line: number,
 *   function: string, tests: string[], testCount: number, ranges: number[][], marks: Mark[]}} Finding
 */

const LEVELS = ["error", "warning", "note", "accepted"];
/** As in the style sheet. Only the rows in view exist, so a long list costs nothing. */
const ROW_HEIGHT = 58;
const SPARE_ROWS = 8;

const byId = (/** @type {string} */ id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
/** @type {Finding[]} */
const findings = data.findings;
const list = byId("list");

const state = {
  levels: new Set(["error", "warning"]),
  /** None means all. */
  kinds: new Set(),
  /** @type {Finding[]} */
  visible: [],
  position: 0,
};

/**
 * Strings become text nodes. Nothing on this page is ever parsed as markup.
 * @param {string} tag @param {Record<string, any>} attributes @param {...(Node|string|null)} children
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {number} number @param {string} noun */
function count(number, noun) {
  const plural = number === 1 || noun === "accepted" ? "" : "s";
  return `${number.toLocaleString("en")} ${noun}${plural}`;
}

/** The levels that some of these findings have, each with their number. @param {Finding[]} some */
function tally(some) {
  const counts = LEVELS.map((level) => [level, some.filter((it) => it.level === level).length]);
  return counts.filter(([, number]) => number > 0);
}

function drawHeader() {
  const open = tally(findings).filter(([level]) => level !== "accepted");
  const parts = open.flatMap(([level, number]) => [", ", make("span", { class: level }, count(number, level))]);
  const clean = findings.length ? "No new findings" : "No findings";
  byId("headline").append(...(parts.length ? parts.slice(1) : [clean]));
  document.title = `${data.project} · greenrot report`;
  for (const id of ["project", "tests", "command"]) byId(id).textContent = data[id];
  byId("version").textContent = `greenrot ${data.version}`;
  byId("failure").hidden = !data.failure;
  byId("failure").textContent = `The test command ${data.failure}. This report covers the tests that passed.`;
}

function drawChart() {
  byId("hint").hidden = !findings.length;
  const kinds = new Set([...data.kinds, ...findings.map((it) => it.kind)]);
  const rows = [...kinds].map((kind) => [kind, findings.filter((it) => it.kind === kind)]);
  const longest = Math.max(...rows.map(([, some]) => some.length));
  for (const [kind, some] of rows.filter(([, some]) => some.length)) {
    const bar = make("span", { class: "bar" });
    for (const [level, number] of tally(some)) {
      bar.appendChild(make("span", { class: level })).style.width = `${(100 * number) / longest}%`;
    }
    const words = `${kind}: ${tally(some).map(([level, number]) => count(number, level)).join(", ")}`;
    const attributes = { type: "button", "data-kind": kind, "aria-label": words, title: words };
    const total = make("span", { class: "total" }, some.length.toLocaleString("en"));
    byId("chart").appendChild(make("button", attributes, make("span", {}, kind), bar, total)).onclick = () => {
      if (!state.kinds.delete(kind)) state.kinds.add(kind);
      // A kind that has only notes would otherwise show nothing.
      if (state.kinds.has(kind) && !some.some((it) => state.levels.has(it.level))) state.levels.add(some[0].level);
      applyFilters();
    };
  }
}

function drawLevels() {
  for (const [level, number] of tally(findings)) {
    const box = make("input", { type: "checkbox", value: level });
    box.onchange = () => {
      state.levels[box.checked ? "add" : "delete"](level);
      applyFilters();
    };
    byId("levels").append(make("label", { class: level }, box, count(number, level)));
  }
}

function drawExtras() {
  const fold = (title, items) =>
    items.length && byId("extras").append(make("details", {}, make("summary", {}, title), make("ul", {}, ...items)));
  const item = (text) => make("li", {}, text);
  fold(`To tidy up (${data.notices.length})`, data.notices.map(item));
  const total = data.unobserved.reduce((sum, it) => sum + it.count, 0);
  const causes = data.unobserved.map((it) => make("li", {}, `${it.cause} (${it.count})`, make("ul", {}, ...it.subjects.map(item))));
  fold(`Not observed (${total})`, causes);
}

/** @param {Finding} [wanted] The finding to select, if it is still there. */
function applyFilters(wanted = state.visible[state.position]) {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const mentions = (finding, word) =>
    [finding.path, finding.function, ...finding.tests].some((text) => text.toLowerCase().includes(word));
  state.visible = findings.filter(
    (it) =>
      state.levels.has(it.level) &&
      (!state.kinds.size || state.kinds.has(it.kind)) &&
      words.every((word) => mentions(it, word)),
  );
  for (const box of byId("levels").querySelectorAll("input")) box.checked = state.levels.has(box.value);
  for (const button of byId("chart").children) button.setAttribute("aria-pressed", state.kinds.has(button.dataset.kind));
  byId("count").textContent = `${state.visible.length.toLocaleString("en")} of ${count(findings.length, "finding")}`;
  byId("reset").hidden = state.visible.length === findings.length;
  list.style.setProperty("--height", `${state.visible.length * ROW_HEIGHT}px`);
  select(state.visible.indexOf(wanted));
}

/** @param {number} position */
function select(position) {
  state.position = Math.max(0, Math.min(position, state.visible.length - 1));
  const top = state.position * ROW_HEIGHT;
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
  drawRows();
  drawDetail(state.visible[state.position]);
}

/** Selects a finding, and makes the page's address a link to it. @param {number} position */
function goTo(position) {
  select(position);
  if (state.visible.length) history.replaceState(null, "", `#${state.visible[state.position].id}`);
}

function drawRows() {
  const first = Math.max(0, Math.floor(list.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
  const last = first + Math.ceil(window.innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
  const rows = state.visible.slice(first, last).map((finding, offset) => {
    const position = first + offset;
    const row = make(
      "li",
      {
        id: `row-${position}`,
        class: finding.level,
        role: "option",
        "aria-selected": position === state.position,
        "aria-posinset": position + 1,
        "aria-setsize": state.visible.length,
        title: `${finding.path}:${finding.line}`,
      },
      make("p", {}, make("span", { class: "name" }, finding.function || finding.title)),
      make(
        "p",
        {},
        make("span", { class: "tag" }, finding.level),
        make("span", { class: "place" }, `${finding.kind} · ${finding.path.split("/").pop()}:${finding.line}`),
      ),
    );
    row.style.top = `${position * ROW_HEIGHT}px`;
    row.onclick = () => goTo(position);
    return row;
  });
  list.replaceChildren(...rows);
  list.setAttribute("aria-activedescendant", rows.length ? `row-${state.position}` : "");
}

/** @param {Finding} [finding] */
function drawDetail(finding) {
  const detail = byId("detail");
  detail.scrollTop = 0;
  if (!finding) {
    const text = findings.length ? "No finding passes these filters." : "greenrot found nothing in the tests that it observed.";
    return detail.replaceChildren(make("p", { class: "empty" }, text));
  }
  const section = (title, body) => make("section", {}, make("h3", {}, title), body);
  const tests = finding.tests.map((id) => make("li", {}, make("code", {}, id)));
  const hidden = finding.testCount - tests.length;
  const rule = finding.reason === finding.kind ? finding.kind : `${finding.kind} · ${finding.reason}`;
  const parts = [
    make(
      "div",
      { class: finding.level },
      make("p", { class: "quiet" }, make("span", { class: "tag" }, finding.level), ` · ${rule}`),
      make("h2", {}, finding.title),
      make("code", { class: "quiet" }, `${finding.path}:${finding.line}`),
    ),
    finding.accepted && make("p", {}, finding.accepted),
    drawSource(finding),
    finding.failure && section("The failure", make("pre", { class: "message" }, finding.failure)),
    finding.help && section("What to do", prose(finding.help)),
    tests.length && section(count(finding.testCount, "test"), make("ul", {}, ...tests, hidden && make("li", {}, `and ${hidden} more`))),
    Object.hasOwn(data.gists, finding.kind) && section(`About ${finding.kind}`, prose(data.gists[finding.kind])),
  ];
  detail.replaceChildren(...parts.filter(Boolean));
}

/** A sentence whose `quoted` parts are code. @param {string} text */
function prose(text) {
  return make("p", { class: "advice" }, ...text.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part)));
}

/** @param {Finding} finding */
function drawSource(finding) {
  const source = make("div", { class: "source" });
  for (const [first, last] of finding.ranges) {
    if (source.firstChild) source.append(make("div", { class: "line", "data-number": "⋮" }));
    for (let number = first; number <= last; number++) {
      const marks = finding.marks.filter(([line]) => line === number);
      source.append(drawLine(number, data.files[finding.path][number], marks));
    }
  }
  return source;
}

/** Where marks overlap, the first of them wins. @param {number} number @param {string} text @param {Mark[]} marks */
function drawLine(number, text, marks) {
  const characters = Array.from(text);
  const cuts = [...new Set([0, characters.length, ...marks.flatMap(([, from, to]) => [from, to])])].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, at) => {
    const piece = characters.slice(cuts[at], end).join("");
    const mark = marks.find(([, from, to]) => from <= cuts[at] && end <= to);
    return mark ? make("mark", { class: mark[3] }, piece) : piece;
  });
  const labels = [...new Map(marks.map(([, , , tone, label]) => [label, tone]))].filter(([label]) => label);
  return make(
    "div",
    { class: marks.length ? `line marked ${marks[0][3]}` : "line", "data-number": number },
    make("div", {}, make("code", {}, ...pieces), ...labels.map(([label, tone]) => make("span", { class: `label ${tone}` }, label))),
  );
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const by = (rows) => () => goTo(state.position + rows);
  const page = Math.max(1, Math.floor(list.clientHeight / ROW_HEIGHT));
  const toList = () => list.focus();
  const anywhere = { j: by(1), k: by(-1), "/": () => byId("search").select(), Escape: toList };
  const inList = {
    ArrowDown: by(1),
    ArrowUp: by(-1),
    PageDown: by(page),
    PageUp: by(-page),
    Home: by(-Infinity),
    End: by(Infinity),
    Enter: () => byId("detail").focus(),
  };
  let actions = anywhere;
  if (event.target === byId("search")) actions = { Enter: toList, ArrowDown: toList };
  else if (event.target === list || event.target === document.body) actions = { ...anywhere, ...inList };
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
}

function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const chosen = document.documentElement.dataset;
  const isDark = () => (chosen.theme ? chosen.theme === "dark" : system.matches);
  const relabel = () => (byId("theme").textContent = isDark() ? "Light" : "Dark");
  byId("theme").onclick = () => {
    chosen.theme = isDark() ? "light" : "dark";
    relabel();
  };
  system.onchange = relabel;
  relabel();
}

/** @param {Finding} [linked] */
function showAll(linked) {
  state.levels = new Set(LEVELS);
  state.kinds.clear();
  byId("search").value = "";
  applyFilters(linked);
}

function followLink() {
  const linked = findings.find((it) => `#${it.id}` === location.hash);
  if (linked && !state.visible.includes(linked)) showAll(linked);
  else if (linked) select(state.visible.indexOf(linked));
}

if (data.notes) state.levels.add("note");
// Findings come worst first, so the page never opens on an empty list.
if (findings.length) state.levels.add(findings[0].level);
drawHeader();
drawChart();
drawLevels();
drawExtras();
setUpTheme();
applyFilters();
followLink();
byId("search").oninput = () => applyFilters();
byId("reset").onclick = () => {
  showAll();
  list.focus();
};
list.onscroll = drawRows;
window.onresize = drawRows;
window.onhashchange = followLink;
document.onkeydown = onKey;
