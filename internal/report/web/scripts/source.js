// Steps of evidence, with the source that they quote.

/** Strings, annotations and comments look much the same in every language that is scanned. */
const lexeme = /(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?<annotation>@[\w.]+)|(?<comment>(?:^|\s)(?:\/\/|# |\/\*).*|^\s*\*(?:[ /].*|$))/g;

/**
 * @param {string} text
 * @returns {(Node | string)[]}
 */
function coloured(text) {
  const parts = [];
  let done = 0;
  for (const match of text.matchAll(lexeme)) {
    const kind = Object.keys(match.groups ?? {}).find((name) => match.groups?.[name]) ?? '';
    parts.push(text.slice(done, match.index), make('span', { class: kind }, match[0]));
    done = match.index + match[0].length;
  }
  return [...parts, text.slice(done)];
}

/**
 * @param {Step} step
 * @returns {string}
 */
function placeOf(step) {
  return data.files[step.file].name + (step.line ? `:${step.line}` : '');
}

/**
 * Draws a step's lines without the blank ones at either end, or the indentation that they share.
 * @param {Step} step
 * @returns {HTMLElement}
 */
function drawLines(step) {
  const { lines } = data.files[step.file];
  let { from, to } = step;
  while (from < step.line && !lines[from]) from++;
  while (to > step.line && !lines[to]) to--;
  const numbers = Array.from({ length: to - from + 1 }, (_, i) => from + i);
  const shared = Math.min(...numbers.filter((n) => lines[n]).map((n) => lines[n].search(/\S|$/)));
  return make('pre', {}, ...numbers.map((n) => {
    const text = lines[n].slice(shared);
    const line = make('span', { 'data-line': String(n), class: n === step.line ? 'hit' : '' }, ...coloured(text));
    // A line that wraps goes on a little further in than it began.
    line.style.setProperty('--indent', String(Math.min(text.search(/\S|$/), 12) + 2));
    return line;
  }));
}

/**
 * @param {number} position
 * @returns {HTMLElement}
 */
function drawStep(position) {
  const step = data.steps[position];
  const place = placeOf(step);
  return make('div', { class: 'step' },
    step.note && make('p', {}, step.note),
    place && make('div', { class: 'quote' }, make('p', { class: 'place' }, place), step.to > 0 && drawLines(step)));
}
