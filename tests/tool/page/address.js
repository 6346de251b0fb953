// The view in the address, and the ways to move about.
import assert from "node:assert/strict";
import { assertOnScreen, assertSpans, checkPage, frame, labels, part, press, settled } from "./browser.js";
import { solver, unmodified } from "./profiles.js";

async function viewOf(page) {
    await settled(page);
    return {
        accounts: await labels(part(page, "accounts")),
        tree: await labels(part(page, "paths")),
        frames: await page.locator(".frame").allTextContents(),
        picked: await page.textContent(".picked"),
        search: await page.getByLabel("Find an account").inputValue(),
        isRelative: await page.getByLabel("Compare within each row").isChecked(),
        theme: await page.getAttribute("html", "data-theme"),
    };
}

export async function checkAddress() {
    await checkPage("the view survives a reload, can be sent, and Back undoes it step by step", { profiles: [solver()] }, async (page) => {
        const views = [await viewOf(page)];
        for (const change of [
            () => press(page, "Switch to the dark theme"), () => press(part(page, "accounts"), "calls"),
            () => frame(page, "halo").first().click(), () => page.getByLabel("Compare within each row").check(),
        ]) {
            await change();
            views.push(await viewOf(page));
            assert.notDeepEqual(views.at(-1), views.at(-2));
        }
        await press(part(page, "paths"), "Inside step");
        await page.getByLabel("Find an account").fill("pa");
        const last = await viewOf(page), other = await page.context().browser().newPage();
        await other.goto(page.url());
        assert.deepEqual(await viewOf(other), last);
        await assertOnScreen(other, part(other, "callers"));
        await other.close();
        await page.reload();
        assert.deepEqual(await viewOf(page), last);
        for (const view of views.slice(0, -1).reverse()) {
            await page.goBack();
            assert.deepEqual(await viewOf(page), view);
        }
    });

    await checkPage("a reload stays where the reader has scrolled to", { profiles: [solver()] }, async (page) => {
        await page.locator("nav").getByText("Accounts", { exact: true }).click();
        const position = await page.evaluate(() => { window.scrollBy(0, 300); return window.scrollY; });
        await page.reload();
        await page.evaluate(() => new Promise((resolve) => { window.setTimeout(resolve, 300); }));
        await page.waitForFunction((wanted) => Math.abs(window.scrollY - wanted) < 5, position);
    });

    await checkPage("an address for another run gives the default view", { profiles: [solver()] }, async (page) => {
        const first = await viewOf(page);
        await page.goto(`${page.url()}#account=gone&flame.zoom=99_x&accounts.sort=99_down&paths.rows=t99_q&finding=9&at=gone`);
        assert.deepEqual(await viewOf(page), first);
        await assertSpans(frame(page, "step"), 0, 0.8);
    });

    for (const viewport of [{ width: 1366, height: 768 }, { width: 683, height: 700 }]) {
        await checkPage(`at ${viewport.width} px all links are in sight, and tabbing along them keeps the place`,
            { profiles: [unmodified()], viewport }, async (page) => {
                await page.evaluate(() => scrollTo(0, 900));
                if (viewport.width < 1000) await press(page, "Contents");
                const links = await page.locator("nav a").all();
                assert.equal(links.length, await page.locator("section").count());
                await links[0].focus();
                for (const link of links) {
                    const box = await link.boundingBox();
                    assert.ok(box.x + box.width <= viewport.width && box.y + box.height <= viewport.height);
                    assert.ok(await link.evaluate((element) => element === document.activeElement));
                    await page.keyboard.press("Tab");
                }
                assert.equal(await page.evaluate(() => scrollY), 900);
                await page.locator("nav").getByText("MPI calls").click();
                await assertOnScreen(page, part(page, "mpi"));
            });
    }
}
