/* exported goToFrame */
/* global element, data, FRAME, places, byId, count, size, time, rowsOf, link */
// The timeline of profile.html, and the selected frame's figures and sites.

/** @type {(name: string) => string} */
const colour = name => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/** Each hitch's cause, by frame number. @type {Map<number, string>} */
const causes = new Map([...byId('causes').content.children].map(
    cause => [Number(cause.dataset.frame), cause.textContent]));

/** There are no causes at all where hitches cannot be told.
 *  @param {number[]} frame @returns {string} */
function headingOf(frame) {
  const number = frame[FRAME.number], usual = causes.size > 0 ? 'no hitch' : '';
  const verdict = frame[FRAME.loading] ? 'loading' : causes.get(number) ?? usual;
  return `Frame ${number}: ${time(frame[FRAME.time])}${verdict ? `, ${verdict}` : ''}`;
}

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
  /** @type {(tag: string, cells: (Node|string)[]) => HTMLElement} */
  const row = (tag, cells) => element('tr', {}, ...cells.slice(0, timed ? 4 : 3).map(
      (cell, column) => element(tag, {className: column ? 'n' : 'long'}, cell)));
  const sites = rowsOf(frame.slice(FRAME.sites), 4).map(([site, allocations, bytes, us]) =>
      row('td', [link('site', site, places[data.sites[site][0]].brief), count(allocations),
                 size(bytes), time(us)]));
  byId('frame-panel').replaceChildren(
      element('h3', {}, headingOf(frame)),
      element('p', {}, `${facts.join(', ')}. --frame ${number} lists all its sites and calls.`),
      sites.length === 0 ? '' : element('div', {className: 'table'}, element('table', {},
          element('thead', {}, row('th', ['costliest sites', 'allocations', 'bytes', 'in allocator'])),
          element('tbody', {}, ...sites))));
}

const MARGIN = {left: 64, right: 8, top: 14, bottom: 22};
const REACH_PIXELS = 3;
/** The frames in view and the selected one, as indexes, and the pixels of the plot and of a drag
 *  under way. */
const view = {first: 0, end: data.frames.length, selected: data.selected, width: 1,
              drag: /** @type {?number[]} */ (null)};

/** @param {number} index @returns {number} */
function pixelOf(index) {
  return MARGIN.left + (index - view.first) * view.width / (view.end - view.first);
}

/** @param {number} x @returns {number} */
function frameAt(x) {
  const index = view.first + Math.floor((x - MARGIN.left) / view.width * (view.end - view.first));
  return Math.min(Math.max(index, view.first), view.end - 1);
}

/** The tallest of some frames, so that no hitch hides among its neighbours. Play goes first,
 *  unless `order` is -1.
 *  @param {number} first @param {number} end @param {number} field @param {1|-1} [order]
 *  @returns {number} */
function tallest(first, end, field, order = 1) {
  let best = first;
  for (let index = first + 1; index < end; index++) {
    const a = data.frames[index], b = data.frames[best];
    if ((order * (b[FRAME.loading] - a[FRAME.loading]) || a[field] - b[field]) > 0) best = index;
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
    pen.fillRect(MARGIN.left, Math.round(y(value)), view.width, 1);
    pen.fillStyle = colour('dim');
    pen.fillText(format(value), MARGIN.left - 6, y(value) + 4);
  }
  pen.textAlign = 'center';
  const base = data.frames[0][FRAME.number];
  const step = roundStep((view.end - view.first) * 90 / view.width);
  for (let number = Math.ceil((base + view.first) / step) * step; number < base + view.end;
       number += step) {
    const lastX = MARGIN.left + view.width + MARGIN.right - pen.measureText(number).width / 2;
    pen.fillText(number, Math.min(pixelOf(number - base + 0.5), lastX), y(0) + 16);
  }
}

/** @returns {number} */
function shownField() {
  return FRAME[byId('frame-measure').value];
}

/** The scale of the frames in view. Loading may be far taller than play, and is cut off.
 *  @returns {{top: number, bottom: number, y: (value: number) => number}} */
function verticalScale() {
  const field = shownField();
  const top = Math.max(data.frames[tallest(view.first, view.end, field)][field], 1);
  const bottom = byId('timeline').clientHeight - MARGIN.bottom;
  return {top, bottom, y: value => bottom - Math.min(value / top, 1) * (bottom - MARGIN.top)};
}

function drawTimeline() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
  view.width = Math.max(canvas.clientWidth - MARGIN.left - MARGIN.right, 1);
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  const measure = byId('frame-measure').value, field = FRAME[measure];
  const {top, bottom, y} = verticalScale();
  drawAxes(pen, top, y, measure === 'time' || measure === 'allocator' ? time : count);

  const [bar, hot, idle] = ['bar', 'hot', 'idle'].map(colour);
  const stride = Math.ceil((view.end - view.first) / view.width);
  for (let index = view.first; index < view.end; index += stride) {
    const end = Math.min(index + stride, view.end), frame = data.frames[tallest(index, end, field)];
    const x = Math.round(pixelOf(index)), step = Math.round(pixelOf(end)) - x;
    const width = step > 4 ? step - 1 : Math.max(step, 1);
    const behind = data.frames[tallest(index, end, field, -1)];
    pen.fillStyle = idle;
    pen.fillRect(x, y(behind[field]), width, bottom - y(behind[field]));
    pen.fillStyle = frame[FRAME.loading] ? idle : measure === 'allocator' ? hot : bar;
    pen.fillRect(x, y(frame[field]), width, bottom - y(frame[field]));
    if (measure === 'time' && !frame[FRAME.loading]) {
      const spike = y(data.frames[tallest(index, end, FRAME.allocator)][FRAME.allocator]);
      pen.fillStyle = hot;
      pen.fillRect(x, spike, width, bottom - spike);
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
      ...keys.map(([key, name]) =>
          element('span', {}, element('i', {style: `background:${key}`}), name)));
}

