// Line plots, drawn at the width that they get so that their text keeps its size.
import { PALETTE_SIZE, WHOLE } from "./accounts.js";
import { linearAxis, logAxis } from "./axes.js";
import { addCursor } from "./cursor.js";
import { el, onWidthChange, section, withAttributes } from "./dom.js";
import { spell } from "./format.js";
import { plainName } from "./names.js";
import { addTooltip } from "./tooltip.js";

/** @import { Axis } from "./axes.js" */

const PLOT_HEIGHT = 300;
const PLOT_MARGIN = { left: 76, right: 22, top: 12, bottom: 44 };
const DOT_RADIUS = 3.5;
const MOST_DOTS = 40;

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
function shape(tag, attributes, ...children) {
    const element = withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
    element.append(...children);
    return element;
}

/** @type {(format: Format, value: number) => string} */
function spellTick(format, value) {
    if (format === "ratio" && value > 0 && value < 0.25) return String(Number(value.toPrecision(2)));
    return spell(format, value).replace(/\.0+(?!\d)/, "");
}

/** @type {(plot: Plot, series: Series) => [number, number][]} */
function drawablePoints(plot, series) {
    return series.points.filter(([x, y]) => Number.isFinite(x) && Number.isFinite(y) &&
        (x > 0 || !(plot.log || plot.x_log)) && (y > 0 || !plot.log));
}

/**
 * Where the points of a series are drawn.
 * @type {(plot: Plot, index: number) => [number, number][]}
 */
function placedPoints(plot, index) {
    const series = plot.series[index];
    if (!plot.stacked || series.reference) return drawablePoints(plot, series);
    const layers = plot.series.slice(0, index + 1).filter(({ reference }) => !reference);
    return series.points.map(([x], at) => [x, layers.reduce((sum, { points }) => sum + points[at][1], 0)]);
}

/** @type {(plot: Plot, values: number[]) => Axis} */
function verticalAxis(plot, values) {
    if (!plot.log) return linearAxis(values, plot.format === "count" || plot.format === "bytes");
    return logAxis(values, plot.format === "ratio" ? 2 : 10);
}

/**
 * `descriptions` gains what to say of each point.
 * @type {(plot: Plot, width: number, colours: Map<string, string>, descriptions: WeakMap<Element, string[]>) => SVGElement}
 */
