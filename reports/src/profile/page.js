/* global element */
// The moving parts of profile.html. Names reach the page only as text nodes.

/** @typedef {{name: string, label: string, system: boolean}} Place */
/**
 * The rows of page_data.c. null is "not measured".
 * A frame: the FRAME fields, then site, allocations, bytes and µs for each of its costliest sites.
 * A site: place, group, allocations, distinct sizes, grows buffers, [bytes, allocations, ...],
 * [caller's place, allocations, ...].
 * A call: place, parent or -1, then allocations, bytes and µs in play, and the same in all.
 * @type {{selected: number, frames: number[][], calls: number[][],
 *         sites: [number, number, number, number, number, number[], number[]][]}}
 */
const data = JSON.parse(byId('data').textContent);
const FRAME = {number: 0, loading: 1, time: 2, allocator: 3, workers: 4, faults: 5, allocations: 6,
               frees: 7, live: 8, sites: 9};
/** @type {Place[]} */
const places = [...byId('places').content.children].map(place => ({
  name: place.firstChild.textContent,
  label: place.lastChild.textContent,
  system: place.className === 'system',
}));

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  return document.getElementById(id);
}

/** @param {number} value @returns {string} */
function count(value) {
  return value.toLocaleString('en', value < 1000 ? {maximumSignificantDigits: 3} : {});
}

/** @param {number} value @param {number} step @param {string[]} units @returns {string} */
function scaled(value, step, units) {
  return value >= step && units.length > 1 ? scaled(value / step, step, units.slice(1))
                                           : `${count(value >= 100 ? Math.round(value) : value)} ${units[0]}`;
}

/** @type {(bytes: number) => string} */
const size = bytes => scaled(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
/** @type {(us: ?number) => string} */
const time = us => us === null ? '' : scaled(us, 1000, ['µs', 'ms', 's']);
/** @type {(part: number, whole: number) => string} */
const percent = (part, whole) => `${(100 * part / whole).toFixed(1)}%`;
/** @type {(name: string) => string} */
const colour = name => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/** @param {number[]} numbers @param {number} width @returns {number[][]} */
function rowsOf(numbers, width) {
  return Array.from({length: numbers.length / width},
                    (_, row) => numbers.slice(row * width, (row + 1) * width));
}

// One frame's figures and sites.

/** Each hitch's cause, by frame number. @type {Map<number, string>} */
const causes = new Map([...byId('causes').content.children].map(
    cause => [Number(cause.dataset.frame), cause.textContent]));

/** @param {number[]} frame */
function showFrame(frame) {
  const number = frame[FRAME.number];
  const timed = frame[FRAME.allocator] !== null;
  const facts = [`${count(frame[FRAME.allocations])} allocations`,
                 `${count(frame[FRAME.frees])} frees`, `${size(frame[FRAME.live])} live`];
  if (timed) {
    facts.unshift(`${time(frame[FRAME.allocator])} in the allocator on its threads`,
                  `${time(frame[FRAME.workers])} on workers`,
                  `${count(frame[FRAME.faults] ?? 0)} page faults`);
  }
  /** @type {(tag: string, cells: string[]) => HTMLElement} */
  const row = (tag, cells) => element('tr', {}, ...cells.slice(0, timed ? 4 : 3).map(
      (cell, column) => element(tag, {className: column ? 'n' : ''}, cell)));
  const sites = rowsOf(frame.slice(FRAME.sites), 4).map(([site, allocations, bytes, us]) =>
      row('td', [places[data.sites[site][0]].label, count(allocations), size(bytes), time(us)]));
  const verdict = frame[FRAME.loading] ? 'loading' : causes.get(number);
  byId('frame-panel').replaceChildren(
      element('h3', {}, `Frame ${number}: ${time(frame[FRAME.time])}${verdict ? `, ${verdict}` : ''}`),
      element('p', {}, `${facts.join(', ')}. --frame ${number} lists all its sites and calls.`),
      sites.length === 0 ? '' : element('div', {className: 'table'}, element('table', {},
          element('thead', {}, row('th', ['costliest sites', 'allocations', 'bytes', 'in allocator'])),
          element('tbody', {}, ...sites))));
}

// The timeline.

const MARGIN = {left: 64, right: 8, top: 14, bottom: 22};
/** The frames in view and the selected one, as indexes, and the pixels of a drag under way. */
const view = {first: 0, end: data.frames.length, selected: data.selected,
              drag: /** @type {?number[]} */ (null)};

/** @returns {number} */
function plotWidth() {
  return byId('timeline').clientWidth - MARGIN.left - MARGIN.right;
}

/** @param {number} index @returns {number} */
function pixelOf(index) {
  return MARGIN.left + (index - view.first) * plotWidth() / (view.end - view.first);
}

/** @param {number} x @returns {number} */
function frameAt(x) {
  const index = view.first + Math.floor((x - MARGIN.left) / plotWidth() * (view.end - view.first));
  return Math.min(Math.max(index, view.first), view.end - 1);
}

/** The tallest of some frames, so that no hitch hides among its neighbours. Play goes first.
 *  @param {number} first @param {number} end @returns {number} */
function tallest(first, end) {
  const field = FRAME[byId('frame-measure').value];
  let best = first;
  for (let index = first + 1; index < end; index++) {
    const a = data.frames[index], b = data.frames[best];
    if ((b[FRAME.loading] - a[FRAME.loading] || a[field] - b[field]) > 0) best = index;
  }
  return best;
}

/** 1, 2 or 5 times a power of ten. @param {number} least @returns {number} */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return [1, 2, 5, 10].map(step => step * power).find(step => step >= least);
}

