// The server keeps no history: the page does, for as long as it is open.

const keptSeconds = 180;
const recentSeconds = 10;
const gapSeconds = 5; // the page asks every second, so a longer silence is a gap

// A Span is consecutive samples of a pool or of the runtime, each with its time.
class Span {
  constructor(samples = []) { this.samples = samples; }

  get first() { return this.samples[0]; }
  get last() { return this.samples.at(-1); }
  get seconds() { return this.last.time - this.first.time; }

  add(sample) {
    this.samples.push(sample);
    while (this.seconds > keptSeconds) this.samples.shift();
  }

  // The shortest ending that covers recentSeconds, or else all that follows the last gap.
  get recent() {
    const start = this.samples.findLastIndex((s, i) =>
      this.last.time - s.time >= recentSeconds || s.time - this.samples[i - 1]?.time > gapSeconds);
    return new Span(this.samples.slice(Math.max(start, 0)));
  }

  rise(key) { return this.last[key] - this.first[key]; }
  rate(key) { return this.rise(key) / this.seconds; }
  least(key) { return Math.min(...this.samples.map(s => s[key])); }

  // Cuts the span into n, which needs at least n samples.
  parts(n) {
    const edge = i => Math.floor(i * this.samples.length / n);
    return Array.from({ length: n }, (_, i) => new Span(this.samples.slice(edge(i), edge(i + 1))));
  }

  // Points for a chart: f of each step from one sample to the next, and NaN across a gap.
  trace(f) {
    return this.samples.slice(1).map((s, i) => {
      const step = new Span([this.samples[i], s]);
      return [s.time, step.seconds > gapSeconds ? NaN : f(step)];
    });
  }
}

// A Recording is what the page has seen of one process.
class Recording {
  runtime = new Span();
  pools = new Map(); // a Span by name

  add(snapshot) {
    const time = snapshot.uptime_seconds;
    this.latest = snapshot;
    this.runtime.add({ ...snapshot.runtime, time });
    // Only the latest count by processor is drawn, and it is most of the data.
    for (const { name, idle_per_processor, ...counts } of snapshot.pools) {
      if (!this.pools.has(name)) this.pools.set(name, new Span());
      this.pools.get(name).add({ ...counts, time, goroutines: snapshot.runtime.goroutines });
    }
  }
}

const hitRate = span => 1 - span.rise("misses") / span.rise("gets");

// The lower edge of the highest bucket that gained a pause, or 0.
function longestPause(span) {
  const before = new Map(span.first.gc_pauses.map(p => [p.seconds, p.count]));
  return span.last.gc_pauses.findLast(p => p.count > (before.get(p.seconds) ?? 0))?.seconds ?? 0;
}
