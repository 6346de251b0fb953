// The list of sections: beside the page, or in a narrow window behind a button.
import { sectionLink } from "./address.js";
import { button, el, withAttributes } from "./dom.js";
import { themeButton } from "./theme.js";

/** @typedef {{title: string, parts: HTMLElement[]}} Chapter */

/** In pixels from the top. */
const READING_LINE = 80;

/** @type {(links: Map<Element, HTMLElement>) => void} */
function markWhereReaderIs(links) {
    /** @type {() => void} */
    function mark() {
        const current = [...links.keys()].find((part) => part.getBoundingClientRect().bottom > READING_LINE);
        for (const [part, link] of links) link.ariaCurrent = part === current ? "location" : null;
    }
    window.addEventListener("scroll", mark);
    requestAnimationFrame(mark);
}

/** @type {(chapters: Chapter[]) => HTMLElement} */
export function contentsBar(chapters) {
    const list = withAttributes(el("nav"), { "aria-label": "Contents" });
    /** @type {(isOpen: boolean) => void} */
    const open = (isOpen) => { opener.ariaExpanded = String(isOpen); };
    const opener = button("control opener", "Contents", () => open(opener.ariaExpanded !== "true"));
    open(false);
    /** @type {Map<Element, HTMLElement>} */
    const links = new Map();
    for (const { title, parts } of chapters) {
        const group = el("div", "", title && el("b", "", title));
        for (const part of parts.filter(({ id }) => id)) {
            const link = sectionLink(part.id, part.ariaLabel ?? "", () => open(false));
            links.set(part, link);
            group.append(link);
        }
        list.append(group);
    }
    markWhereReaderIs(links);
    const bar = el("div", "contents", el("span", "brand", "timebook"), opener, list, themeButton());
    bar.addEventListener("keydown", (event) => {
        if (event.key !== "Escape" || opener.ariaExpanded !== "true") return;
        open(false);
        opener.focus();
    });
    return bar;
}
