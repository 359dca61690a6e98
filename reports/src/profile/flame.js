/* exported showFunction */
/* global element, data, places, byId, count, size, time, percent */
// The flame graph of profile.html. Call -1 is the root.

const ROW_PIXELS = 20, LETTER_PIXELS = 7, LEAST_BOX_PIXELS = 4;
/** Where a call's figures for play, and for the whole run, begin. */
const PLAY = 2, ALL = 5;
/** @type {Map<number, number[]>} */
const callees = new Map([[-1, []], ...data.calls.map((_, call) => [call, []])]);
data.calls.forEach(([, parent], call) => callees.get(parent).push(call));

const flame = {
  zoomed: -1,
  /** The call whose box is the graph's one stop of the Tab key. */
  current: -1,
  /** The figure of a call that is its width, and that of the root. */
  field: PLAY, total: 0,
  /** Which places are looked for, or null. @type {?(place: Place) => boolean} */
  wanted: null,
  /** Whether a file or a line was asked for. A box cannot be narrower than a function. */
  isForLine: false,
  /** The calls that match, widest first, and whether each call has one at or below it. */
  matches: /** @type {number[]} */ ([]), leadsToMatch: new Uint8Array(data.calls.length),
  /** What is drawn, with each row's from left to right.
   *  @type {Map<number, {box: HTMLElement, row: number}>} */
  boxes: new Map(),
};

/** @type {(call: number) => number} */
const amountOf = call => call < 0 ? flame.total : data.calls[call][flame.field] ?? 0;
/** @type {(call: number) => number} */
const parentOf = call => data.calls[call][1];
/** @type {(call: number) => boolean} */
const isWanted = call => call >= 0 && Boolean(flame.wanted?.(places[data.calls[call][0]]));

/** @param {number} value @returns {string} */
function describeWidth(value) {
  const formats = [calls => `${count(calls)} allocation${calls === 1 ? '' : 's'}`, size, time];
  return `${formats[byId('flame-measure').value](value)}, ${percent(value, flame.total)}`;
}

/** Searches every call, drawn or not. One inside another match adds nothing to their share.
 *  @returns {string} what was found */
function findMatches() {
  const named = [...data.calls.keys()].filter(isWanted);
  flame.matches = named.filter(call => amountOf(call) > 0).sort((a, b) => amountOf(b) - amountOf(a));
  flame.leadsToMatch.fill(0);
  const matching = new Set(flame.matches);
  let sum = 0;
  for (const match of flame.matches) {
    let outermost = match;
    for (let call = match; call >= 0; call = parentOf(call)) {
      flame.leadsToMatch[call] = 1;
      if (matching.has(call)) outermost = call;
    }
    if (outermost === match) sum += amountOf(match);
  }
  const found = flame.matches.length;
  const scope = flame.isForLine ? ', in the whole function and all that it calls' : '';
  if (found > 0) return `${count(found)} match${found > 1 ? 'es' : ''}: ${describeWidth(sum)}${scope}`;
  const inLoading = flame.field < ALL && named.some(call => data.calls[call][flame.field + ALL - PLAY] > 0);
  if (inLoading) return 'No match in play, but there is in loading';
  return flame.wanted ? 'No match' : '';
}

/** A long name keeps its end, since namespaces repeat.
 *  @param {string} tag @param {string} name @param {number} row @param {number} x
 *  @param {number} width @returns {HTMLElement} */
function makeBox(tag, name, row, x, width) {
  const room = Math.floor(width / LETTER_PIXELS) - 1;
  const text = name.length <= room ? name : room > 3 ? `…${name.slice(1 - room)}` : '';
  return element(tag, {style: `left:${x}px;top:${row * ROW_PIXELS}px;width:${width}px`}, ` ${text}`);
}

function drawFlameGraph() {
  const graph = byId('flame'), fullWidth = graph.clientWidth;
  const hadFocus = graph.contains(document.activeElement);
  const drawn = document.createDocumentFragment();
  const widthOf = value => value / amountOf(flame.zoomed) * fullWidth;
  let rows = 0;
  flame.boxes.clear();

  /** @type {(call: number, row: number, x: number, width: number) => void} */
  const addCall = (call, row, x, width) => {
    const {name, system} = call < 0 ? {name: 'all', system: false} : places[data.calls[call][0]];
    const title = `${name}: ${describeWidth(amountOf(call))}`;
    const box = Object.assign(makeBox('button', name, row, x, width), {
      call, title, ariaLabel: title, tabIndex: -1,
      className: isWanted(call) ? 'found' : system ? 'system' : '',
    });
    drawn.append(box);
    flame.boxes.set(call, {box, row});
    rows = Math.max(rows, row + 1);
  };
  /** One box stands for all the callees that are too narrow for their own.
   *  @type {(calls: number[], row: number, x: number) => void} */
  const addRest = (calls, row, x) => {
    const value = calls.reduce((sum, call) => sum + amountOf(call), 0);
    const found = calls.some(call => flame.leadsToMatch[call]);
    if (widthOf(value) < LEAST_BOX_PIXELS && !found) return;
    const name = `${count(calls.length)} narrow call${calls.length > 1 ? 's' : ''}`;
    const width = Math.max(widthOf(value), LEAST_BOX_PIXELS);
    drawn.append(Object.assign(makeBox('div', name, row, Math.min(x, fullWidth - width), width), {
      title: `${name}${found ? ', with a match' : ''}: ${describeWidth(value)}`,
      className: found ? 'rest found' : 'rest',
    }));
    rows = Math.max(rows, row + 1);
  };
  /** @type {(call: number, row: number, x: number) => void} */
  const addTree = (call, row, x) => {
    addCall(call, row, x, widthOf(amountOf(call)));
    const used = callees.get(call).filter(callee => amountOf(callee) > 0);
    const isWide = callee => widthOf(amountOf(callee)) >= LEAST_BOX_PIXELS;
    for (const callee of used.filter(isWide).sort((a, b) => amountOf(b) - amountOf(a))) {
      addTree(callee, row + 1, x);
      x += widthOf(amountOf(callee));
    }
    addRest(used.filter(callee => !isWide(callee)), row + 1, x);
  };

  const callers = [];
  for (let call = flame.zoomed; call >= 0; call = callers[0]) callers.unshift(parentOf(call));
  callers.forEach((call, row) => addCall(call, row, 0, fullWidth));
  if (flame.total > 0) addTree(flame.zoomed, callers.length, 0);
  graph.replaceChildren(drawn);
  graph.style.height = `${rows * ROW_PIXELS}px`;
  byId('flame-reset').disabled = flame.zoomed < 0;
  byId('flame-status').textContent = flame.total === 0 ? 'Nothing was recorded here.' : '';
  if (flame.total > 0) setCurrent(flame.boxes.has(flame.current) ? flame.current : flame.zoomed);
  if (hadFocus) flame.boxes.get(flame.current)?.box.focus();
}

