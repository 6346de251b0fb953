// Opens the command's pages in headless Chromium.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { check, timebook } from "./support.js";

export const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});

/** Every check also fails on a message in the console, or a request for anything but the page. */
export function checkPage(what, { command = ["html"], profiles, ...options }, test) {
    return check(what, async () => {
        const url = pathToFileURL(timebook(command, profiles, "html")).href;
        const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
        const complaints = [];
        page.setDefaultTimeout(15_000);
        page.on("console", (message) => complaints.push(message.text()));
        page.on("pageerror", (error) => complaints.push(error.message));
        page.on("request", (request) => request.url().split("#")[0] === url || complaints.push(`requested ${request.url()}`));
        try {
            await page.goto(url);
            await settled(page);
            assert.deepEqual(complaints, []);
            await test(page);
            assert.deepEqual(complaints, []);
        } finally {
            await page.close();
        }
    });
}

/** Waits for what is drawn after a change of size or a scroll. */
export async function settled(page) {
    for (let frame = 0; frame < 3; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

export function part(page, name) {
    return page.locator(`section[data-name="${name}"]`);
}

export function press(scope, name) {
    return scope.getByRole("button", { name, exact: true }).first().click();
}

/** The lines of the element's tooltip. Scrolling hides a tooltip, so it comes first. */
export async function tooltipOf(locator) {
    await locator.scrollIntoViewIfNeeded();
    await settled(locator.page());
    await locator.hover();
    return (await cells(locator.page().locator(".tooltip")))[0];
}

export function labels(scope) {
    return scope.locator("tr .name").allTextContents();
}

/** The texts of each row's children, without the blank ones. */
export function cells(rows) {
    return rows.evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent).filter(Boolean)));
}

/** Asserts where a piece is drawn, in fractions of its track's width. */
export async function assertSpans(piece, from, to) {
    const drawn = await piece.evaluate((element) => {
        const box = element.getBoundingClientRect(), track = element.parentElement.getBoundingClientRect();
        return [box.left, box.right].map((x) => (x - track.left) / track.width);
    });
    assert.ok(Math.abs(drawn[0] - from) < 0.01 && Math.abs(drawn[1] - to) < 0.01, `spans ${drawn}, not ${[from, to]}`);
}

export async function assertOnScreen(page, locator) {
    const box = await locator.boundingBox();
    assert.ok(box.y >= 0 && box.y + box.height <= page.viewportSize().height, `at ${box.y}, off the screen`);
}

export async function assertFitsWidth(page) {
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page scrolls sideways");
}

export function frame(page, name) {
    return page.locator(".frame").filter({ hasText: new RegExp(`^${name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}$`) });
}

export function rowOf(scope, name) {
    return scope.locator("tr", { has: scope.page().getByTitle(name, { exact: true }) });
}
