// Each plot is styled by attributes alone and holds its own legend, so that its SVG stands without the page.

const COLOURS = ['#1f6fd0', '#e2711d', '#1a9e77', '#cc3d6e', '#7a5bc7', '#8c6d31', '#17a2c4', '#59636f', '#9aa810',
  '#e377c2'];
const INK = '#1c2330';
const FAINT = '#667085';
const GRID = '#e6e9ef';
const CHARACTER_WIDTH = 7;

function add(parent, tag, attributes) {
  const element = parent.append(tag);
  for (const [name, value] of Object.entries(attributes)) element.attr(name, value);
  return element;
}

/** XML has no way to write most control characters. */
const visible = text => text.replace(/[\0-\x1f\ufffe\uffff]/g, '\ufffd');

function shorten(text, length) {
  const characters = [...visible(text)];
  if (characters.length <= length) return characters.join('');
  return `${characters.slice(0, length / 2).join('')}…${characters.slice(1 - length / 2).join('')}`;
}

function addText(svg, x, y, text, attributes = {}) {
  return add(svg, 'text', {x, y, dy: '0.35em', fill: INK, ...attributes}).text(visible(text));
}

/** Adds a figure whose content `draw` makes, returning its height, and a link that saves it. */
function addPlot(parent, title, width, draw) {
  const figure = parent.append('figure');
  const svg = add(figure, 'svg', {role: 'img', 'font-family': 'sans-serif', 'font-size': 12});
  svg.attr('aria-label', visible(title));
  add(svg, 'rect', {width: '100%', height: '100%', fill: '#fff'});
  addText(svg, 16, 20, shorten(title, 64), {'font-size': 14, 'font-weight': 'bold'});
  const height = draw(svg);
  svg.attr('viewBox', `0 0 ${width} ${height}`).attr('width', width).attr('height', height);
  const source = new XMLSerializer().serializeToString(svg.node());
  const name = title.toLowerCase().replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, '');
  const href = `data:image/svg+xml,${encodeURIComponent(source)}`;
  add(figure, 'a', {download: `${name}.svg`, href}).text('Save SVG');
}

/** Draws an axis at (x, y), with grid lines that reach `length` across the plot. */
function addAxis(svg, side, {scale, ticks}, format, [x, y], length) {
  const axis = side(scale).tickValues(ticks).tickFormat(format).tickSize(-length).tickPadding(7);
  const group = add(svg, 'g', {transform: `translate(${x},${y})`}).call(axis).attr('font-size', 12);
  group.select('.domain').remove();
  group.selectAll('line').attr('stroke', GRID);
  group.selectAll('text').attr('fill', FAINT);
}

/** Returns where the legend ends. */
function addLegend(svg, series, top, width) {
  let [x, y] = [16, top];
  for (const {label, colour, isLevel} of series.filter(one => one.label)) {
    const text = shorten(label, 72);
    const dashes = isLevel ? '5 3' : null;
    const length = 40 + text.length * CHARACTER_WIDTH;
    if (x > 16 && x + length > width) [x, y] = [16, y + 18];
    add(svg, 'path', {d: `M${x},${y}h18`, stroke: colour, 'stroke-width': 3, 'stroke-dasharray': dashes});
    addText(svg, x + 24, y, text);
    x += length;
  }
  return x === 16 ? top - 4 : y + 18;
}

/**
 * Lines through points {x, y}, with whiskers where they have `low` and `high`. A series that `isLevel` has one point,
 * which holds for every x. `xAxis` makes {scale, ticks, format, title} for a range of pixels.
 */
