// The matrix: a line for each group and endpoint, and a column for each caller. Only the lines in sight are drawn.

const maxColumns = 80;
const maxPrintedColumns = 12;
/** Lines drawn beyond each edge, so that scrolling shows no gap. */
const spareLines = 8;
/** Marks that say that a verdict is not the scan's own. */
const loudMarks = ['hypothesis', 'override', 'stale override'];
const answerWords = { yes: 'can call', maybe: 'may be able to call', part: 'is needed, but is not enough', no: 'cannot call' };

const grid = {
  element: byId('grid'),
  /** @type {Row[]} */
  rows: [],
  /** @type {(Group | Row)[]} */
  lines: [],
  /** @type {number[]} */
  columns: [],
  /** @type {Map<number, HTMLElement>} */
  drawn: new Map(),
  /** Groups are folded if `folded` is, except for those whose titles are in `toggled`. */
  folded: false,
  /** @type {Set<string>} */
  toggled: new Set(),
  /** The line that the keys act on. */
  active: 0,
  chosen: -1,
  lineHeight: 30,
  narrow: false,
};

/**
 * @param {Group} group
 * @returns {boolean}
 */
function isFolded(group) {
  return grid.folded !== grid.toggled.has(group.title);
}

/** @param {Row[]} rows */
function showRows(rows) {
  const { columns, leftOut } = chooseColumns(rows, maxColumns);
  Object.assign(grid, { rows, columns, active: 0, chosen: chosenCaller() });
  byId('columns').textContent = leftOut ? `${plural(leftOut, 'more column')}: narrow the rows, or view as one` : '';
  grid.element.scrollTop = 0;
  arrangeLines();
}

function arrangeLines() {
  grid.lines = state.group === 'none' ? grid.rows : grouped(grid.rows).flatMap((group) => (isFolded(group) ? [group] : [group, ...group.rows]));
  grid.active = Math.max(0, Math.min(grid.active, grid.lines.length - 1));
  grid.element.setAttribute('aria-rowcount', String(grid.lines.length + 1));
  byId('fold').textContent = grid.folded ? 'Unfold all' : 'Fold all';
  layOutGrid();
}

/** Sizes the columns for the window, and draws everything anew. */
function layOutGrid() {
  const { element, columns } = grid;
  const room = element.clientWidth;
  if (!room) return;
  grid.lineHeight = parseFloat(getComputedStyle(element).getPropertyValue('--row'));
  grid.narrow = matchMedia('(max-width: 44rem)').matches;

  const names = columns.map((caller) => data.callers[caller].name);
  const level = Math.max(96, Math.min(150, 8 * Math.max(...names.map((name) => name.length))));
  const upright = room - columns.length * level < 520;
  const cell = upright ? 26 : level;
  const spare = room - columns.length * cell;
  const guard = spare > 860 ? 180 : 0;
  const text = Math.max(Math.min(spare - guard, 860), Math.min(room - 130, upright ? 580 : 0));
  const name = grid.narrow ? Math.max(spare, room * 0.68) : Math.round(text * 0.6);
  const widths = { name, who: grid.narrow ? 0 : text - name, cell, guard };
  for (const [part, width] of Object.entries(widths)) element.style.setProperty(`--${part}`, `${width}px`);
  element.style.setProperty('--cells', String(columns.length));
  element.classList.toggle('with-guards', guard > 0);

  const role = 'columnheader';
  byId('head').classList.toggle('upright', upright);
  // The first heading stays, since its button may have the focus.
  for (const heading of [...byId('head').children].slice(1)) heading.remove();
  byId('head').append(
    make('div', { role, class: 'who' }, 'Who can call it'),
    ...columns.map((caller) => {
      const { name, kind } = data.callers[caller];
      const attributes = { role, class: `cell ${kind}${chosenClass(caller)}`, title: `View as ${name}`, 'data-caller': String(caller) };
      return make('div', attributes, make('span', { class: 'cut' }, name));
    }),
    make('div', { role, class: 'guard' }, 'Guarded by'));

  grid.drawn.clear();
  byId('lines').style.height = `${grid.lines.length * grid.lineHeight}px`;
  byId('lines').replaceChildren(grid.lines.length ? '' : make('p', { class: 'empty' }, 'No endpoint matches.'));
  drawInSight();
}

