#include "features/sites/names.h"

#include "os/busy.h"

static site_namer *name_site;

void tbk_private_watch_sites(site_namer *namer)
{
    __atomic_store_n(&name_site, namer, __ATOMIC_RELEASE);
}

struct site_name tbk_site_name(uint32_t site)
{
    site_namer *namer = __atomic_load_n(&name_site, __ATOMIC_ACQUIRE);
    if (site == 0 || !namer)
        return (struct site_name){"", "(other places)", 0};
    busy_begin(); /* the namer allocates under a lock of its own */
    struct site_name name = namer(site);
    busy_end();
    return name;
}
