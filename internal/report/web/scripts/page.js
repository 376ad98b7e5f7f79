// Ties the page together: each control, link and key changes the state, and `render` follows the state.

const views = ['findings', 'endpoints', 'evaluation', 'notes'];
/** @type {Key[]} The parts of the state that have a field of their name. */
const fieldKeys = ['find', 'q', 'as', 'reach', 'method', 'service', 'mark', 'group'];
/** @type {[string, Key][]} Each group of buttons, and the list in the state that it edits. */
const chipGroups = [['severities', 'severity'], ['access', 'access']];
const cards = [...document.querySelectorAll('details')];

/** @type {Partial<typeof state>} The state as it was last drawn. */
let rendered = {};
/** @type {Element | null} What had the focus before the evidence opened. */
let detailOpener = null;

/**
 * Changes the state. A step that the Back button should undo is a `visit`.
 * @param {Partial<typeof state>} change
 * @param {'visit' | 'edit'} kind
 */
function update(change, kind = 'edit') {
  Object.assign(state, change);
  try {
    history[kind === 'visit' ? 'pushState' : 'replaceState'](null, '', addressOf(state));
  } catch {
    // A sandboxed frame has no history to write, and a browser limits how often one may be written.
  }
  render();
}

/**
 * @param {string} address
 * @param {Key[]} reset The keys to clear unless the address has them.
 * @returns {Partial<typeof state>}
 */
function readAddress(address, reset) {
  const given = new URLSearchParams(views.includes(address.slice(1)) ? `view=${address.slice(1)}` : address.slice(1));
  return Object.fromEntries(stateKeys.filter((key) => given.has(key) || reset.includes(key)).map((key) => [key, given.get(key) ?? '']));
}

function render() {
  if (!views.includes(state.view)) state.view = views[0];
  if (!rowsById.has(state.endpoint)) state.endpoint = '';
  // Without a caller these filter nothing, so neither the address nor a printout may say that they do.
  if (chosenCaller() < 0) Object.assign(state, { as: '', reach: '' });
  const before = rendered;
  rendered = { ...state };
  /** @param {Key[]} keys */
  const changed = (...keys) => keys.some((key) => before[key] !== state[key]);

  for (const view of views) byId(view).classList.toggle('current', view === state.view);
  for (const link of document.querySelectorAll('nav a')) link.ariaCurrent = link.getAttribute('data-view') === state.view ? 'page' : null;
  renderControls();
  if (changed('endpoint')) renderDetail();
  if (changed('find', 'severity')) renderFindings();
  if (changed('group', ...filterKeys)) renderMatrix();
  else if (changed('view')) layOutGrid();
  if (state.view === 'endpoints') {
    const line = grid.lines.findIndex((item) => 'id' in item && item.id === state.endpoint);
    if (line >= 0) activateLine(line);
    else drawInSight();
  }
  if (changed('view') && !(state.endpoint && detailCovers())) focusView();
  if (changed('finding')) revealFinding();
}

function focusView() {
  (state.view === 'endpoints' ? grid.element : byId(state.view)).focus({ preventScroll: true });
}

function renderControls() {
  for (const key of fieldKeys) {
    const field = /** @type {HTMLInputElement | null} */ (document.getElementById(key));
    if (field && field.value !== state[key]) field.value = state[key];
    field?.classList.toggle('set', key !== 'group' && state[key] !== '');
  }
  for (const [id, key] of chipGroups) {
    for (const chip of document.getElementById(id)?.querySelectorAll('button') ?? []) chip.ariaPressed = String(listed(state[key]).includes(chip.value));
  }
  byId('reach').hidden = !state.as;
  byId('reset').hidden = !filterKeys.some((key) => state[key]);
  byId('fold').hidden = state.group === 'none';
}

function renderMatrix() {
  const candidates = candidateRows();
  for (const chip of byId('access').querySelectorAll('button')) {
    chip.children[0].textContent = String(candidates.filter((row) => row.standing === chip.value).length);
  }
  const wanted = listed(state.access);
  const rows = wanted.length ? candidates.filter((row) => wanted.includes(row.standing)) : candidates;
  const total = plural(data.rows.length, 'endpoint');
  let status = rows.length === data.rows.length ? total : `${rows.length.toLocaleString('en')} of ${total}`;
  const caller = chosenCaller();
  const unsure = caller < 0 ? 0 : rows.filter((row) => answerOf(row, caller) === 'maybe').length;
  if (unsure) status += `, ${unsure} of them maybe`;
  if (state.cause) status += ', from one finding';
  byId('status').textContent = status;
  showRows(rows);
}