function drawInSight() {
  const { element, lines, drawn, lineHeight } = grid;
  const first = Math.max(0, Math.floor(element.scrollTop / lineHeight) - spareLines);
  const end = Math.min(lines.length, first + Math.ceil(element.clientHeight / lineHeight) + 2 * spareLines);
  for (const [i, line] of drawn) {
    if (i < first || i >= end) {
      line.remove();
      drawn.delete(i);
    }
  }
  // From the last to the first, so that the document keeps the order that a screen reader follows.
  for (let i = end - 1; i >= first; i--) {
    const item = lines[i];
    let line = drawn.get(i);
    if (!line) {
      line = 'rows' in item ? drawGroup(item) : drawRow(item);
      line.id = `line-${i}`;
      line.dataset.line = String(i);
      line.setAttribute('aria-rowindex', String(i + 2));
      line.style.top = `${i * lineHeight}px`;
      byId('lines').insertBefore(line, drawn.get(i + 1) ?? null);
      drawn.set(i, line);
    }
    line.classList.toggle('active', i === grid.active);
    line.setAttribute('aria-selected', String('id' in item && item.id === state.endpoint));
  }
  element.setAttribute('aria-activedescendant', drawn.get(grid.active)?.id ?? '');
}

/**
 * @param {number} caller
 * @returns {string}
 */
function chosenClass(caller) {
  return caller === grid.chosen ? ' chosen' : '';
}

/**
 * @param {number} caller
 * @returns {number} The anonymous caller for the signed-in one, and the signed-in one for a holder of anything.
 */
function lesserCaller(caller) {
  return caller === 1 ? 0 : 1;
}

/**
 * @param {Row} row
 * @param {number} caller
 * @returns {Record<string, string>}
 */
function cellAttributes(row, caller) {
  const answer = answerOf(row, caller);
  // A cell stands out only for the weakest caller who gets in; those who hold more get in as that one does.
  const usual = caller > 0 && answerOf(row, lesserCaller(caller)) === 'yes' ? ' usual' : '';
  const label = `${data.callers[caller].name} ${answerWords[answer]}`;
  return { role: 'gridcell', class: `cell ${answer} ${row.standing}${usual}${chosenClass(caller)}`, title: label, 'aria-label': label };
}

/**
 * @param {Row} row
 * @returns {HTMLElement}
 */
function drawRow(row) {
  const role = 'gridcell';
  const who = make('div', { class: `who ${row.standing}`, title: row.summary }, make('span', { class: 'cut' }, whoText(row)),
    ...row.marks.map((mark) => make('span', { class: loudMarks.includes(mark) ? 'mark loud' : 'mark' }, mark)));
  if (!grid.narrow) who.setAttribute('role', role);
  // A long route loses its middle, since its end is what tells it from its neighbours.
  const split = Math.max(0, row.route.replace(/\/$/, '').lastIndexOf('/'));
  const finding = data.findings[row.findings[0]];
  return make('div', { role: 'row', class: 'line row', 'aria-level': state.group === 'none' ? '1' : '2' },
    make('div', { role, class: 'name' },
      make('span', { class: readingMethods.includes(row.method) ? 'method' : 'method write' }, row.method),
      make('span', { class: 'route', title: row.route }, make('span', { class: 'cut' }, row.route.slice(0, split)), make('span', { class: 'cut' }, row.route.slice(split))),
      Boolean(finding) && make('span', { class: `badge flag ${finding.severity}`, title: finding.message }, finding.severity),
      grid.narrow && who),
    !grid.narrow && who,
    ...grid.columns.map((caller) => make('div', cellAttributes(row, caller))),
    make('div', { role, class: 'guard' }, make('span', { class: 'cut' }, row.guard)));
}

/**
 * A group's cell counts the endpoints that the caller can or may be able to call. It is deeper for a larger share,
 * and has the colour of the weakest that a caller with less cannot call. If there is none, it is as pale as a row's.
 * @param {Group} group
 * @param {number} caller
 * @returns {HTMLElement}
 */
