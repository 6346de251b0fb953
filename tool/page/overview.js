// The first screen's chart: where the time went.
import { PALETTE_SIZE } from "./accounts.js";
import { rangeBar } from "./bars.js";
import { el, section, stretch } from "./dom.js";
import { counted, shareOf, spell } from "./format.js";
import { addTooltip } from "./tooltip.js";

/** @import { Accounts } from "./accounts.js" */

/** @type {(run: Run, accounts: Accounts, top: Account[]) => HTMLElement} */
function shareStrip(run, accounts, top) {
    /** @type {Map<Element, string[]>} */
    const descriptions = new Map();
    const strip = el("div", "strip");
    let start = 0;
    for (const { name, sum } of top) {
        const piece = stretch("", start, start + sum, run.whole);
        piece.style.background = accounts.colour(name);
        descriptions.set(piece, [name, `${spell("percent", shareOf(sum, run.whole))} of the run`]);
        strip.append(piece);
        start += sum;
    }
    addTooltip(strip, (target) => descriptions.get(target) ?? null);
    return strip;
}

/** @type {(run: Run, accounts: Accounts, account: Account, scale: number) => HTMLElement} */
function overviewRow(run, accounts, { name, ranks, min, avg, max, sum }, scale) {
    const users = ranks < run.ranks &&
        el("span", "mark", `${spell("count", ranks)} of ${counted(run.ranks, "rank")}`);
    const row = el("li", "",
        el("span", "who", el("span", "swatch"), accounts.link(name), users),
        el("span", "share", spell("percent", shareOf(sum, run.whole))),
        rangeBar("seconds", [min, avg, max], scale),
        el("span", "average", spell("seconds", avg)),
        el("span", "extremes", max > min && `${spell("seconds", min)} – ${spell("seconds", max)}`));
    row.style.setProperty("--colour", accounts.colour(name));
    return row;
}

/** @type {(run: Run, accounts: Accounts) => HTMLElement | null} */
export function overviewSection(run, accounts) {
    if (!(run.whole > 0) || accounts.ranked.length === 0) return null;
    const top = accounts.ranked.slice(0, PALETTE_SIZE), rest = accounts.ranked.slice(PALETTE_SIZE);
    const scale = Math.max(...top.map(({ max }) => max));
    const list = el("ol", run.ranks > 1 ? "overview" : "overview one-rank",
        ...top.map((account) => overviewRow(run, accounts, account, scale)));
    if (rest.length > 0) {
        const sum = rest.reduce((total, account) => total + account.sum, 0);
        list.append(el("li", "rest",
            el("span", "who", el("span", "swatch"), counted(rest.length, "smaller account")),
            el("span", "share", spell("percent", shareOf(sum, run.whole)))));
    }
    const caption = run.ranks > 1
        ? "Self time. A bar is the average over the ranks that used the account, and its whisker runs from the fastest rank to the slowest."
        : "Self time: without the frames nested inside.";
    return section("overview", "Where the time went", [], el("p", "caption", caption),
        shareStrip(run, accounts, top), list);
}
