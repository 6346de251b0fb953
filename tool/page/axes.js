// A plot's axes: their ticks, and where a value falls between the ends, from 0 to 1.

const MOST_TICKS = 7;
const ROUNDING = 1e-9;

/** @typedef {{ticks: number[], place: (value: number) => number}} Axis */

/**
 * From zero, or from below it. What is counted has whole ticks.
 * @type {(values: number[], isCount: boolean) => Axis}
 */
export function linearAxis(values, isCount) {
    const least = Math.min(0, ...values), span = Math.max(0, ...values) - least || 1;
    const power = 10 ** Math.floor(Math.log10(span / MOST_TICKS));
    const step = Math.max(isCount ? 1 : 0, power * ([1, 2, 5].find((factor) => span / (factor * power) < MOST_TICKS) ?? 10));
    const first = Math.floor(least / step), steps = Math.ceil((least + span) / step - ROUNDING) - first;
    return {
        ticks: Array.from({ length: steps + 1 }, (_, index) => (first + index) * step),
        place: (value) => (value / step - first) / steps,
    };
}

/**
 * Between powers of `base`. The values are positive.
 * @type {(values: number[], base: number) => Axis}
 */
export function logAxis(values, base) {
    if (values.length === 0) return logAxis([1], base);
    /** @type {(value: number) => number} */
    const power = (value) => Math.log(value) / Math.log(base);
    const first = Math.floor(power(Math.min(...values)) + ROUNDING);
    const powers = Math.max(1, Math.ceil(power(Math.max(...values)) - ROUNDING) - first);
    const step = Math.ceil(powers / MOST_TICKS);
    return {
        ticks: Array.from({ length: powers + 1 }, (_, index) => first + index)
            .filter((exponent) => exponent % step === 0).map((exponent) => base ** exponent),
        place: (value) => (power(value) - first) / powers,
    };
}
