// A plot's axes: their ticks, and where a value falls between the ends, from 0 to 1.

const MOST_TICKS = 7;

/** @typedef {{ticks: number[], place: (value: number) => number}} Axis */

/**
 * From zero, or from below it.
 * @type {(values: number[]) => Axis}
 */
export function linearAxis(values) {
    const least = Math.min(0, ...values), span = Math.max(0, ...values) - least || 1;
    const power = 10 ** Math.floor(Math.log10(span / MOST_TICKS));
    const step = power * ([1, 2, 5].find((factor) => span / (factor * power) < MOST_TICKS) ?? 10);
    const first = Math.floor(least / step), steps = Math.ceil((least + span) / step - 1e-9) - first;
    return {
        ticks: Array.from({ length: steps + 1 }, (_, index) => (first + index) * step),
        place: (value) => (value / step - first) / steps,
    };
}

/**
 * Between powers of two. The values are positive.
 * @type {(values: number[]) => Axis}
 */
export function logAxis(values) {
    if (values.length === 0) return logAxis([1]);
    const first = Math.floor(Math.log2(Math.min(...values)));
    const doublings = Math.max(1, Math.ceil(Math.log2(Math.max(...values))) - first);
    const step = Math.ceil(doublings / MOST_TICKS);
    return {
        ticks: Array.from({ length: Math.floor(doublings / step) + 1 }, (_, index) => 2 ** (first + index * step)),
        place: (value) => (Math.log2(value) - first) / doublings,
    };
}