function drawHeat(group, caller) {
  const reached = group.rows.filter((row) => ['yes', 'maybe'].includes(answerOf(row, caller)));
  const unsure = reached.filter((row) => answerOf(row, caller) === 'maybe').length;
  const title = `${data.callers[caller].name} can call ${reached.length - unsure} of ${group.rows.length}${unsure ? `, and maybe ${unsure} more` : ''}`;
  const attributes = { role: 'gridcell', title, 'aria-label': title };
  if (!reached.length) return make('div', { ...attributes, class: `cell no${chosenClass(caller)}` });
  const gained = reached.filter((row) => caller === 0 || answerOf(row, caller) !== answerOf(row, lesserCaller(caller)));
  const tone = standings.find((standing) => (gained.length ? gained : reached).some((row) => row.standing === standing));
  if (!gained.length) return make('div', { ...attributes, class: `cell ${unsure === reached.length ? 'maybe' : 'yes usual'} ${tone}${chosenClass(caller)}` });
  const cell = make('div', { ...attributes, class: `cell heat ${tone}${chosenClass(caller)}` }, String(reached.length));
  cell.style.setProperty('--share', String(0.3 + 0.7 * reached.length / group.rows.length));
  return cell;
}

/**
 * @param {Group} group
 * @returns {HTMLElement}
 */
function drawGroup(group) {
  const role = 'gridcell';
  const mix = make('span', { class: 'mix' });
  for (const standing of standings) {
    const count = group.rows.filter((row) => row.standing === standing).length;
    if (count) mix.appendChild(make('span', { class: standing })).style.flexGrow = String(count);
  }
  const folded = isFolded(group);
  const finding = data.findings[group.rows.reduce((worst, row) => Math.min(worst, ...row.findings), Infinity)];
  return make('div', { role: 'row', class: 'line group', 'aria-level': '1', 'aria-expanded': String(!folded) },
    make('div', { role, class: 'name' },
      make('span', { class: 'cut', title: group.title }, group.title), make('span', { class: 'count' }, String(group.rows.length)),
      folded && Boolean(finding) && make('span', { class: `badge flag ${finding.severity}`, title: finding.message }, finding.severity)),
    make('div', { role, class: 'who' }, (folded || mix.children.length > 1) && mix),
    ...(folded ? grid.columns.map((caller) => drawHeat(group, caller)) : []));
}

/**
 * Moves to a line, and scrolls it into sight.
 * @param {number} position
 */
function activateLine(position) {
  const { element, lineHeight } = grid;
  grid.active = Math.max(0, Math.min(position, grid.lines.length - 1));
  const top = grid.active * lineHeight;
  const room = element.clientHeight - byId('head').offsetHeight - lineHeight;
  const nearest = Math.min(top, Math.max(element.scrollTop, top - room));
  // A step scrolls as little as it can, and a leap lands in the middle.
  element.scrollTop = Math.abs(nearest - element.scrollTop) > 2 * lineHeight ? top - room / 2 : nearest;
  drawInSight();
}

/** @param {Group} group */
function toggleGroup(group) {
  if (!grid.toggled.delete(group.title)) grid.toggled.add(group.title);
  arrangeLines();
}

/** Paper does not scroll, so it gets a plain table of every row that passes the filters. */
function drawPaper() {
  const { columns, leftOut } = chooseColumns(grid.rows, maxPrintedColumns);
  const table = make('table', {}, make('thead', {}, make('tr', {}, make('th', {}, 'Endpoint'), make('th', {}, 'Who can call it'),
    ...columns.map((caller) => make('th', { class: 'cell' }, make('span', {}, data.callers[caller].name))))));
  for (const group of grouped(grid.rows)) {
    const body = table.appendChild(make('tbody', {}, make('tr', { class: 'group' }, make('th', { colspan: String(columns.length + 2) }, group.title))));
    for (const row of group.rows) {
      body.append(make('tr', {},
        make('td', {}, make('code', {}, `${row.method} ${row.route}`)),
        make('td', { class: `who ${row.standing}` }, whoText(row), row.marks.length > 0 && ` (${row.marks.join(', ')})`),
        ...columns.map((caller) => make('td', cellAttributes(row, caller)))));
    }
  }
  const filters = filterKeys.filter((key) => state[key]).map((key) => `${key}=${state[key]}`).join(', ');
  byId('paper').replaceChildren(
    make('div', { class: 'heading' }, make('h2', {}, 'Who can call each endpoint')),
    make('p', { class: 'faint' }, `${byId('status').textContent}.`, filters && ` Filtered by ${filters}.`, leftOut > 0 && ` ${plural(leftOut, 'more column')} would not fit.`),
    table);
}
