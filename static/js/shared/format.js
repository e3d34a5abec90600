// Numbers as the pages show them.

const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 12 });
const minus = (text) => text.replace(/^-(?=[0.]*$)/, "").replace("-", "−");

export const fixed = (value, digits = 2) => minus(value.toFixed(digits));
export const count = (value) => grouped.format(Math.round(value));
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const significant = (value, digits = 3) => minus(grouped.format(Number(value.toPrecision(digits))));
export const rate = (share) => `${significant(100 * share)}%`;
export const duration = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
export const plain = (value) => significant(value, 7);
export const list = (items) => new Intl.ListFormat("en-GB").format(items);
export const plural = (number, noun, nouns = `${noun}s`) => `${count(number)} ${number === 1 ? noun : nouns}`;

/** A ratio given by its natural log, which may be far beyond what a float can hold. */
export function ratio(log) {
  const power = log / Math.LN10;
  if (power > -3 && power < 6) return significant(Math.exp(log));
  const exponent = Math.floor(power + 0.002);
  const raised = [...String(exponent)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻").join("");
  return `${(10 ** (power - exponent)).toFixed(1)} × 10${raised}`;
}