function linePlot(parent, {title, series, xAxis, unit, yValues}) {
  const [width, left, right, top, bottom] = [570, 72, 540, 46, 280];
  const values = yValues ?? series.flatMap(one => one.points).flatMap(({y, low, high}) => [low ?? y, high ?? y]);
  const x = xAxis([left, right]);
  const y = valueAxis(values, unit, [bottom, top], 5);
  const format = formats[unit];
  addPlot(parent, title, width, svg => {
    addAxis(svg, d3.axisLeft, y, format, [left, 0], right - left);
    addAxis(svg, d3.axisBottom, x, x.format, [0, bottom], bottom - top);
    addText(svg, (left + right) / 2, bottom + 34, x.title, {'text-anchor': 'middle', fill: FAINT});
    if (y.isLog) addText(svg, 16, bottom + 34, 'log scale', {fill: FAINT, 'font-size': 10});
    for (const {label, colour, points, isLevel, shift = 0} of series) {
      const group = add(svg, 'g', {class: 'series', stroke: colour, fill: colour});
      const at = point => (isLevel ? right : x.scale(point.x) + shift);
      const line = d3.line().x(at).y(point => y.scale(point.y));
      const d = isLevel ? `M${left},${y.scale(points[0].y)}H${right}` : line(points);
      add(group, 'path', {d, fill: 'none', 'stroke-width': 2, 'stroke-dasharray': isLevel ? '6 4' : null});
      for (const point of points) {
        const hasInterval = point.low !== undefined;
        if (hasInterval) {
          const whisker = `M${at(point) - 3},${y.scale(point.low)}h6h-3V${y.scale(point.high)}h-3h6`;
          add(group, 'path', {d: whisker, fill: 'none'});
        }
        add(group, 'circle', {cx: at(point), cy: y.scale(point.y), r: hasInterval ? 3.5 : 2})
          .append('title').text(visible(`${label} ${isLevel ? '' : x.format(point.x)}: ${format(point.y)}`));
      }
    }
    return addLegend(svg, series, bottom + 58, width);
  });
}

function addInterval(svg, scale, y, [value, low, high], colour) {
  const whisker = `M${scale(low)},${y - 4}v8v-4H${scale(high)}v-4v8`;
  add(svg, 'path', {d: whisker, stroke: colour, 'stroke-width': 1.5, fill: 'none'});
  add(svg, 'circle', {cx: scale(value), cy: y, r: 4, fill: colour});
}

/** One line for each of `rows` {label, median, samples, ratio, isBaseline}: its median, then its ratio. */
function intervalPlot(parent, {title, rows, unit, baseline}) {
  const [width, top, rowHeight] = [1160, 62, 24];
  const bottom = top + rows.length * rowHeight;
  const left = 36 + CHARACTER_WIDTH * Math.min(56, d3.max(rows, row => row.label.length));
  const ratios = rows.flatMap(row => row.ratio ?? []);
  const middle = ratios.length > 0 ? left + (width - left) * 0.58 : width;
  const values = rows.flatMap(row => [...row.median, ...row.samples]);
  const medianAxis = valueAxis(values, unit, [left, middle - 110], Math.round((middle - 110 - left) / 110));
  const ratioAxis = logAxis([1, ...ratios], [middle + 10, width - 90], 4);
  addPlot(parent, title, width, svg => {
    addAxis(svg, d3.axisBottom, medianAxis, formats[unit], [0, bottom], bottom - top);
    addText(svg, left, top - 14, `median and single runs${medianAxis.isLog ? ', log scale' : ''}`, {fill: FAINT});
    if (ratios.length > 0) {
      addAxis(svg, d3.axisBottom, ratioAxis, formats.ratio, [0, bottom], bottom - top);
      addText(svg, middle + 10, top - 14, shorten(`ratio to ${baseline}`, 44), {fill: FAINT});
      add(svg, 'path', {d: `M${ratioAxis.scale(1)},${top}V${bottom}`, stroke: FAINT});
    }
    rows.forEach(({label, median, samples, ratio, isBaseline}, i) => {
      const y = top + (i + 0.5) * rowHeight;
      const colour = isBaseline ? FAINT : COLOURS[0];
      if (i % 2 === 0) add(svg, 'rect', {y: y - rowHeight / 2, width, height: rowHeight, opacity: 0.025});
      addText(svg, 16, y, shorten(label, 56));
      for (const sample of samples) {
        add(svg, 'circle', {cx: medianAxis.scale(sample), cy: y, r: 2.5, fill: colour, opacity: 0.3});
      }
      addInterval(svg, medianAxis.scale, y, median, colour);
      addText(svg, middle - 24, y, formats[unit](median[0]), {'text-anchor': 'end'});
      if (ratio) addInterval(svg, ratioAxis.scale, y, ratio, colour);
      const ratioText = ratio ? formats.ratio(ratio[0]) : isBaseline && ratios.length > 0 ? 'baseline' : '';
      addText(svg, width - 16, y, ratioText, {'text-anchor': 'end', fill: ratio ? INK : FAINT});
    });
    return bottom + 32;
  });
}