function drawPlot(plot, width, colours, descriptions) {
    const all = plot.series.flatMap((_, index) => placedPoints(plot, index));
    const xs = all.map(([x]) => x), xAxis = plot.log || plot.x_log ? logAxis(xs, 2) : linearAxis(xs, plot.x_label !== "seconds");
    const yAxis = verticalAxis(plot, all.map(([, y]) => y));
    const { left, top } = PLOT_MARGIN, right = width - PLOT_MARGIN.right, bottom = PLOT_HEIGHT - PLOT_MARGIN.bottom;
    /** @type {(x: number) => number} */
    const across = (x) => left + xAxis.place(x) * (right - left);
    /** @type {(y: number) => number} */
    const up = (y) => bottom - yAxis.place(y) * (bottom - top);

    const picture = shape("svg", { width, height: PLOT_HEIGHT, role: "img", "aria-label": `${plot.y_label} by ${plot.x_label}` },
        shape("text", { x: (left + right) / 2, y: PLOT_HEIGHT - 6 }, plot.x_label),
        shape("text", { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)` }, plot.unit ? `${plot.unit} per second` : plot.y_label));
    for (const x of xAxis.ticks) {
        picture.append(shape("line", { x1: across(x), x2: across(x), y1: top, y2: bottom }),
            shape("text", { class: "x-tick", x: across(x), y: bottom + 18 }, spellTick(x < 1e5 ? "count" : "amount", x)));
    }
    for (const y of yAxis.ticks) {
        picture.append(shape("line", { x1: left, x2: right, y1: up(y), y2: up(y) }),
            shape("text", { class: "y-tick", x: left - 8, y: up(y) + 4 }, spellTick(plot.format, y)));
    }
    // Backwards, so that the first series lie on top. A stack would hide its references.
    const order = [...plot.series.entries()].reverse();
    if (plot.stacked) order.sort(([, a], [, b]) => Number(a.reference) - Number(b.reference));
    for (const [index, series] of order) {
        const points = placedPoints(plot, index), outline = points.map(([x, y]) => `${across(x)},${up(y)}`).join(" ");
        const isLayer = plot.stacked && !series.reference && points.length > 0;
        const group = shape("g", { class: series.reference ? "series reference" : "series", "data-series": index }, isLayer
            ? shape("polygon", { points: `${across(points[0][0])},${bottom} ${outline} ${across(points[points.length - 1][0])},${bottom}` })
            : shape("polyline", { points: outline }));
        group.classList.toggle("dense", isLayer || points.length > MOST_DOTS);
        if (!series.reference) {
            group.style.setProperty("--colour", colours.get(series.label) ?? "");
            for (const [at, [x, y]] of points.entries()) {
                const dot = shape("circle", { cx: across(x), cy: up(y), r: DOT_RADIUS });
                descriptions.set(dot, [series.label,
                    `${plot.x_label} ${spell("count", x)}, ${plot.y_label} ${spell(plot.format, isLayer ? series.points[at][1] : y)}`]);
                group.append(dot);
            }
        }
        picture.append(group);
    }
    return picture;
}

/** @type {(plot: Plot, colours: Map<string, string>) => HTMLElement} */
function plotFigure(plot, colours) {
    /** @type {WeakMap<Element, string[]>} */
    const descriptions = new WeakMap();
    const area = withAttributes(el("div", "plot"), { role: "application", "aria-label": `${plot.title}. Arrow keys read the points.` });
    area.style.height = `${PLOT_HEIGHT}px`;
    onWidthChange(area, () => area.replaceChildren(drawPlot(plot, area.clientWidth, colours, descriptions)));
    addTooltip(area, (target) => descriptions.get(target) ?? null);
    const reading = addCursor(area,
        () => plot.series.map((_, index) => [...area.querySelectorAll(`[data-series="${index}"] circle`)]),
        (target) => descriptions.get(target) ?? null);

    /** @type {(index: number | null) => void} */
    function singleOut(index) {
        for (const group of area.querySelectorAll(".series:not(.reference)"))
            group.classList.toggle("faded", index !== null && group.getAttribute("data-series") !== String(index));
    }
    const keys = plot.series.map((series, index) => {
        const key = el("li", series.reference ? "reference" : "", el("span", "swatch"), plainName(series.label));
        if (series.reference) return key;
        key.style.setProperty("--colour", colours.get(series.label) ?? "");
        key.tabIndex = 0;
        for (const type of ["pointerenter", "focus"]) key.addEventListener(type, () => singleOut(index));
        for (const type of ["pointerleave", "blur"]) key.addEventListener(type, () => singleOut(null));
        return key;
    });
    return el("figure", "", el("h3", "", plot.title), area, el("ul", "keys", ...keys), reading);
}

/**
 * A series has the same colour in all of them.
 * @type {(plots: Plot[]) => HTMLElement[]}
 */
export function plotFigures(plots) {
    const colours = new Map([[WHOLE, "var(--ink)"]]);
    for (const { label, reference } of plots.flatMap((plot) => plot.series))
        if (!reference && !colours.has(label)) colours.set(label, `var(--series-${(colours.size - 1) % PALETTE_SIZE})`);
    return plots.map((plot) => plotFigure(plot, colours));
}

/** @type {(plots: Plot[]) => HTMLElement | null} */
export function plotGrid(plots) {
    if (plots.length === 0) return null;
    const notes = [...new Set(plots.map(({ note }) => note))].map((note) => note && el("p", "caption", note));
    return section("plots", "Plots", [], ...notes, el("div", "plots", ...plotFigures(plots)));
}
