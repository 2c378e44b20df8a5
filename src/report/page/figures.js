// The figures that rows allow, in the form that plot.js takes. The rows are measured ones.

const mostSeries = 8;
const mostNames = 30;

const axisValue = (row, axis) => row.axes[axis]?.value;
const isOverLimit = row => row.rate > row.limit;
const byX = (a, b) => a.x - b.x;

/** A latency is shown as a time. */
const figureOf = row => row.latency ? 1 / row.rate : row.rate;
const rateAxis = row => row.latency ? {label: 'time', unit: 's'} : {label: 'rate', unit: row.unit};

/** The row that stands for a benchmark: with nothing chosen if there is one, else the fastest. */
function typicalRow(rows) {
  const fit = rows.filter(row => !isOverLimit(row) && row.status === 'ok');
  const plain = fit.filter(row => Object.values(row.axes).every(axis => !axis.chosen));
  return best(plain.length ? plain : fit, row => row.rate);
}

function headlineRows(own) {
  const first = [
    'arith/fma-f32',
    'arith/fma-f64',
    'arith/tensor-f16',
    'memory/read',
    'memory/copy',
    'link/upload',
    'link/download',
    'cipher/aes-128-ctr',
    'hash/sha256',
    'gf2n/mul',
    'code/rs-encode',
  ];
  const all = [...grouped(own, row => row.benchmark).values()].map(typicalRow).filter(Boolean);
  const isFirst = row => first.includes(row.benchmark);
  const others =
      all.filter(row => !isFirst(row)).slice(0, first.length - all.filter(isFirst).length);
  return all.filter(row => isFirst(row) || others.includes(row));
}

function rooflines(rows) {
  const named = name => rows.filter(row => row.benchmark === name);
  const memory = typicalRow(named('memory/copy'));
  const arithmetic = typicalRow(named('arith/fma-f32'));
  const measured = named('memory/roofline').filter(row => row.axes.fmas);
  const roof = (bytes, operations) => [0.125, operations / bytes, 512].map(
      x => ({x, y: Math.min(x * bytes, operations)}));
  const series = [];
  // Each f32 is read and written, and an FMA is two operations.
  if (measured.length)
    series.push({
      name: 'memory/roofline',
      points: measured.map(row => ({x: axisValue(row, 'fmas') / 4, y: row.rate, name: row.label}))
    });
  if (memory && arithmetic)
    series.push({name: 'measured peaks', guide: true, points: roof(memory.rate, arithmetic.rate)});
  if (memory?.limit && arithmetic?.limit)
    series.push({
      name: 'limits (dashed)',
      guide: true,
      dashed: true,
      points: roof(memory.limit, arithmetic.limit)
    });
  const bounded =
      measured.filter(row => row.limit).map(row => ({x: axisValue(row, 'fmas') / 4, y: row.limit}));
  if (series.length === 1 && bounded.length > 1)
    series.push({name: 'limits (dashed)', guide: true, dashed: true, points: bounded.sort(byX)});
  const x = {label: 'intensity', unit: 'op/B', log: true, bare: true};
  return series.length ?
      [{name: 'f32', make: () => ({x, y: {label: 'rate', unit: 'op/s', log: true}, series})}] :
      [];
}

/** The runs of rows that differ on `axis` alone. */
function runsAlong(rows, axis) {
  const others = row =>
      Object.entries(row.axes).filter(([name, other]) => name !== axis && !other.follows);
  const runs = grouped(
      rows.filter(row => row.axes[axis]),
      row => others(row).map(([name, other]) => `${name}=${other.text}`).join(' '));
  return [...runs.values()].filter(run => run.length > 1).map(run => {
    const chosen = others(run[0]).filter(([name]) => run.every(row => row.axes[name].chosen));
    return {
      name: chosen.map(([name, other]) => `${name}=${other.text}`).join(' ') || 'defaults',
      rows: run
    };
  });
}

