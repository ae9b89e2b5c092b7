
// The filter field. Each of its words must match a path, a function, a test or `path:line`.

/** Makes `Cart#adds` match `Cart.adds`, and a Windows path match one with `/`. @param {string} text */
function normalise(text) {
  return text.toLowerCase().replace(/[#$]/g, ".").replaceAll("\\", "/");
}

const searchableTests = data.tests.map(([id, , path]) => normalise(`${id} ${path ?? ""}`));

class Search {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
    // Strip the case from a name like `test_a[1]` or `adds(int)[2]`, because a report's test ids have none.
    const bare = normalise(text).replace(/(?<=\S)(\([^)]*\)|\[[^\]]*\]?)+(?=\s|$)/g, "");
    this.words = bare.split(/\s+/).filter((word) => word && word !== ">").map((word) => {
      const [, path, line] = word.match(/^(.*?):(\d+)(?::\d+)?:?$/) ?? [];
      return { word, tests: searchableTests.map((test) => test.includes(word)), path, line: Number(line) };
    });
  }

  /** @param {Finding} finding */
  finds(finding) {
    const file = normalise(finding.path);
    return this.words.every(({ word, tests, path, line }) =>
      file.includes(word.replace(/:$/, "")) ||
      normalise(finding.function).includes(word) ||
      finding.tests.some((test) => tests[test]) ||
      // A path may be pasted from elsewhere, with more folders before it.
      (path !== undefined && (file.includes(path) || path.endsWith(`/${file}`)) && Search.isAt(finding, line)));
  }

  /** Whether the finding's cause or one of its sites is on this line. @param {Finding} finding @param {number} line */
  static isAt({ line: own, source }, line) {
    const isSite = source.marks.some(([number, , , tone]) => number === line && tone === "missed");
    return (own ?? 1) === line || isSite || source.hiddenSites.includes(line);
  }

  /** @param {number} test Its position in the report's tests. */
  findsTest(test) {
    return this.words.every(({ tests }) => tests[test]);
  }

  /** @param {string} name */
  findsName(name) {
    return this.words.every(({ word }) => normalise(name).includes(word));
  }
}