/** @param {number} index */
function selectFrame(index) {
  const frame = data.frames[index];
  const shift = Math.min(index - view.first, 0) + Math.max(index + 1 - view.end, 0);
  Object.assign(view, {selected: index, first: view.first + shift, end: view.end + shift});
  Object.assign(byId('frame-number'), {value: frame[FRAME.number], ariaInvalid: 'false'});
  Object.assign(byId('timeline'), {ariaValueNow: frame[FRAME.number], ariaValueText: headingOf(frame)});
  byId('frame-error').textContent = '';
  showFrame(frame);
  drawTimeline();
}

/** @param {number} number */
function goToFrame(number) {
  const first = data.frames[0][FRAME.number], last = data.frames.at(-1)[FRAME.number];
  if (Number.isInteger(number) && number >= first && number <= last) {
    selectFrame(number - first);
  } else {
    byId('frame-number').ariaInvalid = 'true';
    byId('frame-error').textContent = `There is no such frame. This profile has frames ${first} to ${last}.`;
  }
}

/** Keeps the selected frame in the middle, where it can. @param {number} frames */
function zoomFrames(frames) {
  const length = Math.min(Math.max(Math.round(frames), 1), data.frames.length);
  view.first = Math.min(Math.max(view.selected - (length >> 1), 0), data.frames.length - length);
  view.end = view.first + length;
  drawTimeline();
}

/** A bar may be a pixel wide and stand for many frames, so a click takes the tallest within reach:
 *  by its time in the allocator if the click is on that part, and otherwise by the whole bar.
 *  Loading shows, and can be clicked, where it rises above play.
 *  @param {number} x @param {number} clickedY @returns {number} */
function clickedFrame(x, clickedY) {
  const reach = pixelOf(1) - pixelOf(0) < 4 ? REACH_PIXELS : 0;
  const first = frameAt(x - reach), end = frameAt(x + reach) + 1;
  const {bottom, y} = verticalScale();
  const spike = tallest(first, end, FRAME.allocator);
  const spikeY = y(data.frames[spike][FRAME.allocator]);
  const onSpike = shownField() === FRAME.time && bottom - spikeY >= 1 && clickedY >= spikeY - REACH_PIXELS;
  if (onSpike) return spike;
  const [play, loading] = [1, -1].map(order => tallest(first, end, shownField(), order));
  const [playY, loadingY] = [play, loading].map(index => y(data.frames[index][shownField()]));
  return clickedY < playY && loadingY < playY ? loading : play;
}

/** A drag zooms, and a click selects. @param {PointerEvent} event */
function endDrag(event) {
  const [left, right] = view.drag.sort((a, b) => a - b);
  view.drag = null;
  if (right - left > 2 * REACH_PIXELS) {
    Object.assign(view, {first: frameAt(left), end: frameAt(right) + 1});
    selectFrame(tallest(view.first, view.end, shownField()));
  } else {
    selectFrame(clickedFrame(left, event.offsetY));
  }
}

/** @param {1|-1} step @returns {number} the selected frame if there is none */
function nextHitch(step) {
  for (let index = view.selected + step; data.frames[index]; index += step) {
    if (causes.has(data.frames[index][FRAME.number])) return index;
  }
  return view.selected;
}

const TIMELINE_KEYS = {
  'ArrowLeft': () => selectFrame(Math.max(view.selected - 1, 0)),
  'ArrowRight': () => selectFrame(Math.min(view.selected + 1, data.frames.length - 1)),
  'Home': () => selectFrame(0),
  'End': () => selectFrame(data.frames.length - 1),
  'PageUp': () => selectFrame(nextHitch(-1)),
  'PageDown': () => selectFrame(nextHitch(1)),
  '+': () => zoomFrames((view.end - view.first) / 4),
  '-': () => zoomFrames((view.end - view.first) * 4),
  'Escape': () => zoomFrames(Infinity),
};

function startTimeline() {
  const canvas = byId('timeline');
  canvas.ariaValueMin = byId('frame-number').min = data.frames[0][FRAME.number];
  canvas.ariaValueMax = byId('frame-number').max = data.frames.at(-1)[FRAME.number];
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
  canvas.onpointerup = event => view.drag && endDrag(event);
  canvas.onpointercancel = () => view.drag = null;
  canvas.onkeydown = event => {
    if (event.key in TIMELINE_KEYS && !event.ctrlKey && !event.altKey && !event.metaKey) {
      event.preventDefault();
      TIMELINE_KEYS[event.key]();
    }
  };
  byId('frame-number').onchange = event => goToFrame(event.target.valueAsNumber);
  byId('frame-measure').onchange = drawTimeline;
  byId('frame-reset').onclick = () => zoomFrames(Infinity);
  addEventListener('resize', drawTimeline);
  matchMedia('(prefers-color-scheme: dark)').onchange = drawTimeline;
  selectFrame(view.selected);
}

if (data.frames.length > 0) startTimeline();
