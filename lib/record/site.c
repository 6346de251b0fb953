/* From an address in the process to one in a file; see private.h. */
#include <link.h>
#include <stdio.h>

#include "private.h"

static int take_if_inside(struct dl_phdr_info *object, size_t size, void *argument)
{
    (void)size;
    struct site *site = argument;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        if (part->p_type == PT_LOAD &&
            site->address - object->dlpi_addr - part->p_vaddr < part->p_memsz) {
            site->address -= object->dlpi_addr;
            snprintf(site->file, sizeof site->file, "%s", object->dlpi_name);
            return true;
        }
    }
    return false;
}

/* Not by dladdr, which waits for as long as any thread is in a library's constructor. */
bool tbk_private_locate(struct site *site)
{
    return dl_iterate_phdr(take_if_inside, site);
}