function renderFindings() {
  if (!cards.length) return;
  const matches = matcher(state.find);
  const wanted = listed(state.severity);
  // A card lists only its first few endpoints, and all should be found.
  const routes = cards.map(() => '');
  if (state.find) for (const row of data.rows) for (const position of row.findings) routes[position] += `\n${row.id}`;
  cards.forEach((card, i) => {
    card.hidden = wanted.length > 0 && !wanted.includes(data.findings[i].severity) || state.find !== '' && !matches((card.textContent + routes[i]).toLowerCase());
  });
  const shown = cards.filter((card) => !card.hidden).length;
  byId('found').textContent = shown === cards.length ? '' : `${shown} of ${plural(cards.length, 'finding')} shown.`;
}

/**
 * Puts quoted source in place of a card's bare places, the first time that it is opened.
 * @param {HTMLDetailsElement} card
 */
function quoteCard(card) {
  const holder = card.querySelector('[data-steps]');
  holder?.replaceChildren(...(holder.getAttribute('data-steps')?.match(/\d+/g) ?? []).map(Number).map(drawStep));
  holder?.removeAttribute('data-steps');
}

function revealFinding() {
  const card = cards[data.findings.findIndex((finding) => finding.id === state.finding)];
  if (!card) return;
  card.open = true;
  quoteCard(card);
  card.scrollIntoView({ block: 'start' });
  card.querySelector('summary')?.focus({ preventScroll: true });
}

/** @returns {boolean} Whether the window is so narrow that the evidence takes all of it. */
function detailCovers() {
  return getComputedStyle(byId('detail')).position === 'fixed';
}

function renderDetail() {
  const row = rowsById.get(state.endpoint);
  const detail = byId('detail');
  const inside = detail.contains(document.activeElement);
  if (!inside) detailOpener = document.activeElement;
  detail.hidden = !row;
  if (row) {
    drawDetail(row);
    // In the matrix the focus stays, so that the arrows go on from row to row.
    if (detailCovers() || state.view !== 'endpoints') detail.focus();
  } else if (inside) {
    if (detailOpener instanceof HTMLElement && detailOpener !== document.body && detailOpener.offsetParent) detailOpener.focus();
    else focusView();
  }
}

/** Opens or folds the active line of the matrix. */
function enterLine() {
  const line = grid.lines[grid.active];
  if (line && 'rows' in line) toggleGroup(line);
  else if (line) update({ endpoint: line.id }, state.endpoint ? 'edit' : 'visit');
}

/**
 * @param {string} key
 * @returns {boolean} Whether the matrix had a use for the key.
 */
function pressInGrid(key) {
  const page = Math.max(1, Math.floor((grid.element.clientHeight - byId('head').offsetHeight) / grid.lineHeight) - 1);
  /** @type {Record<string, number | undefined>} */
  const moves = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity };
  const move = moves[key];
  const line = grid.lines[grid.active];
  if (!line) return false;
  if (move) {
    activateLine(grid.active + move);
    if (state.endpoint && 'id' in grid.lines[grid.active]) enterLine();
    return true;
  }
  // On a row, the sideways arrows are left to scroll the columns.
  const folds = 'rows' in line && key === (isFolded(line) ? 'ArrowRight' : 'ArrowLeft');
  if (folds || key === 'Enter' || key === ' ') {
    enterLine();
    return true;
  }
  return false;
}

/** @param {number} move */
function moveAmongFindings(move) {
  const shown = cards.filter((card) => !card.hidden);
  const position = shown.findIndex((card) => card.contains(document.activeElement));
  shown[position < 0 ? 0 : position + move]?.querySelector('summary')?.focus();
}

/**
 * @param {string} key
 * @param {EventTarget | null} target
 * @returns {boolean} Whether the page had a use for the key.
 */
function press(key, target) {
  if (target instanceof HTMLSelectElement) return false;
  if (target instanceof HTMLInputElement) {
    if (key !== 'Enter' && key !== 'ArrowDown') return false;
    if (state.view === 'findings') moveAmongFindings(0);
    else grid.element.focus();
    return true;
  }
  const step = key === 'j' || key === 'k';
  if (state.view === 'endpoints' && (target === grid.element || step)) {
    if (step) grid.element.focus();
    if (pressInGrid(key)) return true;
  }
  if (step && state.view === 'findings') moveAmongFindings(key === 'j' ? 1 : -1);
  else if (key === 'Escape' && state.endpoint && !byId('keys').matches(':popover-open')) update({ endpoint: '' });
  else if (key === '?') byId('keys').togglePopover();
  else if (views[Number(key) - 1]) update({ view: views[Number(key) - 1], endpoint: '' }, 'visit');
  else if (key === '/') focusSearch();
  else return false;
  return true;
}

