#include <stdlib.h>
#include <string.h>

#include "books.h"

static bool has_label(const char *name, const char *value)
{
    const char *found = json_string_value(json_object_get(row_named("labels", name), "value"));
    return found && strcmp(found, value) == 0;
}

int main(void)
{
    setenv("TIMEBOOK_LABELS", "grid=64, flags=-O2 -DN=1,,bare", 1);
    ok(tbk_set_label("grid", "128") == 0 && tbk_set_label("grid", "256") == 0,
       "a label is set before timing");
    tbk_start_timing();
    tbk_reset();
    load_books();
    ok(has_label("grid", "256") && json_array_size(sheet("labels")) == 3,
       "the latest value stands, also after a reset");
    ok(has_label("flags", "-O2 -DN=1") && has_label("bare", ""), "the environment adds others");
    ok(strstr(printed(tbk_print), "grid: 256; flags: -O2"), "the report shows them");

    char text[TBK_MAX_NAME + 2] = "";
    memset(text, 'x', TBK_MAX_NAME + 1);
    ok(tbk_set_label(NULL, "x") == TBK_ERR_ARGUMENT &&
           tbk_set_label("x", NULL) == TBK_ERR_ARGUMENT &&
           tbk_set_label("x", text) == TBK_ERR_LIMIT,
       "bad ones are refused");
    int count = 0;
    do
        snprintf(text, sizeof text, "label %d", ++count);
    while (tbk_set_label(text, "") == 0);
    ok(count == 256 && tbk_set_label("grid", "512") == 0,
       "there is room for 256, which can still be changed");
    return tap_done();
}
