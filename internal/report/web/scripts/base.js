// The scripts of the page share one scope, and are joined in the order that scan_html.go gives.
// This one has the report's data, whose types are those of scan_html_data.go, and the state of the page.
'use strict';

/** @typedef {'yes' | 'maybe' | 'part' | 'no'} Answer */
/** @typedef {{name: string, kind: 'base' | 'asked' | 'role' | 'permission'}} Caller */
/** @typedef {{brief: string, usual: Answer, answers: Record<number, Answer>}} Verdict */
/** @typedef {{id: string, severity: string, message: string}} Finding */
/** @typedef {{note: string, file: number, line: number, from: number, to: number}} Step */
/** @typedef {{name: string, lines: Record<number, string>}} SourceFile */
/** @typedef {[label: string, text: string]} Fact */
/**
 * @typedef {object} Row
 * @property {string} id
 * @property {string} method
 * @property {string} route
 * @property {string} service
 * @property {string} group
 * @property {string} standing
 * @property {number} verdict
 * @property {string} guard
 * @property {string[]} marks
 * @property {string} summary
 * @property {Fact[]} cautions
 * @property {Fact[]} facts
 * @property {number[]} evidence
 * @property {number} declared
 * @property {number[]} findings
 */

/** @type {{callers: Caller[], verdicts: Verdict[], rows: Row[], findings: Finding[], steps: Step[], files: SourceFile[]}} */
const data = JSON.parse(byId('data').textContent ?? '');
const rowsById = new Map(data.rows.map((row) => [row.id, row]));

/** The standings of endpoints, the most worrying first. */
const standings = ['omitted', 'unknown', 'public', 'authenticated', 'restricted', 'denied'];

/** The callers who hold nothing come first: the anonymous one, then the signed-in one. */
const baseCallers = [0, 1];

/**
 * Looks up what the scan decided.
 * @param {Row} row
 * @param {number} caller
 * @returns {Answer}
 */
function answerOf(row, caller) {
  const verdict = data.verdicts[row.verdict];
  return verdict.answers[caller] ?? verdict.usual;
}

/** All that the reader has chosen. It stands in the address too, so that a view can be linked to. */
const state = {
  view: '', endpoint: '', finding: '', find: '', severity: '',
  q: '', as: '', reach: '', access: '', method: '', service: '', mark: '', cause: '', group: '',
};
/** @typedef {keyof typeof state} Key */
const stateKeys = /** @type {Key[]} */ (Object.keys(state));

/**
 * @param {Partial<typeof state>} values
 * @returns {string}
 */
function addressOf(values) {
  return '#' + new URLSearchParams(Object.entries(values).filter(([, value]) => value));
}

/**
 * Splits a list that stands in one value of the state.
 * @param {string} text
 * @returns {string[]}
 */
function listed(text) {
  return text.split(',').filter(Boolean);
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * Makes an element. A string among its children is always text, never markup.
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string | false)} children
 * @returns {HTMLElement}
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function plural(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
