'use strict';

const significant = d3.format('.3~r');

function withUnit(value, step, units) {
  let unit = 0;
  for (; Math.abs(value) >= step * 0.9995 && unit + 1 < units.length; unit++) value /= step;
  return value === 0 ? '0' : `${significant(value)} ${units[unit]}`;
}

/** How to write a value in each unit. */
const formats = {
  ns: value => withUnit(value, 1000, ['ns', 'µs', 'ms', 's']),
  bytes: value => withUnit(value, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']),
  plain: value => (Math.abs(value) >= 1e4 ? d3.format('.3~s')(value) : significant(value)),
  ratio: value => `${significant(value)}×`,
  share: d3.format('.0%'),
};

/** A logarithmic scale over `values`, and ticks for it. */
function logAxis(values, range, tickCount) {
  const [low, high] = d3.extent(values);
  const margin = Math.max(1.05, (high / low) ** 0.05);
  const scale = d3.scaleLog([low / margin, high * margin], range);
  if (high / low < 4) return {scale, ticks: d3.ticks(...scale.domain(), tickCount - 1)};
  const decades = d3.range(Math.floor(Math.log10(low)) - 1, Math.log10(high) + 1);
  const ticksAt = steps => d3.cross(decades, steps, (decade, step) => step * 10 ** decade)
    .filter(tick => tick >= low / margin && tick <= high * margin);
  const ticks = [[1, 2, 5], [1, 3]].map(ticksAt).find(list => list.length <= tickCount + 1) ?? ticksAt([1]);
  return {scale, ticks: ticks.filter((_, i) => i % Math.ceil(ticks.length / (tickCount + 2)) === 0)};
}

/** A scale from zero, or a logarithmic one if the values span so much that the small ones would vanish. */
function valueAxis(values, unit, range, tickCount) {
  const [low, high] = d3.extent(values);
  if (low > 0 && high / low > 30) return {...logAxis(values, range, tickCount), isLog: true};
  const step = unit === 'bytes' && high >= 1 ? 1024 ** Math.floor(Math.log(high) / Math.log(1024)) : 1;
  const rounded = d3.scaleLinear().domain([Math.min(0, low) / step, Math.max(0, high) / step || 1]).nice(tickCount);
  const scale = d3.scaleLinear(rounded.domain().map(end => end * step), range);
  return {scale, ticks: rounded.ticks(tickCount).map(tick => tick * step)};
}
