#include "support/rank_list.h"

enum { RANGES_LISTED = 50 };

static void end_range(struct rank_list *list)
{
    if (list->count == 0 || list->ranges++ > RANGES_LISTED)
        return;
    if (list->ranges > RANGES_LISTED)
        buffer_text(&list->text, " and more");
    else if (list->first == list->last)
        tbk_buffer_printf(&list->text, "%s%d", list->ranges > 1 ? "," : "", list->first);
    else
        tbk_buffer_printf(&list->text, "%s%d-%d", list->ranges > 1 ? "," : "", list->first,
                          list->last);
}

void rank_list_add(struct rank_list *list, int first, int last)
{
    if (first > last)
        return;
    if (list->count == 0 || first - 1 != list->last) {
        end_range(list);
        list->first = first;
    }
    list->last = last;
    list->count += last - first + 1;
}

const char *rank_list_text(struct rank_list *list)
{
    end_range(list);
    return buffer_string(&list->text);
}
