// What the views of a run share: its accounts by size, their colours, and which one is picked.
import { nameButton, plainName } from "./names.js";

export const MISC = "MISC";
export const WHOLE = "WHOLE";
export const PALETTE_SIZE = 8;

/** @typedef {(name: string, link: HTMLElement | null) => void} PickListener */

export class Accounts {
    /** @param {Run} run */
    constructor(run) {
        /** Largest self time first. */
        this.ranked = [...run.accounts].sort((a, b) => b.sum - a.sum);
        this.byName = new Map(this.ranked.map((account) => [account.name, account]));
        const coloured = this.ranked.filter(({ name }) => name !== MISC).slice(0, PALETTE_SIZE);
        this.colours = new Map(coloured.map(({ name }, index) => [name, `var(--series-${index})`]));
        this.called = new Set(run.paths.map(([name]) => name));
        if (this.called.size > 0 && this.byName.has(MISC)) this.called.add(MISC);
        /** @type {PickListener[]} */
        this.listeners = [];
    }

    /** @type {(name: string) => string} */
    colour(name) {
        return this.colours.get(name) ?? (name === MISC || name === WHOLE ? "var(--misc)" : "var(--minor)");
    }

    /** @type {(listener: PickListener) => void} */
    onPick(listener) {
        this.listeners.push(listener);
    }

    /**
     * With a link, the reader is taken from it to the account's callers.
     * @type {PickListener}
     */
    pick(name, link) {
        if (this.called.has(name)) for (const listener of this.listeners) listener(name, link);
    }

    /**
     * The name, which leads to its callers if the call tree has it.
     * @type {(name: string) => HTMLElement}
     */
    link(name) {
        if (!this.called.has(name)) return plainName(name);
        const link = nameButton("name", name, () => this.pick(name, link));
        return link;
    }
}
