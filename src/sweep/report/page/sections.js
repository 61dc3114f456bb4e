// The page. Whatever comes from a run is set with `text` or `attr`, never as markup.

const MOST_ROWS = 200;
const MOST_CURVES_TOGETHER = 6;
const data = JSON.parse(document.getElementById('data').textContent);
const first = data.first.map(name => data.figures.findIndex(figure => figure.name === name));
const plottable = d3.range(data.axes.length).filter(axis => data.axes[axis].values.length > 1);

/** What the reader has chosen. Axes and figures are indexes into `data`. */
const state = {
  hidden: data.axes.map(() => new Set()),
  against: plottable.find(axis => data.axes[axis].name === data.against) ?? plottable.at(-1),
  figure: first[0] ?? 0,
  curvesAt: undefined,
};

/** An axis with one value, which some rows lack, is named only if nothing else tells those rows apart. */
const distinctRows = new Set(data.rows.map(row => JSON.stringify(plottable.map(axis => row.axes[axis])))).size;
const labelled = distinctRows === data.rows.length ? plottable : d3.range(data.axes.length);

function labelOf(row, without) {
  return labelled.filter(axis => axis !== without && row.axes[axis] !== null)
    .map(axis => (data.axes[axis].name === 'vm' ? '' : `${data.axes[axis].name}=`) + row.axes[axis]).join(' ');
}

function addSection(parent, id, heading, explanation) {
  const section = parent.append('section').attr('id', id);
  section.append('h2').text(heading);
  if (explanation) section.append('p').text(explanation);
  return section;
}

function addChooser(section, caption, key, choices, textOf) {
  const select = section.select('p').append('label').text(` ${caption} `).append('select').attr('id', `choose-${key}`);
  for (const choice of choices) add(select, 'option', {value: choice}).text(textOf(choice));
  select.property('value', state[key]).on('change', () => {
    state[key] = Number(select.property('value'));
    draw();
    document.getElementById(`choose-${key}`).focus({preventScroll: true});
  });
}

function atMost(section, list, count) {
  if (list.length > count) {
    add(section, 'p', {class: 'note'})
      .text(`Showing the first ${count} of ${list.length}. Switch values off at the top of the page to see others.`);
  }
  return list.slice(0, count);
}

/** `columns` are {heading, text, detail, isNumber}, where `text` and `detail` are functions of an item. */
function addTable(section, columns, items) {
  const table = add(section, 'div', {class: 'sheet'}).append('table');
  const head = table.append('tr');
  for (const {heading, isNumber} of columns) head.append('th').classed('number', isNumber).text(heading);
  for (const item of items) {
    const line = table.append('tr').classed('baseline', Boolean(item.isBaseline));
    for (const {text, detail, isNumber} of columns) {
      const cell = line.append('td').classed('number', isNumber).text(text(item));
      if (detail) cell.append('small').text(detail(item));
    }
  }
}

/** Whole numbers stand at their value; anything else, such as "4m" or "off", in the order of the sweep. */
function horizontalAxis({name, values}, range) {
  const common = {title: name, format: value => shorten(value, Math.max(6, 64 / values.length))};
  if (!values.every(value => /^\d+$/.test(value))) {
    const ticks = values.filter((_, i) => i % Math.ceil(values.length / 12) === 0);
    return {...common, ticks, scale: d3.scalePoint(values, range).padding(0.3)};
  }
  const [low, high] = d3.extent(values, Number);
  const isLog = low > 0 && high / low >= 16;
  const scale = (isLog ? d3.scaleLog : d3.scaleLinear)([low, high], [range[0] + 20, range[1] - 20]);
  const ticks = [];
  for (const value of values.map(Number).sort(d3.ascending)) {
    if (ticks.length === 0 || scale(value) - scale(ticks.at(-1)) > 32) ticks.push(value);
  }
  return {title: isLog ? `${name}, log scale` : name, format: String, ticks, scale};
}

