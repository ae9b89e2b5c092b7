
// The state of the page, the list of findings, and the keys.

/** Must match page.css. Only the rows in view are drawn, so a long list stays fast. */
const ROW_HEIGHT = 58;
const SPARE_ROWS = 8;

const list = byId("list");
const state = {
  /** @type {Set<string>} */
  levels: new Set(),
  /** @type {Set<string>} An empty set means all kinds. */
  kinds: new Set(),
  search: new Search(""),
  /** @type {Finding[]} */
  visible: [],
  /** The index of the selected finding in `visible`, or -1. */
  position: -1,
  /** @type {?string} The id in the URL, if no finding has that id. */
  deadLink: null,
};

/** @param {?Finding} [wanted] The finding to select, if it is still there. @param {?string} [deadLink] */
function applyFilters(wanted = state.visible[state.position], deadLink = null) {
  state.search = new Search(field.value);
  const found = findings.filter((it) => state.search.finds(it));
  state.visible = found.filter((it) => state.levels.has(it.level) && (!state.kinds.size || state.kinds.has(it.kind)));
  for (const box of byId("levels").querySelectorAll("input")) box.checked = state.levels.has(box.value);
  for (const row of byId("chart").querySelectorAll("button")) row.ariaPressed = String(state.kinds.has(row.dataset.kind ?? ""));
  byId("count").textContent = `${state.visible.length.toLocaleString("en")} of ${count(findings.length, "finding")}`;
  byId("reset").hidden = state.visible.length === findings.length;
  const filteredOut = state.search.words.length && found.length - state.visible.length;
  byId("widen").hidden = !filteredOut;
  byId("widen").textContent = `Show ${filteredOut.toLocaleString("en")} more that ${filteredOut === 1 ? "matches" : "match"}`;
  list.style.setProperty("--height", `${state.visible.length * ROW_HEIGHT}px`);
  select(state.visible.findIndex((it) => it === wanted), deadLink);
}

/** @param {string[]} [kinds] @param {string} [search] */
function showAll(kinds = [], search = "") {
  state.levels = new Set(LEVELS);
  state.kinds = new Set(kinds);
  field.value = search;
  applyFilters();
}

/** @param {number} position @param {?string} [deadLink] If this is given, nothing is selected. */
function select(position, deadLink = null) {
  state.deadLink = deadLink;
  state.position = deadLink ? -1 : Math.min(Math.max(0, position), state.visible.length - 1);
  const top = state.position * ROW_HEIGHT;
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
  drawRows();
  drawDetail();
}

/** Scrolls to the finding, which on a small screen may be below the list or out of view. */
function revealDetail() {
  const { top, bottom } = byId("detail").getBoundingClientRect();
  if (top < 0 || (bottom > window.innerHeight && top > window.innerHeight / 3)) byId("detail").scrollIntoView();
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
        title: placeOf(finding),
      },
      make("p", {}, make("span", { class: "name" }, finding.function || finding.title)),
      make(
        "p",
        {},
        make("span", { class: "tag" }, finding.level),
        make("span", { class: "place" }, `${finding.kind} · ${placeOf(finding).split("/").pop()}`),
      ),
    );
    row.style.top = `${position * ROW_HEIGHT}px`;
    row.onclick = () => {
      change("click", () => select(position));
      revealDetail();
    };
    return row;
  });
  list.replaceChildren(...rows);
  list.setAttribute("aria-activedescendant", state.position >= 0 ? `row-${state.position}` : "");
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const by = (/** @type {number} */ rows) => () => change("key", () => select(state.position + rows));
  const page = Math.max(1, Math.floor(list.clientHeight / ROW_HEIGHT));
  const toList = () => list.focus();
  const anywhere = { j: by(1), k: by(-1), "/": () => field.select(), Escape: toList };
  const inList = {
    ArrowDown: by(1),
    ArrowUp: by(-1),
    PageDown: by(page),
    PageUp: by(-page),
    Home: by(-Infinity),
    End: by(Infinity),
    Enter: () => byId("detail").focus(),
  };
  /** @type {Record<string, () => void>} */
  let actions = anywhere;
  if (event.target === field) actions = { Enter: toList, ArrowDown: toList };
  else if (event.target === list || event.target === document.body) actions = { ...anywhere, ...inList };
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
}

const isLinked = location.hash !== "";
drawHeader();
drawRuns();
drawGaps();
drawChart();
drawLevels();
setUpTheme();
readAddress();
if (isLinked) revealDetail();
field.oninput = () => change("type", applyFilters);
byId("widen").onclick = () => change("filter", () => showAll([], field.value));
byId("reset").onclick = () => {
  change("filter", showAll);
  list.focus();
};
list.onscroll = drawRows;
window.onresize = drawRows;
window.onhashchange = () => {
  readAddress();
  revealDetail();
};
document.onkeydown = onKey;
