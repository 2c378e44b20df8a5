// Draws a figure with Chart.js.
//
// A figure has `name`, the axes `x` and `y`, and `series`. An axis has a `label` and a `unit`, and
// may be `log` or `binary`, or have `names` in place of numbers. A series has a `name` and
// `points`, and may be `joined`, a `guide`, or `bars` along x. A point has x and y, and may have a
// `name`, and `low` and `high` for an error bar along x.

/** As in "12.5 G". */
function scaled(value, axis) {
  const digits = number => String(Number(number.toPrecision(3)));
  const [base, prefixes, none] = axis.binary ?
      [1024, ['', 'Ki', 'Mi', 'Gi', 'Ti'], 0] :
      [1000, ['f', 'p', 'n', 'µ', 'm', '', 'k', 'M', 'G', 'T', 'P'], 5];
  const power = Math.floor(Math.log(Math.abs(value)) / Math.log(base) + 1e-9);
  const prefix = axis.bare || value === 0 ? undefined : prefixes[power + none];
  if (prefix !== undefined) return `${digits(value / base ** power)} ${prefix}`;
  return `${Math.abs(value) >= 1e5 ? value.toExponential(0) : digits(value)} `;
}

/** Whole powers where there is room for several, since Chart.js crowds them with those between. */
function thinTicks(scale, axis) {
  const base = axis.binary ? 2 : 10;
  const [low, high] = [scale.min, scale.max].map(end => Math.log(end) / Math.log(base));
  if (high - low < 2) return;
  const step = Math.ceil((high - low) / 8);
  scale.ticks = [];
  for (let power = Math.ceil(low / step - 1e-9) * step; power <= high + 1e-9; power += step) {
    scale.ticks.push({value: base ** power});
  }
}

function scaleOf(axis, colours) {
  const common = {
    title: {display: true, text: axis.unit ? `${axis.label} (${axis.unit})` : axis.label},
    grid: {color: colours.line, borderColor: colours.line},
  };
  if (axis.names) {
    const most = innerWidth < 600 ? 20 : 40;
    const callback = place => axis.names[place].length > most ?
        `…${axis.names[place].slice(1 - most)}` :
        axis.names[place];
    return {
      ...common,
      type: 'category',
      labels: axis.names.map((name, place) => String(place)),
      offset: true,
      ticks: {autoSkip: false, callback}
    };
  }
  return {
    ...common,
    type: axis.log ? 'logarithmic' : 'linear',
    beginAtZero: !axis.log && !axis.free,
    afterBuildTicks: scale => axis.log && thinTicks(scale, axis),
    ticks: {maxRotation: 0, autoSkipPadding: 12, callback: value => scaled(value, axis).trim()},
  };
}

const errorBars = {
  id: 'errorBars',
  afterDatasetDraw({ctx, scales, data: {datasets}}, {index, meta}) {
    ctx.strokeStyle = getComputedStyle(document.body).color;
    ctx.lineWidth = 1.5;
    datasets[index].data.forEach((point, place) => {
      if (point.low === undefined) return;
      const {y} = meta.data[place];
      const ends = [point.low, point.high].map(end => scales.x.getPixelForValue(end));
      ctx.stroke(
          new Path2D(`M${ends[0]},${y}H${ends[1]}${ends.map(x => `M${x},${y - 4}v8`).join('')}`));
    });
  },
};

function datasetOf(series, colour, named) {
  return {
    type: series.bars ? 'bar' : 'scatter',
    label: series.name,
    data: series.points.map(point => named ? {...point, y: String(point.y)} : point),
    backgroundColor: colour,
    borderColor: colour,
    showLine: Boolean(series.joined || series.guide),
    borderWidth: series.bars ? 0 :
        series.guide         ? 1 :
                               2,
    borderDash: series.dashed ? [5, 4] : [],
    pointRadius: series.guide || (series.joined && series.points.length > 40) ? 0 : 3,
    pointStyle: series.guide ? 'line' :
        series.bars          ? 'rect' :
                               'circle',
    pointHitRadius: 6,
    maxBarThickness: 22,
  };
}

function draw(canvas, {x, y, series}) {
  const style = name =>
      getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  const colours = {line: style('line'), series: style('series').split(' ')};
  Chart.defaults.color = style('faint');
  const scales = {x: scaleOf(x, colours), y: scaleOf(y, colours)};
  const points = series.flatMap(one => one.points).filter(point => point.low !== undefined);
  if (points.length) {
    scales.x.suggestedMin = best(points, point => -point.low).low;
    scales.x.suggestedMax = best(points, point => point.high).high;
  }
  // Room above the highest point, which a logarithmic scale does not leave.
  if (y.log)
    scales.y.suggestedMax = 1.5 * best(series.flatMap(one => one.points), point => point.y)?.y;
  const told = (value, axis) =>
      axis.names ? axis.names[value] : scaled(value, axis) + (axis.unit ?? '');
  const label = ({raw, dataset}) =>
      `${raw.name ?? dataset.label}: ${told(raw.x, x)}, ${told(raw.y, y)}`;
  canvas.parentNode.style.height = `${y.names ? Math.max(300, 90 + 18 * y.names.length) : 300}px`;
  return new Chart(canvas, {
    data: {
      datasets: series.map(
          (one, i) => datasetOf(
              one, one.guide ? style('faint') : colours.series[i % colours.series.length], y.names))
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: y.names ? 'y' : 'x',
      scales,
      plugins: {
        legend: {display: series.length > 1, labels: {usePointStyle: true, boxHeight: 7}},
        tooltip: {callbacks: {title: () => '', label}},
      },
    },
    plugins: [errorBars],
  });
}

/** Each card on the page, with what draws it again. */
const redraws = new Map();
document.addEventListener('theme', () => redraws.forEach(redraw => redraw()));

/**
 * A card that shows one of `figures`, each a `name` and `make()`. Nothing if there are none. It is
 * blank until `drawCards`.
 */
function card(id, title, figures, chosen = 0) {
  if (figures.length === 0) return null;
  const canvas = element('canvas');
  canvas.setAttribute('role', 'img');
  const redraw = () => {
    Chart.getChart(canvas)?.destroy();
    canvas.ariaLabel = `${title}: ${figures[chosen].name}`;
    draw(canvas, figures[chosen].make());
  };
  const choice = figures.length === 1 ?
      element('span.faint', figures[0].name) :
      picker(title, figures.map(figure => figure.name), chosen, place => {
        chosen = place;
        redraw();
      });
  redraws.set(canvas, redraw);
  return Object.assign(
      element(
          'div.card', element('div.bar', element('h3', title), choice),
          element('div.plot', canvas)),
      {id});
}

/** Draws the cards that have come into the page, and lets go of those that have left it. */
function drawCards() {
  for (const [canvas, redraw] of redraws) {
    if (!canvas.isConnected) {
      Chart.getChart(canvas)?.destroy();
      redraws.delete(canvas);
    } else if (!Chart.getChart(canvas)) {
      redraw();
    }
  }
}
