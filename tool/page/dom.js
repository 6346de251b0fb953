// Makes elements. Strings become text nodes, never markup: names are the user's.
import { shareOf } from "./format.js";

/** @typedef {Node | string | null | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [classes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, classes, ...children) {
    const element = document.createElement(tag);
    if (classes) element.className = classes;
    for (const child of children) if (child) element.append(child);
    return element;
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Record<string, string | number | boolean>} attributes
 * @returns {Made}
 */
export function withAttributes(element, attributes) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
}

/**
 * Takes more children than a call has room for arguments.
 * @type {(parent: Element, children: Node[]) => void}
 */
export function fill(parent, children) {
    const fragment = document.createDocumentFragment();
    for (const child of children) fragment.append(child);
    parent.replaceChildren(fragment);
}

/** @type {(classes: string, text: string, action: () => void) => HTMLButtonElement} */
export function button(classes, text, action) {
    const element = el("button", classes, text);
    element.addEventListener("click", action);
    return element;
}

/** @type {(text: string, action: (on: boolean) => void) => HTMLElement} */
export function checkbox(text, action) {
    const input = withAttributes(el("input"), { type: "checkbox" });
    input.addEventListener("change", () => action(input.checked));
    return el("label", "switch", input, text);
}

/**
 * The action gets the text in lower case.
 * @type {(label: string, action: (text: string) => void) => HTMLInputElement}
 */
export function searchBox(label, action) {
    const input = withAttributes(el("input"),
        { type: "search", placeholder: label, "aria-label": label, spellcheck: false });
    input.addEventListener("input", () => action(input.value.toLowerCase()));
    return input;
}

/** @type {(name: string, title: string, controls: Child[], ...children: Child[]) => HTMLElement} */
export function section(name, title, controls, ...children) {
    const head = el("div", "section-head", el("h2", "", title), el("div", "controls", ...controls));
    return withAttributes(el("section", "", head, ...children), { "data-name": name, "aria-label": title });
}

/**
 * A piece of a track that stands for 0 to `scale`.
 * @type {(classes: string, from: number, to: number, scale: number) => HTMLElement}
 */
export function stretch(classes, from, to, scale) {
    const piece = el("span", classes);
    piece.style.left = `${100 * shareOf(from, scale)}%`;
    piece.style.width = `${100 * shareOf(to - from, scale)}%`;
    return piece;
}

/** @type {(element: Element, action: () => void) => void} */
export function onWidthChange(element, action) {
    let width = 0;
    new ResizeObserver(() => {
        if (element.clientWidth === width) return;
        width = element.clientWidth;
        // Drawing inside the observer would resize what it observes.
        requestAnimationFrame(action);
    }).observe(element);
}
