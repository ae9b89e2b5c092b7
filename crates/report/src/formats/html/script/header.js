
// The parts of the page around the findings: the counts, the runs, what the report does not cover, and the filters.

function drawHeader() {
  const open = tally(findings).filter(({ level }) => level !== "accepted");
  const parts = open.flatMap(({ level, number }) => [", ", make("span", { class: level }, count(number, level))]);
  byId("headline").append(...parts.slice(1), data.nothingFound?.replace(/^n/, "N") ?? "");
  document.title = `${data.project} · greenrot report`;
  byId("project").textContent = data.project;
  byId("tests").textContent = data.totals;
  byId("version").textContent = `greenrot ${data.version}`;
  byId("failure").hidden = !data.failure;
  byId("failure").textContent = data.failure;
}

function drawRuns() {
  for (const { name, command, date } of data.parts) {
    const when = date ? make("time", { datetime: date }, `${date.slice(0, 10)} ${date.slice(11, 16)} UTC`) : "date not recorded";
    byId("command").append(make("li", {}, make("code", {}, command), " · ", when, name && ` · ${name}`));
  }
  const unknown = data.runs - data.parts.length;
  if (unknown > 0) byId("command").append(make("li", {}, `and ${count(unknown, "run")} whose command was not recorded`));
}

/** @param {string} id @param {string} title @param {Node[]} body */
function fillFold(id, title, ...body) {
  byId(id).hidden = false;
  byId(id).append(body.length ? make("details", {}, make("summary", {}, title), make("div", { class: "fold" }, ...body)) : title);
}

function drawGaps() {
  const names = (/** @type {string[]} */ some) => longList(some, (name) => make("code", {}, name));
  if (data.partial) fillFold("partial", `This is a partial run: ${data.partial}.`, ...(data.leftOut.length ? [names(data.leftOut)] : []));

  const { inAll, others } = data.unobserved;
  const causes = others.map((it) => make("div", {}, `${it.cause} (${it.subjects.length})`, names(it.subjects)));
  const toFindings = button("Show the findings", () => change("filter", () => showAll(["not-observed"])));
  const hasFindings = findings.some((it) => it.kind === "not-observed");
  if (inAll) fillFold("unobserved", `Not observed: ${inAll}.`, ...(hasFindings ? [toFindings] : []), ...causes);

  if (data.notices.length) fillFold("extras", `To tidy up (${data.notices.length})`, longList(data.notices, (it) => it));
}

function drawChart() {
  byId("hint").hidden = !findings.length;
  const kinds = new Set([...data.kinds, ...findings.map((it) => it.kind)]);
  const rows = [...kinds].map((kind) => ({ kind, some: findings.filter((it) => it.kind === kind) }));
  const longest = Math.max(...rows.map(({ some }) => some.length));
  for (const { kind, some } of rows.filter(({ some }) => some.length)) {
    const bar = make("span", { class: "bar" });
    for (const { level, number } of tally(some)) {
      bar.appendChild(make("span", { class: level })).style.width = `${(100 * number) / longest}%`;
    }
    const words = `${kind}: ${tally(some).map(({ level, number }) => count(number, level)).join(", ")}`;
    const attributes = { type: "button", "data-kind": kind, "aria-label": words, title: words };
    const total = make("span", { class: "total" }, some.length.toLocaleString("en"));
    byId("chart").appendChild(make("button", attributes, make("span", {}, kind), bar, total)).onclick = () => change("filter", () => {
      if (!state.kinds.delete(kind)) state.kinds.add(kind);
      // A kind that has only notes would otherwise show nothing.
      if (state.kinds.has(kind) && !some.some((it) => state.levels.has(it.level))) state.levels.add(some[0].level);
      applyFilters();
    });
  }
}

function drawLevels() {
  for (const { level, number } of tally(findings)) {
    const box = make("input", { type: "checkbox", value: level, autocomplete: "off" });
    box.onchange = () => change("filter", () => {
      state.levels[box.checked ? "add" : "delete"](level);
      applyFilters();
    });
    byId("levels").append(make("label", { class: level }, box, count(number, level)));
  }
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