/** @param {number} call one that is drawn */
function setCurrent(call) {
  const before = flame.boxes.get(flame.current), {box} = flame.boxes.get(call);
  if (before) before.box.tabIndex = -1;
  flame.current = call;
  box.tabIndex = 0;
  byId('flame-status').textContent = box.title;
}

/** After a change of the width, the part of the run or what is looked for. */
function updateFlameGraph() {
  flame.field = (byId('flame-part').value === 'all' ? ALL : PLAY) + Number(byId('flame-measure').value);
  flame.total = callees.get(-1).reduce((sum, call) => sum + amountOf(call), 0);
  if (amountOf(flame.zoomed) === 0) flame.zoomed = -1;
  byId('flame-found').textContent = findMatches();
  byId('flame-next').disabled = flame.matches.length === 0;
  drawFlameGraph();
}

/** @param {number} call */
function zoomTo(call) {
  flame.zoomed = call;
  if (call >= 0) flame.current = call;
  drawFlameGraph();
}

function zoomToNextMatch() {
  const {matches} = flame;
  if (matches.length > 0) zoomTo(matches[(matches.indexOf(flame.zoomed) + 1) % matches.length]);
}

/** Finds a place's function, in a view where it has a width, and zooms to its widest call.
 *  @param {Place} place */
function showFunction(place) {
  flame.wanted = other => other.func === place.func;
  flame.isForLine = true;
  byId('flame-find').value = place.name;
  const calls = [...data.calls.keys()].filter(isWanted);
  const hasWidth = field => calls.some(call => data.calls[call][field] > 0);
  if (!hasWidth(flame.field)) {
    byId('flame-measure').value = '0';
    byId('flame-part').value = hasWidth(PLAY) ? 'play' : 'all';
  }
  flame.zoomed = -1;
  updateFlameGraph();
  zoomToNextMatch();
}

/** Looks among the functions' names, and then among the sites as the tables show them. */
function findTyped() {
  const text = byId('flame-find').value.trim().toLowerCase();
  const hasText = words => words.toLowerCase().includes(text);
  const named = places.filter(place => hasText(place.name));
  flame.isForLine = named.length === 0;
  const found = flame.isForLine ? places.filter(place => hasText(place.label) || hasText(place.brief)) : named;
  const functions = new Set(found.map(place => place.func));
  flame.wanted = text ? place => functions.has(place.func) : null;
  byId('flame-site').replaceChildren();
  updateFlameGraph();
}

/** @param {KeyboardEvent} event */
function moveAmongCalls(event) {
  const call = flame.current, {row} = flame.boxes.get(call);
  const inRow = wanted => [...flame.boxes.keys()].filter(other => flame.boxes.get(other).row === wanted);
  const beside = step => inRow(row)[inRow(row).indexOf(call) + step];
  const move = {
    ArrowLeft: () => beside(-1),
    ArrowRight: () => beside(1),
    ArrowUp: () => call >= 0 ? parentOf(call) : call,
    ArrowDown: () => inRow(row + 1).find(other => parentOf(other) === call),
  }[event.key];
  if (!move || event.altKey) return;
  event.preventDefault();
  flame.boxes.get(move())?.box.focus();
}

function startFlameGraph() {
  const graph = byId('flame');
  graph.onclick = event => 'call' in event.target && zoomTo(event.target.call);
  graph.onkeydown = moveAmongCalls;
  graph.addEventListener('focusin', event => 'call' in event.target && setCurrent(event.target.call));
  graph.onpointermove = event => {
    if (event.target.title) byId('flame-status').textContent = event.target.title;
  };
  byId('flame-measure').oninput = byId('flame-part').oninput = updateFlameGraph;
  byId('flame-find').oninput = findTyped;
  byId('flame-find').onkeydown = event => {
    if (event.key === 'Enter') zoomToNextMatch();
  };
  byId('flame-next').onclick = zoomToNextMatch;
  byId('flame-reset').onclick = () => {
    zoomTo(-1);
    flame.boxes.get(flame.current).box.focus({preventScroll: true}); // the button is now disabled
  };
  addEventListener('keydown', event => {
    if (event.key === 'Escape' && !event.defaultPrevented && flame.zoomed >= 0) zoomTo(-1);
  });
  addEventListener('resize', drawFlameGraph);
  updateFlameGraph();
}

startFlameGraph();
