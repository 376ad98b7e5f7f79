// The pane with one endpoint's verdict and evidence.

/**
 * @param {Row} row
 * @returns {HTMLElement[]}
 */
function drawCallers(row) {
  const { answers } = data.verdicts[row.verdict];
  const callers = [...new Set([...baseCallers, ...Object.keys(answers).map(Number)])];
  const labels = { yes: 'Can call', maybe: 'Maybe', part: 'Not enough alone', no: 'Cannot call' };
  return Object.entries(labels).flatMap(([answer, label]) => {
    const links = callers.filter((caller) => answerOf(row, caller) === answer).map((caller) => {
      const { name } = data.callers[caller];
      const href = addressOf({ view: 'endpoints', as: callerId(data.callers[caller]), endpoint: row.id });
      return make('a', { class: 'endpoint', href, title: `View as ${name}` }, name);
    });
    return links.length ? [make('dt', {}, label), make('dd', { class: 'links' }, ...links)] : [];
  });
}

/**
 * @param {Row} row
 * @returns {string} The command that gives the same evidence in a terminal, quoted for a POSIX shell.
 */
function explainCommand(row) {
  return `whocan explain '${`${row.method} ${row.route}`.replaceAll("'", "'\\''")}'`;
}

/** @param {Row} row */
function drawDetail(row) {
  const place = placeOf(data.steps[row.declared]);
  const declared = place !== '' && !row.evidence.some((step) => placeOf(data.steps[step]) === place);
  byId('detail').replaceChildren(
    make('div', { class: 'title' }, make('h2', {}, `${row.method} ${row.route}`), make('button', { id: 'close', type: 'button' }, 'Close')),
    make('div', { class: 'body' },
      make('p', { class: `verdict ${row.standing}` }, row.summary),
      ...row.findings.map((position) => {
        const { id, severity, message } = data.findings[position];
        return make('a', { class: `callout ${severity}`, href: addressOf({ view: 'findings', finding: id }) }, make('b', {}, `Finding, ${severity}`), ` ${message}`);
      }),
      ...row.cautions.map(([label, text]) => make('p', { class: 'callout' }, make('b', {}, label), ` ${text}`)),
      make('dl', { class: 'facts' }, ...drawCallers(row), ...row.facts.flatMap(([label, text]) => [make('dt', {}, label), make('dd', {}, text)])),
      make('h3', {}, 'Evidence'),
      row.evidence.length ? make('div', { class: 'evidence' }, ...row.evidence.map(drawStep)) : make('p', { class: 'faint' }, 'No rule or guard was met on the way to the handler.'),
      declared && make('h3', {}, 'Declared'),
      declared && drawStep(row.declared),
      make('h3', {}, 'In a terminal'),
      make('code', { class: 'command whole' }, explainCommand(row))));
  byId('detail').scrollTop = 0;
}