function drawScaling(parent, rows) {
  const {against} = state;
  if (against === undefined) return;
  const axis = data.axes[against];
  const section = addSection(parent, 'scaling', `By ${axis.name}`, 'Medians, with their 95% confidence intervals.');
  if (plottable.length > 1) addChooser(section, 'Plot against', 'against', plottable, index => data.axes[index].name);
  const groups = atMost(section, d3.nest().key(row => labelOf(row, against)).entries(rows), COLOURS.length);
  const plots = add(section, 'div', {class: 'plots'});
  const xAxis = range => horizontalAxis(axis, range);
  const {scale} = xAxis([0, 100]);
  for (const figure of new Set([...first, state.figure])) {
    const series = groups.map(({key, values}, i) => ({
      label: key,
      shift: (i - (groups.length - 1) / 2) * 2.5, // Keeps whiskers from hiding each other.
      colour: COLOURS[i],
      isLevel: values[0].axes[against] === null,
      points: values.filter(row => row.medians[figure]).map(row => {
        const [y, low, high] = row.medians[figure];
        return {x: row.axes[against], y, low, high};
      }).sort((a, b) => scale(a.x) - scale(b.x)),
    })).filter(one => one.points.length > 0);
    const {title, unit} = data.figures[figure];
    if (series.length > 0) linePlot(plots, {title: `${title} by ${axis.name}`, series, xAxis, unit});
  }
}

function drawMedians(parent, rows) {
  const {figure} = state;
  const section = addSection(parent, 'medians', 'Medians and ratios', 'Whiskers are 95% confidence intervals.');
  const others = d3.range(data.figures.length).filter(index => !first.includes(index));
  addChooser(section, 'Figure', 'figure', [...first, ...others], index => data.figures[index].name);
  const lines = atMost(section, rows.filter(row => row.medians[figure]), MOST_ROWS).map(row => ({
    label: labelOf(row) || 'all runs',
    median: row.medians[figure],
    samples: row.samples[figure].length <= 100 ? row.samples[figure] : [],
    ratio: row.ratios[figure],
    isBaseline: row.isBaseline,
  }));
  if (lines.length > 0) intervalPlot(section, {...data.figures[figure], rows: lines, baseline: data.baseline});
}

/** Each further nine takes the same width, and the maximum stands after the last. */
function percentileAxis(series, range) {
  const nines = percent => -Math.log10(1 - percent / 100);
  const percents = series.flatMap(one => one.points.map(point => point.x)).filter(percent => percent < 100);
  const last = d3.max(percents, nines) ?? 0;
  const linear = d3.scaleLinear([0, last * 1.15 + 0.2], range);
  const scale = percent => (percent === 100 ? range[1] : linear(nines(percent)));
  Object.assign(scale, {range: linear.range, copy: () => scale});
  const ticks = [50, 90, 99, 99.9, 99.99, 99.999].filter(percent => nines(percent) <= last);
  const format = percent => (percent === 100 ? 'max' : `p${percent}`);
  return {scale, ticks: [...ticks, 100], format, title: 'percentile'};
}

function windowAxis(series, range) {
  const windows = series.flatMap(one => one.points.map(point => point.x));
  return {...logAxis(windows, range, 6), format: formats.ns, title: 'length of the window'};
}

/** Lets the reader take one value of `axis` at a time. Returns its rows, and words for a title. */
function chooseSlice(section, rows, axis) {
  const {name, values} = data.axes[axis];
  const choices = d3.range(values.length).filter(index => !state.hidden[axis].has(values[index]));
  if (choices.length === 0) return [rows, ''];
  if (!choices.includes(state.curvesAt)) state.curvesAt = choices[Math.floor(choices.length / 2)];
  addChooser(section, `At ${name}`, 'curvesAt', choices, index => values[index]);
  const value = values[state.curvesAt];
  return [rows.filter(row => (row.axes[axis] ?? value) === value), ` at ${name}=${value}`];
}

function drawCurves(parent, rows) {
  const curves = [
    {name: 'run_queue_wait_ns', title: 'run-queue wait', axis: percentileAxis, unit: 'ns'},
    {name: 'time_to_safepoint_ns', title: 'time to safepoint', axis: percentileAxis, unit: 'ns'},
    {name: 'pause_ns', title: 'pause', axis: percentileAxis, unit: 'ns'},
    {name: 'mutator_utilisation', title: 'minimum mutator utilisation', axis: windowAxis, unit: 'share',
      yValues: [0, 1]},
  ].filter(({name}) => rows.some(row => row.curves[name]));
  if (curves.length === 0) return;
  const section = addSection(parent, 'curves', 'Latency and utilisation', 'Each point is the median over the runs. ' +
    'Minimum mutator utilisation is the least share of any window of that length in which the program was not paused.');
  const without = rows.length > MOST_CURVES_TOGETHER ? state.against : undefined;
  const [chosen, where] = without === undefined ? [rows, ''] : chooseSlice(section, rows, without);
  const shown = atMost(section, chosen, COLOURS.length);
  const plots = add(section, 'div', {class: 'plots'});
  for (const {name, title, axis, ...plot} of curves) {
    // Times are mostly drawn on a log scale, which has no place for zero.
    const pointsOf = row => (row.curves[name] ?? []).map(([x, y]) => ({x, y})).filter(({y}) => y > 0 || plot.yValues);
    const series = shown.map((row, i) => ({label: labelOf(row, without), colour: COLOURS[i], points: pointsOf(row)}))
      .filter(one => one.points.length > 0);
    const xAxis = range => axis(series, range);
    if (series.length > 0) linePlot(plots, {...plot, title: title + where, series, xAxis});
  }
}

