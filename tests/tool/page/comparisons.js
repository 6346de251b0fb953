// The pages of diff and scaling.
import assert from "node:assert/strict";
import { assertOnScreen, assertSpans, checkPage, rowOf } from "./browser.js";
import { profile, unmodified } from "./profiles.js";

export async function checkComparisons() {
    const mended = { command: ["diff", "--html"], profiles: [unmodified(), unmodified(2.5)] };
    await checkPage("a diff has its efficiencies on one scale, gains in one colour, and headings in words", mended, async (page) => {
        const efficiency = page.getByRole("region", { name: "Efficiency" }), work = page.getByRole("region", { name: "Work", exact: true });
        const barOf = (scope, name) => rowOf(scope, name).locator(".fill");
        const colourOf = (scope, name) => barOf(scope, name).evaluate((bar) => getComputedStyle(bar).backgroundColor);
        // The balance rises from 60.1% to 90%, and the communication efficiency falls from 99% to 25%.
        await assertSpans(barOf(efficiency, "load balance"), 0.5, 0.5 + 0.299 / 0.74 / 2);
        assert.equal(await colourOf(efficiency, "load balance"), await colourOf(work, "MISC"));
        assert.notEqual(await colourOf(efficiency, "load balance"), await colourOf(efficiency, "communication efficiency"));
        assert.deepEqual((await page.locator("h2").allTextContents()).filter((heading) => /^[a-z]|[_:]/.test(heading)), []);
        assert.equal(await rowOf(page.getByRole("region", { name: "Findings" }), "uneven work").count(), 1);
        await assertOnScreen(page, page.getByText("With one run a side"));
    });

    const sizes = [1, 64].map((ranks) => profile(ranks, [
        ...Array.from({ length: 10 }, (_, index) => [`large ${index}`, null, 1, 640 / ranks]), ["gather", null, 1, ranks ** 2 / 1024]]));
    await checkPage("scaling plots the account that scales worst, whole, and says what it leaves out",
        { command: ["scaling", "--html"], profiles: sizes }, async (page) => {
            assert.match(await page.textContent(".lead"), /gather scales worst/);
            assert.match(await page.textContent("#plots .caption"), /^8 of 12 accounts/);
            for (const plot of await page.locator("figure").all()) {
                assert.ok((await plot.locator(".keys li").allTextContents()).includes("gather"));
                const [top, bottom] = await plot.locator("line").first().evaluate((line) => [line.y1, line.y2].map((y) => y.baseVal.value));
                const heights = await plot.locator("circle").evaluateAll((dots) => dots.map((dot) => dot.cy.baseVal.value));
                assert.deepEqual(heights.filter((y) => y < top - 1 || y > bottom + 1), []);
            }
        });
}
