
// The URL records what is on screen: `#FINDING&levels=error,note&kinds=never-run&search=cart`.
// A filter that has its default value is left out.

/** The default levels. They include the worst finding's, so the page never opens on an empty list. */
const USUAL_LEVELS = LEVELS.filter(
  (level) => ["error", "warning", findings[0]?.level].includes(level) || (level === "note" && data.notes),
);
const RETRY_MILLISECONDS = 250;

/** @type {?string} The last gesture. A run of typing or of key presses makes one history entry. */
let lastGesture = null;
let retry = 0;

function addressOfState() {
  const filters = new URLSearchParams();
  const levels = LEVELS.filter((level) => state.levels.has(level)).join();
  if (levels !== USUAL_LEVELS.join()) filters.set("levels", levels);
  if (state.kinds.size) filters.set("kinds", [...state.kinds].join());
  if (state.search.text) filters.set("search", state.search.text);
  const id = state.deadLink ?? state.visible[state.position]?.id ?? "";
  const query = filters.toString().replaceAll("%2C", ",");
  return id || query ? `#${id}${query && "&"}${query}` : "";
}

/** @param {"pushState"|"replaceState"} method */
function writeAddress(method) {
  clearTimeout(retry);
  const address = addressOfState();
  if (address === location.hash) return;
  try {
    history[method](null, "", location.href.split("#")[0] + address);
  } finally {
    // Browsers ignore or refuse a quick run of changes, as from a key that is held down.
    if (address !== location.hash) retry = setTimeout(writeAddress, RETRY_MILLISECONDS, method);
  }
}

/** Changes what is on screen, and the address with it. @param {string} gesture @param {() => void} action */
function change(gesture, action) {
  const before = addressOfState();
  action();
  if (addressOfState() === before) return;
  const continues = gesture === lastGesture && ["type", "key"].includes(gesture);
  lastGesture = gesture;
  writeAddress(continues ? "replaceState" : "pushState");
}

/** A link still works after its finding is accepted, or stops being accepted. @param {string} id */
function findingOf(id) {
  const fingerprint = (/** @type {string} */ it) => it.replace(/-accepted(-\d+)?$/, "");
  return findings.find((it) => it.id === id) ?? findings.find((it) => fingerprint(it.id) === fingerprint(id));
}

function readAddress() {
  const [id, ...query] = location.hash.slice(1).split("&");
  const filters = new URLSearchParams(query.join("&"));
  const isKnown = (/** @type {string} */ kind) => findings.some((it) => it.kind === kind);
  state.levels = new Set(filters.get("levels")?.split(",") ?? USUAL_LEVELS);
  state.kinds = new Set(filters.get("kinds")?.split(",").filter(isKnown));
  field.value = filters.get("search") ?? "";
  const linked = findingOf(id);
  // Widen the filters to show the linked finding, which may have changed since the link was made.
  if (linked) {
    state.levels.add(linked.level);
    if (state.kinds.size) state.kinds.add(linked.kind);
    if (!new Search(field.value).finds(linked)) field.value = "";
  }
  applyFilters(linked ?? null, id && !linked ? id : null);
  lastGesture = null;
  writeAddress("replaceState");
}
