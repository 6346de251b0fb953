#include "profile/family.h"

#include <stdlib.h>

struct family *tbk_family_of(const struct sheet *sheet)
{
    struct family *family = malloc((sheet->count + 1) * sizeof *family);
    if (!family)
        return NULL;
    for (uint32_t row = 0; row <= sheet->count; row++) {
        uint32_t parent = row < sheet->count ? sheet->keys[row].parent : NO_ROW;
        family[row] = (struct family){NO_ROW, NO_ROW, parent < row ? family[parent].depth + 1 : 0};
    }
    for (uint32_t row = sheet->count; row-- > 0;) {
        uint32_t parent = sheet->keys[row].parent;
        struct family *head = &family[parent == NO_ROW ? sheet->count : parent];
        family[row].next_sibling = head->first_child;
        head->first_child = row;
    }
    return family;
}

bool tbk_sheet_nests(const struct sheet *sheet)
{
    for (uint32_t row = 0; row < sheet->count; row++)
        if (sheet->keys[row].parent != NO_ROW)
            return true;
    return false;
}
