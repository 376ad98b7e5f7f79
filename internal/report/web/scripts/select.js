// Which rows and columns of the matrix the state asks for.

/** @typedef {{title: string, rows: Row[]}} Group */

/** @type {Key[]} */
const filterKeys = ['q', 'as', 'reach', 'access', 'method', 'service', 'mark', 'cause'];
const readingMethods = ['GET', 'HEAD', 'OPTIONS', 'TRACE'];

/** @type {Map<Row, string>} */
const searchTexts = new Map();

/**
 * @param {Row} row
 * @returns {string}
 */
function searchText(row) {
  let text = searchTexts.get(row);
  if (text === undefined) {
    const facts = [...row.cautions, ...row.facts].map(([, value]) => value);
    const file = data.files[data.steps[row.declared].file].name;
    text = [row.method, row.route, row.group, row.summary, file, ...row.marks, ...facts].join('\n').toLowerCase();
    searchTexts.set(row, text);
  }
  return text;
}

/**
 * Every word of a query must be in the text, but for those after a minus sign, which must not.
 * @param {string} query
 * @returns {(text: string) => boolean}
 */
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter((word) => word && word !== '-');
  return (text) => words.every((word) => (word.startsWith('-') ? !text.includes(word.slice(1)) : text.includes(word)));
}

/**
 * A role may be called "authenticated" too, so the state names the two base callers by themselves and others with their kind.
 * @param {Caller} caller
 * @returns {string}
 */
function callerId(caller) {
  return caller.kind === 'base' ? caller.name : `${caller.kind}:${caller.name}`;
}

/** @returns {number} The position of the caller whose view is shown, or -1. */
function chosenCaller() {
  return data.callers.findIndex((caller) => callerId(caller) === state.as);
}

/**
 * An answer that rests on an unknown counts as "can call", so that no view hides a way in.
 * @param {Row} row
 * @param {number} caller
 * @returns {boolean}
 */
function withinReach(row, caller) {
  const answer = answerOf(row, caller);
  const admitted = answer === 'yes' || answer === 'maybe';
  if (state.reach === 'not') return !admitted;
  return admitted && (state.reach !== 'own' || baseCallers.includes(caller) || answer !== data.verdicts[row.verdict].usual);
}

/** @returns {Row[]} The rows that pass every filter but that of access, whose buttons count them. */
function candidateRows() {
  const matches = matcher(state.q);
  const caller = chosenCaller();
  const cause = data.findings.findIndex((finding) => finding.id === state.cause);
  return data.rows.filter((row) =>
    (!state.method || row.method === state.method || row.method === 'ANY' || state.method === 'writes' && !readingMethods.includes(row.method)) &&
    (!state.service || row.service === state.service) &&
    (!state.mark || row.marks.includes(state.mark) || state.mark === 'finding' && row.findings.length > 0) &&
    (!state.cause || row.findings.includes(cause)) &&
    (caller < 0 || withinReach(row, caller)) &&
    (!state.q || matches(searchText(row))));
}

/**
 * @param {Row} row
 * @returns {string}
 */
function whoText(row) {
  return row.standing === 'omitted' ? 'public, no rule' : data.verdicts[row.verdict].brief;
}

/**
 * @param {Row} row
 * @returns {string}
 */
function groupTitle(row) {
  if (state.group === 'who') return whoText(row);
  // The first segment that says something: prefixes such as /api/v1 would put everything in one group.
  if (state.group === 'path') return row.route.match(/^(?:\/(?:api|rest|v\d+)(?=\/))*\/[^/]*/)?.[0] ?? row.route;
  return row.group;
}

/**
 * @param {Row[]} rows
 * @returns {Group[]}
 */
function grouped(rows) {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const row of rows) {
    const title = groupTitle(row);
    const group = groups.get(title) ?? { title, rows: [] };
    group.rows.push(row);
    groups.set(title, group);
  }
  return [...groups.values()].sort((a, b) => (a.title.toLowerCase() < b.title.toLowerCase() ? -1 : 1));
}

/**
 * Picks the callers who get a column: the base ones, the chosen one, and those who matter to the most of these rows.
 * Every other caller gets what anyone signed in gets, or is counted as left out.
 * @param {Row[]} rows
 * @param {number} limit
 * @returns {{columns: number[], leftOut: number}}
 */
function chooseColumns(rows, limit) {
  const uses = data.verdicts.map(() => 0);
  for (const row of rows) uses[row.verdict]++;
  const weights = data.callers.map(() => 0);
  data.verdicts.forEach((verdict, i) => {
    if (uses[i]) for (const caller of Object.keys(verdict.answers)) weights[Number(caller)] += uses[i];
  });
  const fixed = [...new Set([...baseCallers, chosenCaller()])].filter((caller) => caller >= 0);
  const others = [...weights.keys()].filter((caller) => weights[caller] && !fixed.includes(caller)).sort((a, b) => weights[b] - weights[a]);
  const kept = others.slice(0, limit - fixed.length);
  return { columns: [...fixed, ...kept.sort((a, b) => a - b)], leftOut: others.length - kept.length };
}
