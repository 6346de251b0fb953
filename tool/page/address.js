// The reader's view lives in the address, after the #: so it survives a reload, can be sent, and
// Back undoes the last change.

/** @typedef {(value: string) => void} Setter */

/** @type {{key: string, apply: Setter, value: string}[]} */
const settings = [];
const SEEN = "seen";
let isInOneStep = false;

/** @type {() => URLSearchParams} */
function addressFields() {
    return new URLSearchParams(location.hash.slice(1));
}

/**
 * All that one click changes is one step of the history.
 * @type {(key: string, value: string, isStep: boolean) => void}
 */
function writeField(key, value, isStep) {
    const fields = addressFields(), before = String(fields);
    if (value === "") fields.delete(key);
    else fields.set(key, value);
    if (String(fields) === before) return;
    if (!isStep || isInOneStep) return history.replaceState(SEEN, "", `#${fields}`);
    history.pushState(SEEN, "", `#${fields}`);
    isInOneStep = true;
    queueMicrotask(() => { isInOneStep = false; });
}

/**
 * A part of the view, whose default is "". Returns the function that changes it. `apply` must take
 * any text, since an address can be edited. A key such as "heat.filter" belongs to that section.
 * @type {(key: string, apply: Setter, isStep?: boolean) => Setter}
 */
export function setting(key, apply, isStep = true) {
    const entry = { key, apply, value: "" };
    settings.push(entry);
    return (value) => {
        writeField(key, value, isStep);
        if (key.includes(".")) writeField("at", key.split(".")[0], false);
        entry.value = value;
        apply(value);
    };
}

/** @type {(id: string) => void} */
export function goToSection(id) {
    writeField("at", id, true);
    const target = document.getElementById(id);
    target?.scrollIntoView();
    target?.focus({ preventScroll: true });
}

/** @type {(id: string, text: string, action?: () => void) => HTMLAnchorElement} */
export function sectionLink(id, text, action) {
    const link = Object.assign(document.createElement("a"), { href: `#at=${id}`, textContent: text });
    link.addEventListener("click", (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        action?.();
        goToSection(id);
    });
    return link;
}

/**
 * Shows what the address says, now and whenever it changes.
 * @type {() => void}
 */
export function followAddress() {
    /** @type {(scrolls: boolean) => void} */
    function show(scrolls) {
        const fields = addressFields();
        for (const entry of settings) {
            const value = fields.get(entry.key) ?? "";
            if (value !== entry.value) entry.apply(entry.value = value);
        }
        // The browser brings back the position of an entry that it has seen. Charts need two frames.
        if (scrolls) {
            requestAnimationFrame(() => requestAnimationFrame(() =>
                document.getElementById(fields.get("at") ?? "")?.scrollIntoView()));
        }
    }
    // An entry without our mark was typed or pasted.
    window.addEventListener("popstate", (event) => show(event.state === null));
    const isReload = history.state === SEEN;
    history.replaceState(SEEN, "");
    show(!isReload && addressFields().has("at"));
}
