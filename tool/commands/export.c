#include "commands/command.h"
#include "profile/core_sheets.h"
#include "profile/viewer.h"
#include "write/csv.h"
#include "write/derived.h"
#include "write/stacks.h"

enum { UNCHOSEN = -1, CSV, FOLDED, SPEEDSCOPE };

static struct inputs inputs;
static int format = UNCHOSEN;
static const char *sheet_name;

static void take(int option, const char *argument)
{
    if (option == OPERAND)
        inputs_add(&inputs, argument);
    else if (option == 'f')
        format =
            choice_of("--format", argument, (const char *[]){"csv", "folded", "speedscope", NULL});
    else
        sheet_name = argument;
}

static const struct sheet *chosen_sheet(const struct profile *profile)
{
    const char *names[MAX_SHEETS + 1] = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < profile->sheet_count; i++)
        if (format == CSV || stack_weight_column(profile->sheets[i]) >= 0)
            names[count++] = profile->sheets[i]->schema.name;
    if (sheet_name && tbk_known_sheet(sheet_name) && !tbk_profile_find_sheet(profile, sheet_name))
        fail("%s: the run did not record the sheet '%s'", inputs.all[0].name, sheet_name);
    return tbk_profile_find_sheet(profile,
                                  names[sheet_name ? choice_of("--sheet", sheet_name, names) : 0]);
}

static int run(void)
{
    if (format == UNCHOSEN)
        fail("export needs --format csv, folded or speedscope");
    const struct input *input = inputs_read_one(&inputs);
    const struct profile *profile = input->profile;
    if (format != CSV && !sheet_name && profile_sheet_of(profile, &tbk_paths_schema)->count == 0 &&
        profile_sheet_of(profile, &tbk_accounts_schema)->count > 2)
        fail("%s: the file has accounts, but no call tree", input->name);
    struct buffer out = {0};
    if (format == CSV && sheet_name && strcmp(sheet_name, "findings") == 0) {
        write_findings_csv(&out, profile);
        deliver(&out);
        return 0;
    }
    add_derived_sheets(input->profile);
    (format == CSV      ? write_csv
     : format == FOLDED ? write_folded
                        : write_speedscope)(&out, input->profile, chosen_sheet(input->profile));
    if (out.size > MAX_OUTPUT_BYTES)
        fail("%s: its export is larger than the limit of %zu GiB", input->name,
             MAX_OUTPUT_BYTES >> 30);
    deliver(&out);
    if (profile->incomplete || (profile->cut && chosen_sheet(profile)->schema.is_tree))
        caution("%s: %s, so the export is too", input->name,
                profile->incomplete ? "the profile is incomplete" : "the call tree is cut");
    return 0;
}

const struct command export_command = {
    "export",
    "CSV for spreadsheets, or stacks for flame graph tools",
    "usage: timebook export --format FORMAT [OPTION]... FILE\n"
    "\n"
    "  --format csv          one sheet, with a column for each number\n"
    "  --format folded       stacks with their self time in microseconds, averaged over all ranks\n"
    "  --format speedscope   the same in seconds, for speedscope\n"
    "  --sheet NAME          which sheet; by default accounts for CSV, and paths for stacks.\n"
    "                        Others: findings, verdict, threads, misuse, labels; and if they were\n"
    "                        recorded, mpi, work, efficiency, sites, traffic, message_sizes,\n"
    "                        steps, step_work, longest_steps, resources, openmp, phases, meters,\n"
    "                        series, bins, course, values, leaves, functions, probes, open_frames\n"
    "  -o FILE               write to FILE\n"
    "\n"
    "Examples:\n"
    "  timebook export --format csv --sheet paths run.json -o paths.csv\n"
    "  timebook export --format folded run.json | flamegraph.pl >run.svg\n",
    (const struct option[]){
        {"format", required_argument, NULL, 'f'}, {"sheet", required_argument, NULL, 's'}, {0}},
    take,
    run,
};
