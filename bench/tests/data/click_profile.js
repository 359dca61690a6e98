/* global byId, pixelOf */
// Appended to profile.html by test_profile_page.sh. It uses the page, and leaves what it saw in the title.
document.title = (() => {
  const seen = [];
  const text = selector => document.querySelector(selector).textContent;
  const note = (name, holds) => seen.push(`${name}:${holds ? 'yes' : 'NO'}`);

  const canvas = byId('timeline');
  canvas.setPointerCapture = () => {}; // a made-up pointer cannot be captured
  const clickFrame = index => {
    const clientX = canvas.getBoundingClientRect().left + pixelOf(index + 0.5);
    for (const type of ['pointerdown', 'pointerup']) {
      canvas.dispatchEvent(new PointerEvent(type, {clientX}));
    }
  };
  clickFrame(20);
  note('burst', text('#frame-panel').includes('explode') && text('#frame-panel').includes('16,000'));
  clickFrame(21);
  note('calm', !text('#frame-panel').includes('explode') && byId('frame-number').value === '21');
  canvas.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowLeft'}));
  note('keys', byId('frame-number').value === '20');

  const box = name => [...byId('flame').children].find(each => each.title.startsWith(name));
  box('fire_gun').click();
  note('zoom', !box('explode') && box('fire_gun').offsetWidth === byId('flame').clientWidth);

  const first = () => document.querySelector('[data-group="0"] tbody tr');
  const heading = document.querySelector('[data-group="0"] th:nth-child(2)');
  (heading.querySelector('button') ?? heading).click();
  const before = first().textContent;
  (heading.querySelector('button') ?? heading).click();
  note('sort', first().textContent !== before);
  const row = [...document.querySelectorAll('[data-group="0"] tbody tr')].find(
      each => each.textContent.includes('fire_gun'));
  row.click();
  note('callers', text('.inside').includes('48 B') && text('.inside').includes('update'));
  note('markup', text('.inside').includes('<img><b>') && !document.images.length);
  return seen.join(' ');
})();
