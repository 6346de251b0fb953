// Small bars, for a row of a table or of the overview.
import { el, stretch, withAttributes } from "./dom.js";
import { spell } from "./format.js";

/**
 * A bar to the average, and a whisker from the minimum to the maximum.
 * @type {(format: Format, range: number[], scale: number) => HTMLElement}
 */
export function rangeBar(format, [min, avg, max], scale) {
    const title = `min ${spell(format, min)}, avg ${spell(format, avg)}, max ${spell(format, max)}`;
    const bar = el("span", "bar range", stretch("fill", 0, avg, scale),
        max > min && stretch("whisker", min, max, scale));
    return withAttributes(bar, { role: "img", title });
}

/**
 * A bar from the middle, for a change of at most `scale` either way.
 * @type {(change: number, scale: number) => HTMLElement}
 */
export function changeBar(change, scale) {
    const from = scale + Math.min(change, 0), to = scale + Math.max(change, 0);
    return el("span", "bar change", stretch(change < 0 ? "fill less" : "fill", from, to, 2 * scale));
}