function focusSearch() {
  const id = state.view === 'findings' && cards.length ? 'find' : 'q';
  if (id === 'q' && state.view !== 'endpoints') update({ view: 'endpoints' }, 'visit');
  /** @type {HTMLInputElement} */ (byId(id)).select();
  byId(id).focus();
}

/** @param {MouseEvent} event */
function click(event) {
  if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest('a');
  const line = event.target.closest('#lines .line');
  const column = event.target.closest('[data-caller]');
  if (link) {
    event.preventDefault();
    // A tab keeps the filters, a link to a view starts afresh, and one to an endpoint opens beside what is shown.
    update(readAddress(link.hash, link.hash.startsWith('#view=') ? stateKeys : ['endpoint', 'finding']), 'visit');
  } else if (line) {
    grid.active = Number(line.getAttribute('data-line'));
    enterLine();
  } else if (column) {
    const id = callerId(data.callers[Number(column.getAttribute('data-caller'))]);
    update({ as: id === state.as ? '' : id });
  } else if (event.target.id === 'close') {
    update({ endpoint: '' });
  }
}

/**
 * Fills a menu, and hides it if it offers fewer than `least` choices.
 * @param {string} id
 * @param {string[]} values
 * @param {number} least
 */
function fillMenu(id, values, least) {
  const distinct = [...new Set(values)].sort();
  byId(id).append(...distinct.map((value) => new Option(value, value)));
  byId(id).hidden = distinct.length < least;
}

function fillMenus() {
  for (const [kind, label] of [['base', 'Without a role'], ['asked', 'Together'], ['role', 'Roles'], ['permission', 'Permissions']]) {
    const group = make('optgroup', { label });
    for (const caller of data.callers) if (caller.kind === kind) group.append(new Option(caller.name, callerId(caller)));
    if (group.children.length) byId('as').append(group);
  }
  byId('method').append(new Option('Writes', 'writes'));
  fillMenu('method', data.rows.map((row) => row.method), 0);
  fillMenu('service', data.rows.map((row) => row.service), 2);
  fillMenu('mark', data.rows.flatMap((row) => (row.findings.length ? ['finding', ...row.marks] : row.marks)), 1);
}

function setUpTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const { dataset } = document.documentElement;
  const dark = () => (dataset.theme ? dataset.theme === 'dark' : system.matches);
  const label = () => { byId('theme').textContent = dark() ? 'Light' : 'Dark'; };
  byId('theme').addEventListener('click', () => {
    dataset.theme = dark() ? 'light' : 'dark';
    label();
  });
  system.addEventListener('change', label);
  label();
}

function setUpPrinting() {
  /** @type {HTMLDetailsElement[]} */
  let opened = [];
  addEventListener('beforeprint', () => {
    opened = cards.filter((card) => !card.open);
    for (const card of opened) {
      card.open = true;
      quoteCard(card);
    }
    drawPaper();
  });
  addEventListener('afterprint', () => {
    for (const card of opened) card.open = false;
    byId('paper').replaceChildren();
  });
}

function setUpControls() {
  for (const key of fieldKeys) {
    const field = /** @type {HTMLInputElement | null} */ (document.getElementById(key));
    field?.addEventListener('input', () => update({ [key]: field.value }));
  }
  for (const [id, key] of chipGroups) {
    for (const chip of document.getElementById(id)?.querySelectorAll('button') ?? []) {
      chip.addEventListener('click', () => {
        const pressed = new Set(listed(state[key]));
        if (!pressed.delete(chip.value)) pressed.add(chip.value);
        update({ [key]: [...pressed].join(',') });
      });
    }
  }
  byId('reset').addEventListener('click', () => {
    update(readAddress('', filterKeys));
    focusView();
  });
  byId('fold').addEventListener('click', () => {
    grid.folded = !grid.folded;
    grid.toggled.clear();
    showRows(grid.rows);
  });
  byId('more').addEventListener('click', () => {
    byId('more').ariaExpanded = String(document.querySelector('.toolbar')?.classList.toggle('open'));
  });
  for (const card of cards) {
    card.addEventListener('toggle', () => quoteCard(card));
    if (card.open) quoteCard(card);
  }
}

function followAddress() {
  Object.assign(state, readAddress(location.hash, stateKeys));
  render();
}

document.documentElement.classList.add('scripted');
fillMenus();
setUpControls();
setUpTheme();
setUpPrinting();
document.addEventListener('click', click);
document.addEventListener('keydown', (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey && !event.isComposing && press(event.key, event.target)) event.preventDefault();
});
grid.element.addEventListener('scroll', drawInSight, { passive: true });
// Laying out may add or remove a scroll bar, which is inside the border box.
new ResizeObserver(layOutGrid).observe(grid.element, { box: 'border-box' });
addEventListener('hashchange', followAddress);
followAddress();
