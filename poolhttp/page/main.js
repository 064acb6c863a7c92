// Asking the server, and choosing which pools to draw.

const pageSize = 25; // all pools are recorded and diagnosed, but drawing is dear
const noticeSeconds = 120; // for which a restart is shown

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

function startAfresh() {
  recording = new Recording();
  write(byId("restarted"), `Another process has answered since ${new Date().toLocaleTimeString()}, so the counts and charts start again. ` +
    `The service was restarted, or this address leads to several instances.`);
  byId("restarted").hidden = false;
}

function record(snapshot) {
  if (recording.latest && snapshot.started !== recording.latest.started) startAfresh();
  recording.add(snapshot);
  if (recording.runtime.seconds > noticeSeconds) byId("restarted").hidden = true;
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

// A Refusal is an answer without figures. Its message says what to do.
class Refusal extends Error {}

async function fetchSnapshot() {
  const url = new URL(location.href);
  url.username = url.password = ""; // fetch refuses them, and the browser sends them anyway
  url.searchParams.set("format", "json");
  // A redirect is most likely to a login page, which the page's policy may forbid it to follow.
  const response = await fetch(url, { signal: AbortSignal.timeout(5000), redirect: "manual" });
  const isPage = response.ok && response.headers.get("Content-Type")?.includes("html");
  if (isPage || response.type === "opaqueredirect" || [401, 403, 407].includes(response.status)) {
    throw new Refusal("Something other than the service answers, probably a proxy that wants a login. Reload the page to sign in.");
  }
  if (!response.ok) throw new Error(`status ${response.status}`);
  const snapshot = await response.json();
  if (snapshot.version !== 1) throw new Refusal("The service answers in another version. Reload the page.");
  return snapshot;
}

function present(snapshot) {
  lastHeard = new Date();
  byId("gone").hidden = true;
  record(snapshot);
}

function showFailure(error) {
  const age = lastHeard ? ` These figures are from ${lastHeard.toLocaleTimeString()}.` : "";
  const cause = error instanceof Refusal ? error.message : `The server is not answering (${error.message}).`;
  write(byId("gone"), `${cause}${age} Still trying.`);
  byId("gone").hidden = false;
}

function poll() {
  fetchSnapshot().then(present, showFailure).finally(() => setTimeout(poll, 1000));
}

// The choice of pools is kept in the address, for a reload or a link.
function readChoice() {
  const choice = new URLSearchParams(location.hash.slice(1));
  byId("filter").value = choice.get("filter") ?? "";
  byId("order").value = Object.hasOwn(orders, choice.get("order")) ? choice.get("order") : "attention";
}

readChoice();
onhashchange = () => {
  readChoice();
  turnTo(0);
};
byId("filter").oninput = byId("order").onchange = () => {
  history.replaceState(null, "", `#${new URLSearchParams({ order: byId("order").value, filter: byId("filter").value })}`); // fires no hashchange
  turnTo(0);
};
byId("previous").onclick = () => turnTo(pageNumber - 1);
byId("next").onclick = () => turnTo(pageNumber + 1);
poll();