function sweepFigure(axis, allRuns) {
  const runs =
      [...allRuns]
          .sort((a, b) => best(b.rows, row => row.rate).rate - best(a.rows, row => row.rate).rate)
          .slice(0, mostSeries);
  const rows = runs.flatMap(run => run.rows);
  // A time and a rate cannot share an axis.
  const asTime = rows.every(row => row.latency);
  const figureOf = row => asTime ? 1 / row.rate : row.rate;
  const rates = rateAxis({...rows[0], latency: asTime});
  const spans = valueOf => valueOf(best(rows, valueOf)) / valueOf(best(rows, row => -valueOf(row)));
  if (rows.some(row => typeof axisValue(row, axis) !== 'number')) {
    const names = [...new Set(rows.map(row => row.axes[axis].text))].slice(0, mostNames);
    const points = run =>
        run.rows.map(row => ({x: figureOf(row), y: names.indexOf(row.axes[axis].text)}))
            .filter(point => point.y >= 0);
    return {
      x: rates,
      y: {label: axis, names},
      series: runs.map(run => ({name: run.name, bars: true, points: points(run)}))
    };
  }
  const span = spans(row => axisValue(row, axis));
  const points = run =>
      run.rows.map(row => ({x: axisValue(row, axis), y: figureOf(row)})).sort(byX);
  return {
    x: {
      label: axis,
      unit: axis === 'bytes' ? 'B' : '',
      binary: true,
      log: span >= 8 && span < Infinity
    },
    y: {...rates, log: spans(figureOf) > 50},
    series: runs.map(run => ({name: run.name, joined: true, points: points(run)})),
  };
}

/** Each benchmark's rows under its name. Rows in different units cannot share a figure. */
function bySubject(rows) {
  return [...grouped(rows, row => row.benchmark)].flatMap(([benchmark, own]) => {
    const byUnit = [...grouped(own, row => row.unit)];
    return byUnit.map(
        ([unit, some]) => [byUnit.length > 1 ? `${benchmark} in ${unit}` : benchmark, some]);
  });
}

/** The longest come first. */
function sweeps(rows) {
  const figures = [];
  for (const [subject, own] of bySubject(rows)) {
    for (const axis of new Set(own.flatMap(row => Object.keys(row.axes)))) {
      const runs = runsAlong(own, axis);
      if (runs.length === 0) continue;
      const part = runs.length > mostSeries ? `, the fastest ${mostSeries} of ${runs.length}` : '';
      figures.push({
        name: `${subject} by ${axis}${part}`,
        length: best(runs, run => run.rows.length).rows.length,
        make: () => sweepFigure(axis, runs)
      });
    }
  }
  return figures.sort((a, b) => b.length - a.length);
}

/** For each numeric axis, every benchmark's longest run along it, so that a dip stands out. */
function sharesOfLimit(rows) {
  const byBenchmark = [...grouped(rows.filter(row => row.limit), row => row.benchmark)];
  const figures = [];
  for (const axis of new Set(rows.flatMap(row => Object.keys(row.axes)))) {
    const pointOf = row =>
        ({x: axisValue(row, axis), y: 100 * row.rate / row.limit, name: row.label});
    const series = byBenchmark.flatMap(([name, own]) => {
      const runs = runsAlong(own.filter(row => axisValue(row, axis) > 0), axis);
      if (runs.length === 0) return [];
      return [
        {name, joined: true, points: best(runs, run => run.rows.length).rows.map(pointOf).sort(byX)}
      ];
    });
    for (let first = 0; first < series.length; first += mostSeries) {
      figures.push({
        name: first === 0 ? `by ${axis}` : `by ${axis}, from ${series[first].name}`,
        make: () => ({
          x: {label: axis, unit: axis === 'bytes' ? 'B' : '', binary: true, log: true},
          y: {label: 'share of the limit', unit: '%', bare: true},
          series: series.slice(first, first + mostSeries),
        }),
      });
    }
  }
  return figures;
}

const errorAxis = {
  label: 'worst error',
  unit: 'ULP',
  log: true,
  bare: true
};
/** A logarithm has no 0, and rounding alone gives a half. */
const shownError = ulp => Math.max(ulp, 0.5);

function speedAgainstError(rows) {
  const judged =
      rows.filter(row => typeof row.accuracy?.worst === 'number' && row.accuracy.bits === null);
  return [
    ...grouped(judged, row => `${axisValue(row, 'type') ?? ''} ${axisValue(row, 'mode') ?? ''}`)
  ].map(([name, own]) => ({
          name,
          make: () => ({
            x: errorAxis,
            y: rateAxis(own[0]),
            series: [...grouped(own, row => axisValue(row, 'variant'))].map(
                ([variant, same]) => ({
                  name: variant,
                  points: same.map(
                      row =>
                          ({x: shownError(row.accuracy.worst), y: figureOf(row), name: row.label})),
                })),
          }),
        }));
}

