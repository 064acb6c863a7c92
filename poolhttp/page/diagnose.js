// Each rule returns a sentence, or nothing. docs/monitoring.md states the thresholds.

const enough = 20; // fewer events than this show nothing

// What these pools do not get back is only garbage.
const putIsOptional = /^(poolio|grpc)(\/|$)/;

// Bursts raise the peaks of what is in use, and a leak keeps raising the floor. So does a load
// that climbs, but goroutines then hold the values: new ones, or those of kept-alive connections.
const mostPerGoroutine = 8;

function leak({ pool, span }) {
  if (putIsOptional.test(pool.name) || span.seconds < recentSeconds || span.samples.length < 8) return;
  const parts = span.parts(4), floors = parts.map(part => part.least("in_use"));
  const first = parts[0], last = parts.at(-1), goroutines = last.least("goroutines");
  const loadClimbs = last.rate("gets") > 1.25 * first.rate("gets");
  const moreHolders = loadClimbs ? goroutines : Math.max(goroutines - first.least("goroutines"), 0);
  const rising = floors.every((floor, i) => i === 0 || floor > floors[i - 1]);
  if (!rising || floors.at(-1) <= goroutines || floors.at(-1) - floors[0] < enough + mostPerGoroutine * moreHolders) return;
  return `Values are taken and not returned: ${count(pool.in_use - floors[0])} more are in use than ` +
    `${duration(span.seconds)} ago. Look for a path without Put, or a Local without Flush.`;
}

// The limit to raise. Of two, the lower counts, and other pools may fill a shared Budget.
function limitOf({ pool, span, budget, sharers }) {
  if (!pool.max_idle) return budget ? "the Budget" : "the limits of the pools with this name";
  if (!budget) return "MaxIdle";
  const sample = span.samples.findLast(s => s.idle > 0);
  const bytesAtMaxIdle = pool.max_idle * sample?.idle_bytes / sample?.idle;
  if (bytesAtMaxIdle > budget.limit_bytes) return "the Budget";
  return sample && sharers === 1 ? "MaxIdle" : "the Budget if it is full, and otherwise MaxIdle";
}

function tightLimit(row) {
  const { recent } = row, misses = recent.rise("misses"), dropped = recent.rise("dropped");
  if (misses < enough || hitRate(recent) > 0.95 || dropped < misses / 2) return;
  return `A limit causes the misses: ${percent(1 - hitRate(recent))} of Gets miss, while ` +
    `${count(recent.rate("dropped"))} Puts a second find no room. Raise ${limitOf(row)}.`;
}

// Only misses that follow an eviction count: the first burst has to miss.
function agesTooSoon({ pool, span }) {
  const after = new Span(span.samples.filter(sample => sample.evicted > 0));
  if (after.samples.length < 2) return;
  const misses = after.rise("misses");
  if (misses < enough || hitRate(after) >= 0.5 || pool.misses < pool.gets / 2 || pool.evicted < misses / 2) return;
  return `Values are let go before they are needed again: ${percent(1 - hitRate(after))} of Gets miss, and ` +
    `${plural(pool.evicted, "value")} have been evicted. Make IdleTimeout longer than the pauses, or do without the pool.`;
}

// With the default IdleTimeout, what is not used has gone within recentSeconds.
function idleButLarge({ pool, recent }) {
  const large = recent.least("idle_bytes") >= 4 << 20 || recent.least("idle") >= 10000;
  if (recent.seconds < recentSeconds || !large || recent.rise("gets") > recent.least("idle") / 10) return;
  return `Idle but large: it holds ${pool.idle_bytes > 0 ? bytes(pool.idle_bytes) : plural(pool.idle, "value")} ` +
    `for ${plural(recent.rise("gets"), "Get")} in ${duration(recent.seconds)}. Shorten IdleTimeout, or set a limit.`;
}

function mostlyRejected({ recent }) {
  const rejected = recent.rise("rejected"), share = rejected / recent.rise("puts");
  if (rejected < enough || share <= 0.5) return;
  return `Most values are turned away: Keep, or a bound on size, rejects ${percent(share)} of Puts. ` +
    `Loosen it, or do without the pool.`;
}

const diagnose = row => [leak, tightLimit, agesTooSoon, idleButLarge, mostlyRejected].map(rule => rule(row)).filter(Boolean);
