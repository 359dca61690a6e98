// A headless Chromium with one tab, driven through its DevTools pipe. Clicks and keys are real ones.
const {spawn} = require('node:child_process');
const {once} = require('node:events');
const {resolve} = require('node:path');
const {pathToFileURL} = require('node:url');

const KEY_CODES = {Tab: 9, Enter: 13, Escape: 27, PageUp: 33, PageDown: 34, End: 35, Home: 36,
                   ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40};

class Browser {
  /** What the pages' scripts have thrown. */
  errors = [];
  #calls = new Map();
  #lastCall = 0;
  #loaded;
  #process;
  #session;

  /** Its own files go into the current folder. */
  async start() {
    const flags = ['--headless', '--remote-debugging-pipe', '--disable-gpu', '--disable-quic',
                   '--no-first-run', '--disable-background-networking', '--disable-component-update',
                   '--disable-sync', '--hide-scrollbars', `--user-data-dir=${resolve('browser')}`];
    if (process.getuid() === 0) flags.push('--no-sandbox');
    this.#process = spawn('chromium', flags, {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
    this.#process.on('exit', () => this.#calls.forEach(call => call.reject(new Error('Chromium ended'))));
    let unread = '';
    this.#process.stdio[4].setEncoding('utf8').on('data', text => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      messages.forEach(message => this.#receive(JSON.parse(message)));
    });
    const {targetId} = await this.send('Target.createTarget', {url: 'about:blank'});
    await this.send('Browser.grantPermissions', {permissions: ['clipboardReadWrite', 'clipboardSanitizedWrite']});
    this.#session = (await this.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
    await this.send('Page.enable');
    await this.send('Runtime.enable');
    await this.send('Emulation.setFocusEmulationEnabled', {enabled: true});
  }

  async stop() {
    this.#process.stdio[3].end();
    await once(this.#process, 'exit');
  }

  #receive({id, method, params, result, error}) {
    if (method === 'Page.loadEventFired') this.#loaded?.();
    if (method === 'Runtime.exceptionThrown') this.errors.push(params.exceptionDetails.exception.description);
    if (error) this.#calls.get(id).reject(new Error(error.message));
    else this.#calls.get(id)?.resolve(result);
    this.#calls.delete(id);
  }

  send(method, params = {}) {
    const id = ++this.#lastCall;
    this.#process.stdio[3].write(`${JSON.stringify({id, method, params, sessionId: this.#session})}\0`);
    return new Promise((resolve, reject) => this.#calls.set(id, {resolve, reject}));
  }

  /** Calls a function inside the page, and gives its result. */
  async run(action, ...values) {
    const {result, exceptionDetails} = await this.send('Runtime.evaluate', {
      expression: `(${action})(...${JSON.stringify(values)})`, returnByValue: true, awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  painted() {
    return this.run(() => new Promise(done => requestAnimationFrame(() => setTimeout(done))));
  }

  async resize(width) {
    await this.send('Emulation.setDeviceMetricsOverride', {width, height: 800, deviceScaleFactor: 1, mobile: false});
    await this.painted();
  }

  async open(path, width = 1280) {
    await this.resize(width);
    const loaded = new Promise(done => this.#loaded = done);
    const {errorText} = await this.send('Page.navigate', {url: pathToFileURL(path).href});
    if (errorText) throw new Error(`${path}: ${errorText}`);
    await loaded;
    await this.painted();
  }

  text(selector) {
    return this.run(wanted => document.querySelector(wanted).textContent, selector);
  }

  /** Scrolls to the first element that matches and holds the text. Gives a point on it. */
  async locate(selector, text = '') {
    const point = await this.run((wanted, words) => {
      const found = [...document.querySelectorAll(wanted)].find(
          each => `${each.textContent} ${each.title}`.includes(words));
      if (!found) throw new Error(`no ${wanted} holds '${words}'`);
      found.scrollIntoView({block: 'center', inline: 'nearest'});
      const {x, y, width, height} = found.getClientRects()[0];
      return {x: x + width / 2, y: y + height / 2};
    }, selector, text);
    await this.painted();
    return point;
  }

  async clickAt(point) {
    for (const type of ['mousePressed', 'mouseReleased']) {
      await this.send('Input.dispatchMouseEvent', {type, ...point, button: 'left', clickCount: 1});
    }
  }

  async click(selector, text) {
    await this.clickAt(await this.locate(selector, text));
  }

  async press(key) {
    const event = {key, windowsVirtualKeyCode: KEY_CODES[key]};
    const text = key === 'Enter' ? '\r' : key.length === 1 ? key : undefined;
    await this.send('Input.dispatchKeyEvent', {type: 'keyDown', ...event, text});
    await this.send('Input.dispatchKeyEvent', {type: 'keyUp', ...event});
  }

  focus(selector) {
    return this.run(wanted => document.querySelector(wanted).focus(), selector);
  }

  /** Replaces what a field holds. */
  async type(selector, text) {
    await this.focus(selector);
    await this.run(() => document.activeElement.select());
    await this.send('Input.insertText', {text});
  }
}

module.exports = {Browser};