/** These may be wrong rows, whose error tells why. */
function errorByBinade(rows) {
  const pointsOf = ({accuracy}) => accuracy.binades.flatMap(
      (ulp, i) => ulp === null ? [] : [{x: accuracy.first + i, y: shownError(ulp)}]);
  return [...grouped(rows.filter(row => row.accuracy?.binades.length), row => row.benchmark)].map(
      ([name, own]) => ({
        name,
        make: () => ({
          x: {label: 'binade of the argument', unit: 'log2', bare: true, free: true},
          y: errorAxis,
          series: own.slice(0, mostSeries)
                      .map(row => ({name: row.params, joined: true, points: pointsOf(row)})),
        }),
      }));
}

function energies(rows) {
  const figures = [];
  for (const [name, all] of grouped(
           rows.filter(row => row.energy), row => `${row.benchmark.split('/')[0]}, ${row.unit}`)) {
    for (let first = 0; first < all.length; first += mostNames) {
      const own = all.slice(first, first + mostNames);
      const series = (title, part) => ({
        name: title,
        bars: true,
        points: own.flatMap(
            ({energy}, y) => energy[part] ? [{...energy[part], x: energy[part].value, y}] : []),
      });
      figures.push({
        name: all.length > mostNames ? `${name}, from row ${first + 1}` : name,
        make: () => ({
          x: {label: 'energy', unit: `J/${own[0].unit.split('/')[0]}`},
          y: {label: 'row', names: own.map(row => row.label)},
          series: [series('in all', 'whole'), series('one more', 'marginal')].filter(
              one => one.points.length),
        }),
      });
    }
  }
  return figures;
}

function traces(device, rows) {
  const sources = [
    ['the soak', device.trace ?? []],
    ...rows.filter(row => row.energy).map(row => [row.label, row.energy.trace])
  ];
  const readings = [
    [1, {label: 'power', unit: 'W', bare: true}],
    [2, {label: 'temperature', unit: '°C', bare: true, free: true}]
  ];
  return readings.flatMap(
      ([place, y]) => sources.filter(([, trace]) => trace.some(sample => sample[place] !== null))
                          .map(([name, trace]) => ({
                                 name: `${y.label} of ${name}`,
                                 make: () => ({
                                   x: {label: 'time', unit: 's', bare: true},
                                   y,
                                   series: [{
                                     name,
                                     joined: true,
                                     points: trace.filter(sample => sample[place] !== null)
                                                 .map(sample => ({x: sample[0], y: sample[place]}))
                                   }],
                                 }),
                               })));
}

function devicesFigure(rows) {
  const sorted = [...rows].sort((a, b) => a.rate - b.rate);
  if (rows.length <= mostNames) {
    return {
      x: rateAxis(rows[0]),
      y: {label: 'device', names: sorted.map(row => row.device.label)},
      series: [{
        name: rows[0].label,
        bars: true,
        points: sorted.map((row, y) => ({x: figureOf(row), y, name: row.device.name}))
      }],
    };
  }
  const points = sorted.map(
      (row, place) =>
          ({x: place + 1, y: figureOf(row), name: row.device.label, model: row.device.name}));
  return {
    x: {label: 'devices, from the slowest', bare: true},
    y: rateAxis(rows[0]),
    series: [...grouped(points, point => point.model)].map(([name, own]) => ({name, points: own})),
  };
}

/** Of a few devices, each headline against the fastest. */
function overviews(rows) {
  const byDevice = [...grouped(rows, row => row.device)];
  const jobs = [
    ...grouped(byDevice.flatMap(([, own]) => headlineRows(own)), row => row.job).values()
  ].filter(same => same.length > 1);
  if (byDevice.length > 4 || jobs.length < 2) return [];
  const pointsOf = device => jobs.flatMap(
      (same, y) =>
          same.filter(row => row.device === device)
              .map(row => ({x: 100 * row.rate / best(same, other => other.rate).rate, y})));
  const figure = {
    x: {label: 'rate, of the fastest', unit: '%', bare: true},
    y: {label: 'row', names: jobs.map(same => same[0].label)},
    series:
        byDevice.map(([device]) => ({name: device.label, bars: true, points: pointsOf(device)})),
  };
  return [{name: 'headlines', make: () => figure}];
}

/** Where the devices differ most comes first. */
function sideBySide(rows) {
  const shared = [...grouped(rows, row => row.job).values()].filter(same => same.length > 1);
  const spread = same => best(same, row => row.rate).rate / best(same, row => -row.rate).rate;
  return shared
      .map(same => ({name: same[0].label, spread: spread(same), make: () => devicesFigure(same)}))
      .sort((a, b) => b.spread - a.spread);
}