/** @param {CanvasRenderingContext2D} pen @param {number} top @param {(value: number) => number} y
 *  @param {(value: number) => string} format */
function drawAxes(pen, top, y, format) {
  pen.font = '12px system-ui, sans-serif';
  pen.textAlign = 'right';
  for (let value = 0; value <= top; value += roundStep(top / 5)) {
    pen.fillStyle = colour('edge');
    pen.fillRect(MARGIN.left, Math.round(y(value)), plotWidth(), 1);
    pen.fillStyle = colour('dim');
    pen.fillText(format(value), MARGIN.left - 6, y(value) + 4);
  }
  pen.textAlign = 'center';
  const base = data.frames[0][FRAME.number];
  const step = roundStep((view.end - view.first) * 90 / plotWidth());
  for (let number = Math.ceil((base + view.first) / step) * step; number < base + view.end;
       number += step) {
    pen.fillText(String(number), pixelOf(number - base + 0.5), y(0) + 16);
  }
}

function drawTimeline() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  const measure = byId('frame-measure').value, field = FRAME[measure];
  const top = Math.max(data.frames[tallest(view.first, view.end)][field], 1);
  const bottom = canvas.clientHeight - MARGIN.bottom;
  /** Loading may be far taller than play, and is cut off. @type {(value: number) => number} */
  const y = value => bottom - Math.min(value / top, 1) * (bottom - MARGIN.top);
  drawAxes(pen, top, y, measure === 'time' || measure === 'allocator' ? time : count);

  const [bar, hot, idle] = ['bar', 'hot', 'idle'].map(colour);
  const stride = Math.ceil((view.end - view.first) / plotWidth());
  for (let index = view.first; index < view.end; index += stride) {
    const end = Math.min(index + stride, view.end), frame = data.frames[tallest(index, end)];
    const x = Math.round(pixelOf(index)), step = Math.round(pixelOf(end)) - x;
    const width = step > 4 ? step - 1 : Math.max(step, 1);
    pen.fillStyle = frame[FRAME.loading] ? idle : measure === 'allocator' ? hot : bar;
    pen.fillRect(x, y(frame[field]), width, bottom - y(frame[field]));
    if (measure === 'time' && !frame[FRAME.loading]) {
      pen.fillStyle = hot;
      pen.fillRect(x, y(frame[FRAME.allocator]), width, bottom - y(frame[FRAME.allocator]));
    }
  }
  pen.fillStyle = colour('ink');
  if (view.selected >= view.first && view.selected < view.end) {
    pen.fillText('▼', pixelOf(view.selected + 0.5), y(data.frames[view.selected][field]) - 3);
  }
  if (view.drag) {
    pen.globalAlpha = 0.15;
    pen.fillRect(view.drag[0], 0, view.drag[1] - view.drag[0], bottom);
  }
  const keys = [[measure === 'allocator' ? hot : bar, 'play'], [idle, 'loading, cut off if taller']];
  if (measure === 'time' && data.frames[0][FRAME.allocator] !== null) {
    keys.splice(1, 0, [hot, 'in the allocator']);
  }
  byId('frame-legend').replaceChildren(
      ...keys.flatMap(([key, name]) => [element('i', {style: `background:${key}`}), name]));
}

