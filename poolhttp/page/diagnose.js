// Each rule returns a sentence, or nothing. docs/monitoring.md states the thresholds.

const enough = 20; // fewer events than this show nothing

// What these pools do not get back is only garbage.
const putIsOptional = /^(poolio|grpc)(\/|$)/;

// Load raises the peaks of what is in use. Only a leak keeps raising the floor.
function leak({ pool, span }) {
  if (putIsOptional.test(pool.name) || span.seconds < recentSeconds || span.samples.length < 8) return;
  const floors = span.parts(4).map(part => part.least("in_use"));
  const rising = floors.every((floor, i) => i === 0 || floor > floors[i - 1]);
  if (!rising || floors.at(-1) - floors[0] < enough) return;
  return `Values are taken and not returned: ${count(pool.in_use - floors[0])} more are in use than ` +
    `${duration(span.seconds)} ago. Look for a path without Put, or a Local without Flush.`;
}

function tightLimit({ pool, recent }) {
  const misses = recent.rise("misses"), dropped = recent.rise("dropped");
  if (misses < enough || hitRate(recent) > 0.95 || dropped < misses / 2) return;
  const limits = [pool.max_idle > 0 && "MaxIdle", pool.budget !== null && "the Budget"].filter(Boolean);
  return `A limit causes the misses: ${percent(1 - hitRate(recent))} of Gets miss, while ` +
    `${count(recent.rate("dropped"))} Puts a second find no room. Raise ${limits.join(" or ") || "it"}.`;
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

const diagnose = row => [leak, tightLimit, idleButLarge, mostlyRejected].map(rule => rule(row)).filter(Boolean);
