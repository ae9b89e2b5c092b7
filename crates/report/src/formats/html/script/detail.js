
// The panel that shows the selected finding, or says why there is none.

/** @param {string} title @param {Node} body */
function section(title, body) {
  return make("section", {}, make("h3", {}, title), body);
}

function drawDetail() {
  const finding = state.visible[state.position];
  const parts = finding ? describe(finding) : state.deadLink ? explainDeadLink() : explainEmptyList();
  const back = Object.assign(button("↑ Back to the list", () => byId("filters").scrollIntoView()), { id: "back" });
  byId("detail").replaceChildren(...make("div", {}, ...parts, back).children);
  byId("detail").scrollTop = 0;
}

function explainDeadLink() {
  const text = "This link is dead: the finding that it names is not in this report. It may have been fixed, or its code has changed.";
  return [make("p", { class: "empty", role: "alert" }, text)];
}

/** Also lists the tests that match the search, but have no finding or did not run. */
function explainEmptyList() {
  const text = findings.length ? "No finding passes these filters." : "greenrot found nothing in the tests that it observed.";
  const { search } = state;
  if (!search.words.length) return [make("p", { class: "empty" }, text)];
  const accused = new Set(findings.flatMap((it) => it.tests));
  const unobserved = new Set(data.unobserved.others.flatMap((it) => it.subjects));
  const fate = (/** @type {Test} */ [id, outcome]) => `${outcome.replace("-", " ")}, ${unobserved.has(id) ? "not observed" : "no finding"}`;
  const tests = [
    ...data.tests.filter((_, test) => !accused.has(test) && search.findsTest(test)).map((test) => [test[0], fate(test)]),
    ...data.leftOut.filter((name) => search.findsName(name)).map((name) => [name, "did not run"]),
  ];
  const draw = (/** @type {string[]} */ [name, fate]) => make("span", {}, make("code", {}, name), make("span", { class: "quiet" }, ` ${fate}`));
  return [make("p", { class: "empty" }, text), tests.length && section(count(tests.length, "matching test"), longList(tests, draw))];
}

/** @param {Finding} finding */
function describe(finding) {
  const rule = finding.reason === finding.kind ? finding.kind : `${finding.kind} · ${finding.reason}`;
  const hidden = finding.source.hiddenSites.length;
  return [
    make(
      "div",
      { class: finding.level },
      make("p", { class: "quiet" }, make("span", { class: "tag" }, finding.level), ` · ${rule}`),
      make("h2", {}, finding.title),
      make("code", { class: "quiet" }, placeOf(finding)),
    ),
    finding.accepted && make("p", {}, finding.accepted),
    finding.cause && section("The cause", prose(finding.cause)),
    finding.source.ranges.length && drawSource(finding),
    hidden && make("p", { class: "quiet" }, `Not shown: ${hidden.toLocaleString("en")} more of this finding's assertions.`),
    finding.failure && section("The failure", make("pre", { class: "message" }, finding.failure)),
    finding.help && section("What to do", prose(finding.help)),
    finding.tests.length && section(count(finding.tests.length, "test"), drawTests(finding.tests)),
    Object.hasOwn(data.gists, finding.kind) && section(`About ${finding.kind}`, prose(data.gists[finding.kind])),
  ];
}

/** Tests that match the search come first. Tests that share an id also show their file. @param {number[]} tests */
function drawTests(tests) {
  const sorted = tests.toSorted((a, b) => Number(state.search.findsTest(b)) - Number(state.search.findsTest(a)));
  return longList(sorted, (test) => {
    const [id, , path] = data.tests[test];
    const isShared = [test - 1, test + 1].some((other) => data.tests[other]?.[0] === id);
    return make("code", {}, id, isShared && path && ` in ${path}`);
  });
}

/** A sentence whose `quoted` parts are code. @param {string} text */
function prose(text) {
  return make("p", { class: "advice" }, ...text.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part)));
}

/** @param {Finding} finding */
function drawSource({ path, source: { extent, ranges, marks } }) {
  const source = make("div", { class: "source" });
  const marksOf = Map.groupBy(marks, ([line]) => line);
  let next = extent[0];
  const skipTo = (/** @type {number} */ line) => {
    const note = make("span", { class: "quiet" }, `${count(line - next, "line")} not shown`);
    if (line > next) source.append(make("div", { class: "line cut", "data-number": "⋮" }, note));
  };
  for (const [first, last] of ranges) {
    skipTo(first);
    for (next = first; next <= last; next++) source.append(drawLine(next, data.files[path][next], marksOf.get(next) ?? []));
  }
  skipTo(extent[1] + 1);
  return source;
}

/** Where marks overlap, the first of them wins. @param {number} number @param {string} text @param {Mark[]} marks */
function drawLine(number, text, marks) {
  // As in the terminal, a control character in source is shown as its picture.
  const characters = Array.from(text, (it) => (it < " " && it !== "\t" ? String.fromCharCode(0x2400 + it.charCodeAt(0)) : it));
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