/** @param {number} index */
function selectFrame(index) {
  if (!data.frames[index]) return;
  const shift = Math.min(index - view.first, 0) + Math.max(index + 1 - view.end, 0);
  Object.assign(view, {selected: index, first: view.first + shift, end: view.end + shift});
  byId('frame-number').value = data.frames[index][FRAME.number];
  showFrame(data.frames[index]);
  drawTimeline();
}

/** A drag zooms. A click takes the tallest frame within reach, since a bar may be a pixel wide. */
function endDrag() {
  const [left, right] = view.drag.sort((a, b) => a - b);
  view.drag = null;
  if (right - left > 6) {
    Object.assign(view, {first: frameAt(left), end: frameAt(right) + 1});
    selectFrame(tallest(view.first, view.end));
  } else {
    const reach = pixelOf(1) - pixelOf(0) < 4 ? 3 : 0;
    selectFrame(tallest(frameAt(left - reach), frameAt(left + reach) + 1));
  }
}

function startTimeline() {
  const canvas = byId('timeline'), base = data.frames[0][FRAME.number];
  canvas.onpointerdown = event => {
    canvas.setPointerCapture(event.pointerId);
    view.drag = [event.offsetX, event.offsetX];
  };
  canvas.onpointermove = event => {
    if (view.drag) {
      view.drag[1] = event.offsetX;
      drawTimeline();
    }
  };
  canvas.onpointerup = () => view.drag && endDrag();
  canvas.onpointercancel = () => view.drag = null;
  canvas.onkeydown = event => {
    selectFrame(view.selected + ({ArrowLeft: -1, ArrowRight: 1}[event.key] ?? NaN));
  };
  byId('frame-number').onchange = event => selectFrame(event.target.valueAsNumber - base);
  byId('frame-measure').onchange = drawTimeline;
  byId('frame-reset').onclick = () => {
    Object.assign(view, {first: 0, end: data.frames.length});
    drawTimeline();
  };
  for (const row of document.querySelectorAll('#slowest tbody tr')) {
    row.onclick = () => {
      selectFrame(Number(row.firstChild.dataset.v) - base);
      byId('frames').scrollIntoView();
    };
  }
  addEventListener('resize', drawTimeline);
  matchMedia('(prefers-color-scheme: dark)').onchange = drawTimeline;
  selectFrame(view.selected);
}

// The flame graph. Call -1 is the root.

const ROW_PIXELS = 20, LETTER_PIXELS = 7;
/** @type {Map<number, number[]>} */
const callees = new Map([[-1, []], ...data.calls.map((_, call) => [call, []])]);
data.calls.forEach(([, parent], call) => callees.get(parent).push(call));
let zoomed = -1;

