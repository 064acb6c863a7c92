// Drawing. Data reaches the document as textContent, and never as markup.

const byId = id => document.getElementById(id);
const instantiate = id => byId(id).content.firstElementChild.cloneNode(true);

// Leaves equal text alone, so that a selection of it survives.
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Makes parent have n children that match selector, and returns them.
function pad(parent, selector, n, template) {
  const children = [...parent.querySelectorAll(selector)];
  while (children.length < n) children.push(parent.appendChild(instantiate(template)));
  for (const extra of children.splice(n)) extra.remove();
  return children;
}

// Paths in a square of 100 for [time, value] points, broken where a value is NaN.
function plot(points, top) {
  const end = points.at(-1)?.[0], width = end - points[0]?.[0] || 1;
  const runs = [[]];
  for (const [time, value] of points) {
    if (Number.isNaN(value)) runs.push([]);
    else runs.at(-1).push([100 - 100 * (end - time) / width, 100 - 100 * value / top].map(n => n.toFixed(1)));
  }
  const drawn = runs.filter(run => run.length > 0);
  return {
    line: drawn.map(run => `M${run.join(" ")}`).join(""),
    area: drawn.map(run => `M${run[0][0]},100 ${run.join(" ")}V100`).join(""),
  };
}

function plotBars(values) {
  const top = Math.max(...values, 1), step = 100 / values.length;
  const bar = (value, i) => `M${(i + 0.1) * step},100v${-100 * value / top}h${0.8 * step}V100`;
  return { line: "", area: values.map(bar).join("") };
}

// A tile is a figure, a note, and either bars or one or two traces on one scale.
function drawTiles(parent, tiles) {
  pad(parent, ".tile", tiles.length, "tile").forEach((element, i) => {
    const { title, figure, note, trace = [], second = [], bars, top: least = 0 } = tiles[i];
    const [heading, strong, chart, small] = element.children, [area, line, secondLine] = chart.children;
    const top = Math.max(least, ...[...trace, ...second].map(([, value]) => value || 0)) || 1;
    const paths = bars ? plotBars(bars) : plot(trace, top);
    write(heading, title);
    write(strong, figure);
    write(small, note);
    small.classList.toggle("second", second.length > 0);
    area.classList.toggle("bars", Boolean(bars));
    area.setAttribute("d", paths.area);
    line.setAttribute("d", paths.line);
    secondLine.setAttribute("d", plot(second, top).line);
  });
}

const level = key => step => step.last[key];
const rate = key => step => step.rate(key);

function drawRuntime(span) {
  const { last: now, recent } = span, limit = now.memory_limit_bytes;
  const cpuShare = s => s.rate("gc_cpu_seconds") / now.processors;
  drawTiles(byId("runtime"), [{
    title: "Heap", figure: bytes(now.heap_bytes), note: `${bytes(now.heap_live_bytes)} live`,
    trace: span.trace(level("heap_bytes")), second: span.trace(level("heap_live_bytes")),
  }, {
    title: "Memory", figure: bytes(now.memory_bytes),
    note: limit === null ? "no GOMEMLIMIT" : `GOMEMLIMIT ${bytes(limit)}`,
    trace: span.trace(level("memory_bytes")), second: limit === null ? [] : span.trace(level("memory_limit_bytes")),
  }, {
    title: "Collections a second", figure: count(recent.rate("gc_cycles")), note: `${count(now.gc_cycles)} in all`,
    trace: span.trace(rate("gc_cycles")),
  }, {
    title: "Collector's CPU", figure: percent(cpuShare(recent)), note: `of ${plural(now.processors, "processor")}`,
    trace: span.trace(cpuShare), top: 0.05,
  }, {
    title: "Longest pause", figure: brief(longestPause(recent) || NaN),
    note: `${brief(now.gc_pauses.at(-1)?.seconds ?? NaN)} ever`, trace: span.trace(longestPause),
  }]);
}

function describeLimits({ pool, budget, sharers }) {
  const limits = [];
  if (pool.max_idle > 0) limits.push(`MaxIdle ${pool.max_idle.toLocaleString("en")}`);
  if (budget) {
    const shared = sharers > 1 ? `, shared by ${sharers} names` : "";
    limits.push(`Budget ${bytes(budget.used_bytes)} of ${bytes(budget.limit_bytes)}${shared}`);
  }
  return limits.join(" · ");
}

function drawPool(element, row) {
  const { pool, span, recent, sized } = row, spread = pool.idle_per_processor;
  const fewest = Math.min(...spread), most = Math.max(...spread);
  write(element.querySelector("h2"), pool.name);
  write(element.querySelector(".limits"), describeLimits(row));
  write(element.querySelector(".diagnosis"), row.diagnoses.join("\n"));
  drawTiles(element.querySelector(".tiles"), [{
    title: "Hit rate", figure: percent(hitRate(recent)),
    note: pool.gets > 0 ? `${percent(1 - pool.misses / pool.gets)} in all` : "no Get yet",
    trace: span.trace(hitRate), top: 1,
  }, {
    title: "Gets a second", figure: count(recent.rate("gets")), note: `${count(recent.rate("misses"))} misses a second`,
    trace: span.trace(rate("gets")), second: span.trace(rate("misses")),
  }, {
    title: "In use", figure: count(pool.in_use), note: `${count(pool.made)} made in all`,
    trace: span.trace(level("in_use")),
  }, {
    title: "Idle", figure: sized ? bytes(pool.idle_bytes) : count(pool.idle),
    note: sized || pool.idle === 0 ? plural(pool.idle, "value") : "values of unknown size",
    trace: span.trace(level(sized ? "idle_bytes" : "idle")),
  }, {
    title: "Idle by processor", figure: fewest === most ? `${count(most)} each` : `${count(fewest)} to ${count(most)}`,
    note: spread.length <= 4 ? spread.map(count).join(" · ") : `on ${spread.length} processors`, bars: spread,
  }]);
  element.querySelector(".bars").closest(".tile").title = spread.join(", ");
  for (const { dataset, cells } of element.querySelectorAll("[data-count]")) {
    write(cells[1], count(recent.rate(dataset.count)));
    write(cells[2], count(pool[dataset.count]));
  }
}
