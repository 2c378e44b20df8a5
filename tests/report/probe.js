// Added to a page by page_test.cpp. It uses the page as a reader would, and logs what it finds.

function probe() {
  const texts =
      selector => [...document.querySelectorAll(selector)].map(found => found.textContent);
  const colour = () => getComputedStyle(document.body).backgroundColor;
  const found = {
    sections: texts('section:not([hidden]) h2'),
    headlines: texts('.headlines .rate'),
    faults: texts('#faults td.prose'),
    text: document.querySelector('main').textContent,
    elements: document.querySelectorAll('main *:not(option)').length,
    injected: Boolean(window.injected || document.querySelector('main img')),
    overflows: document.documentElement.scrollWidth > innerWidth,
    colours: [colour()],
    figures: {},
  };

  for (const canvas of document.querySelectorAll('canvas')) {
    const card = canvas.closest('.card');
    const select = card.querySelector('select');
    found.figures[card.id] = [...select?.options ?? [null]].slice(0, 8).map((option, place) => {
      if (select) Object.assign(select, {selectedIndex: place}).onchange();
      const {options, data: {datasets}, ctx} = Chart.getChart(canvas);
      const pixels = ctx.getImageData(0, 0, canvas.width, canvas.height).data;
      return {
        axes: `${options.scales.y.title.text} / ${options.scales.x.title.text}`,
        points: datasets.flatMap(dataset => dataset.data),
        // Text and grid are grey.
        coloured: pixels.some(
            (red, at) =>
                at % 4 === 0 && pixels[at + 3] > 200 && Math.abs(red - pixels[at + 2]) > 80),
      };
    });
  }

  found.titles = texts('#rows th');
  found.heat = [texts('.heat td')];
  for (const place of [0, 2]) {
    const select = document.querySelectorAll('#heat select')[place];
    if (!select) continue;
    Object.assign(select, {selectedIndex: 1}).onchange();
    found.heat.push(texts('.heat td'));
  }

  document.querySelector('header button').click();
  found.colours.push(colour());

  const rate = [...document.querySelectorAll('#rows th button')].find(
      title => ['rate', 'new'].includes(title.textContent));
  const rates = () => texts(`#rows td:nth-child(${rate.parentNode.cellIndex + 1})`);
  found.sorted = [0, 1].map(() => (rate.click(), rates()[0]));
  const filter = document.querySelector('#rows input');
  if (filter) Object.assign(filter, {value: 'COPY 4kib'}).oninput();
  found.filtered = rates();
  return found;
}

const result = JSON.stringify(probe());
document.documentElement.replaceChildren(Object.assign(
    document.createElement('script'),
    {type: 'text/plain', textContent: `FOUND${result.replaceAll('<', '\\u003c')}FOUND`}));