function drawFlameGraph() {
  const flame = byId('flame'), measure = Number(byId('flame-measure').value);
  const field = 2 + Number(byId('flame-part').value) + measure;
  const format = [value => `${count(value)} allocations`, size, time][measure];
  const total = callees.get(-1).reduce((sum, call) => sum + data.calls[call][field], 0);
  /** @type {(call: number) => number} */
  const valueOf = call => call < 0 ? total : data.calls[call][field];
  if (valueOf(zoomed) === 0) zoomed = -1;
  const wanted = byId('flame-find').value.toLowerCase(), fullWidth = flame.clientWidth;
  const boxes = document.createDocumentFragment();
  let rows = 0;

  /** @type {(call: number, row: number, x: number, width: number) => void} */
  const addBox = (call, row, x, width) => {
    const {name, system} = call < 0 ? {name: 'all', system: false} : places[data.calls[call][0]];
    const room = Math.floor(width / LETTER_PIXELS) - 1;
    const text = name.length <= room ? name : room > 3 ? `…${name.slice(1 - room)}` : '';
    const found = wanted && name.toLowerCase().includes(wanted);
    const title = `${name}: ${format(valueOf(call))}, ${percent(valueOf(call), total)}`;
    boxes.append(element('button', {
      title,
      className: found ? 'found' : system ? 'system' : '',
      style: `left:${x}px;top:${row * ROW_PIXELS}px;width:${width}px`,
      onpointerenter: () => byId('flame-status').textContent = title,
      onclick: () => {
        zoomed = call;
        drawFlameGraph();
      },
    }, ` ${text}`));
    rows = Math.max(rows, row + 1);
  };
  /** @type {(call: number, row: number, x: number) => number} gives its width */
  const addTree = (call, row, x) => {
    const width = valueOf(call) / valueOf(zoomed) * fullWidth;
    if (width >= 2) {
      addBox(call, row, x, width);
      callees.get(call).sort((a, b) => valueOf(b) - valueOf(a))
          .reduce((left, callee) => left + addTree(callee, row + 1, left), x);
    }
    return width;
  };

  const callers = [];
  for (let call = zoomed; call >= 0; call = callers[0]) callers.unshift(data.calls[call][1]);
  callers.forEach((call, row) => addBox(call, row, 0, fullWidth));
  addTree(zoomed, callers.length, 0);
  flame.replaceChildren(boxes);
  flame.style.height = `${rows * ROW_PIXELS}px`;
  byId('flame-status').textContent = total === 0 ? 'Nothing was recorded here.' : '';
}

// A site's sizes and callers, inside its row.

/** @param {number} site @returns {HTMLElement} */
function describeSite(site) {
  const [place, , allocations, distinct, grows, sizes, callers] = data.sites[site];
  const common = rowsOf(sizes, 2).map(
      ([bytes, calls]) => `${count(bytes)} B (${percent(calls, allocations)})`);
  const others = distinct > common.length ? `, and ${count(distinct - common.length)} more` : '';
  return element('div', {className: 'inside', onclick: event => event.stopPropagation()},
      element('p', {}, places[place].label),
      element('p', {}, `Sizes: ${common.join(', ')}${others}.`,
              grows ? ' It enlarges its blocks: reserve their size.' : ''),
      element('p', {}, callers.length > 0 ? 'Called from:' : 'No caller was recorded.'),
      element('ul', {}, ...rowsOf(callers, 2).map(([caller, calls]) =>
          element('li', {}, `${percent(calls, allocations)} ${places[caller].label}`))));
}

/** A group's table lists its sites in the order of the data, until it is sorted. */
function startSites() {
  for (const group of document.querySelectorAll('[data-group]')) {
    const sites = [...data.sites.keys()].filter(
        site => data.sites[site][1] === Number(group.dataset.group));
    group.querySelectorAll('tbody tr').forEach((row, index) => {
      row.tabIndex = 0;
      row.addEventListener('keydown', event => event.key === 'Enter' && row.click());
      row.onclick = () => {
        const open = row.querySelector('.inside');
        if (open) open.remove();
        else row.firstChild.append(describeSite(sites[index]));
      };
    });
  }
}

if (data.frames.length > 0) startTimeline();
for (const id of ['flame-measure', 'flame-part', 'flame-find']) byId(id).oninput = drawFlameGraph;
addEventListener('resize', drawFlameGraph);
drawFlameGraph();
startSites();
