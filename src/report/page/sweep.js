// What the page adds for a sweep of a user's kernel. Only rows with a `score` compete.

const mostHeatValues = 64;

const axesOf = rows => [...new Set(rows.flatMap(row => Object.keys(row.axes)))];
const axisText = (row, axis) => row.axes[axis]?.text ?? '';
const scored = rows => rows.filter(row => typeof row.score === 'number');
const winner = rows => best(scored(rows), row => -row.score);

/** The texts of an axis's values, rising if they are numbers. */
function valuesAlong(rows, axis) {
  const values = new Map(rows.map(row => [axisText(row, axis), axisValue(row, axis)]));
  return [...values].sort((a, b) => a[1] - b[1] || 0).map(([text]) => text);
}

function jobOf(row, leftOut = []) {
  return data.sweep.jobAxes.filter(axis => row.axes[axis]?.chosen && !leftOut.includes(axis))
      .map(axis => `${axis}=${axisText(row, axis)}`)
      .join(' ');
}

/** The table's columns for a configuration: one for each axis, and the time. */
function configurationColumns(rows) {
  const axes = axesOf(rows).filter(axis => rows.some(row => row.axes[axis]?.chosen));
  return [
    ...axes.map(axis => ({
                  title: axis,
                  text: row => axisText(row, axis),
                  value: row => typeof axisValue(row, axis) === 'number' ? axisValue(row, axis) :
                                                                           axisText(row, axis),
                  style: 'number'
                })),
    {title: 'time', text: row => row.time?.text, value: row => row.time?.value, style: 'number'},
  ];
}

/** The best configuration of each job under the device's limits, where those are known. */
function sweepRooflines(device, rows) {
  const bests = [...grouped(scored(rows), row => jobOf(row)).values()].map(winner).filter(
      row => row.intensity);
  if (bests.length === 0) return [];
  const series = [
    {name: 'best', points: bests.map(row => ({x: row.intensity, y: row.rate, name: row.params}))}
  ];
  const intensities = bests.map(row => row.intensity).sort((a, b) => a - b);
  for (const roof of new Set(bests.map(row => row.roof).filter(roof => roof && device.memory))) {
    const ridge = roof / device.memory;
    const corners =
        [Math.min(intensities[0], ridge) / 8, ridge, 8 * Math.max(intensities.at(-1), ridge)];
    series.push({
      name: `limit of ${scaled(roof, {})}op/s`,
      guide: true,
      dashed: true,
      points: corners.map(x => ({x, y: Math.min(x * device.memory, roof)}))
    });
  }
  const x = {label: 'intensity', unit: 'op/B', log: true, bare: true};
  return [{
    name: series.length > 1 ? 'the best configuration' :
                              'the best configuration; the limits are unknown',
    make: () => ({x, y: {label: 'rate', unit: 'op/s', log: true}, series})
  }];
}

/** A cell shows its best configuration. It fades as that falls behind the best of its job. */
function heatCell(rows, bestOfJob) {
  const row = winner(rows);
  if (!row) return element(`td.${tones.get(rows[0]?.status) ?? 'faint'}`, rows[0]?.status);
  const share = bestOfJob.get(jobOf(row)).score / row.score;
  const cell = element(share === 1 ? 'td.winner' : 'td', row.time.text);
  cell.style.setProperty('--heat', `${55 * share ** 3}%`);
  return Object.assign(cell, {title: row.params});
}

function heatTable(rows, across, down, bestOfJob) {
  const [columns, lines] =
      [across, down].map(axis => valuesAlong(rows, axis).slice(0, mostHeatValues));
  const cells = grouped(rows, row => `${axisText(row, across)}\n${axisText(row, down)}`);
  const lineOf = line => element(
      'tr', element('th', line),
      columns.map(column => heatCell(cells.get(`${column}\n${line}`) ?? [], bestOfJob)));
  return element(
      'table.heat',
      element(
          'thead',
          element(
              'tr', element('th', `${down} \\ ${across}`),
              columns.map(text => element('th', text)))),
      element('tbody', lines.map(lineOf)));
}

/** A card with the time over any two axes. Nothing if fewer than two vary. */
function heatMap(rows) {
  const isJobAxis = axis => Number(data.sweep.jobAxes.includes(axis));
  const axes = axesOf(rows)
                   .filter(axis => valuesAlong(rows, axis).length > 1)
                   .sort((a, b) => isJobAxis(a) - isJobAxis(b));
  if (axes.length < 2) return null;
  const bestOfJob =
      new Map([...grouped(rows, row => jobOf(row))].map(([job, own]) => [job, winner(own)]));
  const [bar, holder] = [element('div.bar'), element('div.scroller')];
  const show = (across, down, place) => {
    const jobs = [...grouped(rows, row => jobOf(row, [across, down]))];
    // Choosing the other picker's axis swaps the two.
    const pick = (name, own, onPick) =>
        picker(name, axes, axes.indexOf(own), chosen => onPick(axes[chosen]));
    bar.replaceChildren(
        ...[element('h3', 'Heat map'),
            pick('Across', across, axis => show(axis, axis === down ? across : down, 0)),
            pick('Down', down, axis => show(axis === across ? down : across, axis, 0)),
            jobs.length > 1 &&
                picker(
                    'Job', jobs.map(([job]) => job), place, chosen => show(across, down, chosen))]
            .filter(Boolean));
    holder.replaceChildren(heatTable(jobs[place][1], across, down, bestOfJob));
  };
  show(axes[0], axes[1], 0);
  const legend = `Each cell has its best configuration over the other axes, for up to ${
      mostHeatValues} values of an axis.`;
  return Object.assign(element('div.card', bar, holder, element('p.faint', legend)), {id: 'heat'});
}
