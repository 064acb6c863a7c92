// Numbers as text. What cannot be known yet is NaN, and shows as a dash.

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function scaled(n, step, units) {
  if (Number.isNaN(n)) return "–";
  let unit = 0;
  for (; n >= 999.5 && unit < units.length - 1; unit++) n /= step;
  return threeDigits.format(n) + units[unit];
}

const count = n => scaled(n < 1 ? Math.round(n * 100) / 100 : n, 1000, ["", "k", "M", "G", "T"]);
const bytes = n => scaled(n, 1024, [" B", " KiB", " MiB", " GiB", " TiB"]);
const brief = seconds => scaled(seconds * 1e6, 1000, [" µs", " ms", " s"]);
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

// Rounds down, so that 100% means all.
const percent = share => Number.isNaN(share) ? "–" : `${Math.floor(share * 1000 + 1e-9) / 10}%`;

function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86400)} days`;
}