function drawTable(parent, rows) {
  const ratios = data.baseline ? `, and its ratio to ${data.baseline}` : '';
  const section = addSection(parent, 'table', 'Table', `Each median with its 95% confidence interval${ratios}.`);
  const figureColumn = figure => {
    const format = formats[data.figures[figure].unit];
    const ratio = row => (row.ratios[figure] ? ` (${formats.ratio(row.ratios[figure][0])})` : '');
    return {
      heading: data.figures[figure].title,
      isNumber: true,
      text: row => (row.medians[figure] ? format(row.medians[figure][0]) + ratio(row) : '–'),
      detail: row => (row.runs > 1 && row.medians[figure] ? row.medians[figure].slice(1).map(format).join(' to ') : ''),
    };
  };
  addTable(section, [
    ...data.axes.map(({name}, axis) => ({heading: name, isNumber: false, text: row => row.axes[axis] ?? '–'})),
    {heading: 'runs', isNumber: true, text: row => row.runs},
    ...[...new Set([...first, state.figure])].map(figureColumn),
  ], atMost(section, rows, MOST_ROWS));
}

function drawSites(parent) {
  if (data.sites.length === 0) return;
  const placeOf = site => (site.method || '–') + (site.line < 0 ? '' : `, line ${site.line}`);
  const section = addSection(parent, 'sites', 'Slowest to stop',
    'Where the last thread stopped, among the ten slowest safepoints of each run, over all configurations.');
  addTable(section, [
    {heading: 'worst time', isNumber: true, text: site => formats.ns(site.ns)},
    {heading: 'seen', isNumber: true, text: site => site.count},
    {heading: 'site', isNumber: false, text: placeOf},
    {heading: 'thread', isNumber: false, text: site => site.thread},
    {heading: 'worst in', isNumber: false, text: site => labelOf(data.rows[site.row])},
  ], data.sites);
}

function drawHeader(header) {
  const title = data.title || 'Heddle report';
  document.title = title;
  header.append('h1').text(title);
  header.append('p').append('code').text(data.program.join(' '));
  const facts = data.environment.map(({name, values}) => `${name}: ${shorten(values.join(', '), 160)}`);
  header.append('p').text(facts.join(' · '));
  for (const note of data.notes) add(header, 'p', {class: 'note'}).text(note);
  const failed = data.rows.filter(row => row.failures.length > 0);
  if (failed.length > 0) {
    const details = header.append('details');
    const count = d3.sum(failed, row => row.failures.length);
    details.append('summary').text(`Failed runs, which count in no figure: ${count}`);
    for (const row of failed) {
      details.append('pre').text(`${row.failures.length} in ${labelOf(row) || 'all'}: ${row.failures[0]}`);
    }
  }
  const filters = add(header, 'div', {class: 'filters'});
  for (const axis of plottable) {
    const group = filters.append('div');
    group.append('span').text(data.axes[axis].name);
    for (const value of data.axes[axis].values) {
      const button = add(group, 'button', {'aria-pressed': true}).text(value || '(none)').on('click', () => {
        if (!state.hidden[axis].delete(value)) state.hidden[axis].add(value);
        button.attr('aria-pressed', !state.hidden[axis].has(value));
        draw();
      });
    }
  }
}

function draw() {
  const body = d3.create('div').attr('id', 'body');
  const rows = data.rows.filter(row => row.runs > 0 && !row.axes.some((value, axis) => state.hidden[axis].has(value)));
  if (rows.length === 0) add(body, 'p', {class: 'note'}).text('There is no good run to show.');
  else for (const section of [drawScaling, drawMedians, drawCurves, drawTable, drawSites]) section(body, rows);
  document.getElementById('body').replaceWith(body.node());
}

drawHeader(d3.select('main').append('header'));
add(d3.select('main'), 'div', {id: 'body'});
draw();
