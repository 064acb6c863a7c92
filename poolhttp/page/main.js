// Asking the server, and choosing which pools to draw.

const pageSize = 25; // all pools are recorded and diagnosed, but drawing is dear

let recording = new Recording();
let rows = [];
let pageNumber = 0;
let lastHeard;

// Greater comes first. Ties keep the server's order, which is by name.
const orders = {
  attention: row => row.diagnoses.length > 0,
  name: () => 0,
  bytes: row => row.unsized > 0 ? Number.MAX_SAFE_INTEGER / 2 + row.unsized : row.pool.idle_bytes, // it may be the most
  gets: row => row.recent.rise("gets"),
  misses: row => row.recent.rise("misses"),
};

function record(snapshot) {
  if (snapshot.started !== recording.latest?.started) recording = new Recording(); // another process
  recording.add(snapshot);
  const sharers = Map.groupBy(snapshot.pools, pool => pool.budget);
  rows = snapshot.pools.map(pool => {
    const span = recording.pools.get(pool.name);
    const row = { pool, span, recent: span.recent, budget: snapshot.budgets[pool.budget], sharers: sharers.get(pool.budget).length };
    const sized = span.samples.some(sample => sample.idle_bytes > 0);
    return { ...row, sized, unsized: sized ? 0 : pool.idle, diagnoses: diagnose(row) };
  });
  write(byId("process"), `${location.host}, up ${duration(snapshot.uptime_seconds)}`);
  byId("empty").hidden = rows.length > 0;
  drawRuntime(recording.runtime);
  drawPools();
}

function drawPools() {
  const wanted = byId("filter").value.trim().toLowerCase(), rank = orders[byId("order").value];
  const chosen = rows.filter(row => row.pool.name.toLowerCase().includes(wanted)).sort((a, b) => rank(b) - rank(a));
  const pages = Math.max(Math.ceil(chosen.length / pageSize), 1);
  pageNumber = Math.min(pageNumber, pages - 1);
  const shown = chosen.slice(pageNumber * pageSize, (pageNumber + 1) * pageSize);
  pad(byId("pools"), "article", shown.length, "pool").forEach((element, i) => drawPool(element, shown[i]));

  const total = of => chosen.reduce((sum, row) => sum + of(row), 0), unsized = total(row => row.unsized);
  const idle = bytes(total(row => row.pool.idle_bytes)) + (unsized > 0 ? ` and ${plural(unsized, "value")} of unknown size` : "");
  write(byId("summary"), `${plural(chosen.length, "pool")}, ${idle} idle, ${chosen.filter(orders.attention).length} diagnosed`);
  write(byId("range"), `${pageNumber + 1} of ${pages}`);
  byId("pager").hidden = pages === 1;
  byId("previous").disabled = pageNumber === 0;
  byId("next").disabled = pageNumber === pages - 1;
}

function turnTo(n) {
  pageNumber = n;
  drawPools();
}

async function fetchSnapshot() {
  const url = new URL(location.href);
  url.username = url.password = ""; // fetch refuses them, and the browser sends them anyway
  url.searchParams.set("format", "json");
  const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
  if (!response.ok) throw new Error(`status ${response.status}`);
  const snapshot = await response.json();
  if (snapshot.version !== 1) throw new Error("another version: reload the page");
  return snapshot;
}

function present(snapshot) {
  lastHeard = new Date();
  byId("gone").hidden = true;
  record(snapshot);
}

function showFailure(error) {
  const age = lastHeard ? ` These figures are from ${lastHeard.toLocaleTimeString()}.` : "";
  write(byId("gone"), `The server is not answering (${error.message}).${age} Still trying.`);
  byId("gone").hidden = false;
}

function poll() {
  fetchSnapshot().then(present, showFailure).finally(() => setTimeout(poll, 1000));
}

// The choice of pools is kept in the address, for a reload or a link.
const choice = new URLSearchParams(location.hash.slice(1));
byId("filter").value = choice.get("filter") ?? "";
if (Object.hasOwn(orders, choice.get("order"))) byId("order").value = choice.get("order");
byId("filter").oninput = byId("order").onchange = () => {
  location.replace(`#${new URLSearchParams({ order: byId("order").value, filter: byId("filter").value })}`);
  turnTo(0);
};
byId("previous").onclick = () => turnTo(pageNumber - 1);
byId("next").onclick = () => turnTo(pageNumber + 1);
poll();
