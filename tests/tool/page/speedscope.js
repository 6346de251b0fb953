// Checks the export against the schema that speedscope ships.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv";
import { awkward, awkwardNames, deepPaths, empty, solver } from "./profiles.js";
import { check, doneTesting, timebook } from "./support.js";

const schema = createRequire(import.meta.url)("speedscope/dist/release/file-format-schema.json");
const validate = new Ajv({ strict: false }).compile(schema);

function exported(profile) {
    return JSON.parse(readFileSync(timebook(["export", "--format", "speedscope"], [profile], "json"), "utf8"));
}

const runs = [["a run", solver()], ["an empty run", empty()], ["awkward names", awkward()], ["deep paths", deepPaths(600)]];
for (const [what, profile] of runs)
    await check(`the schema accepts ${what}`, () => assert.ok(validate(exported(profile)), JSON.stringify(validate.errors)));

await check("names arrive unchanged", () => {
    const names = exported(awkward()).shared.frames.map((frame) => frame.name);
    assert.deepEqual(awkwardNames.filter((name) => !names.includes(name)), []);
});

const damages = [
    ["a frame without a name", (file) => { delete file.shared.frames[0].name; }],
    ["an unknown unit", (file) => { file.profiles[0].unit = "ticks"; }],
];
for (const [what, damage] of damages) {
    await check(`the schema refuses ${what}`, () => {
        const file = exported(solver());
        damage(file);
        assert.equal(validate(file), false);
    });
}
doneTesting();
