/* A plug-in that links timebook, for a host that does not. */
#include <timebook.h>

int plugin_step(void);

int plugin_step(void)
{
    tbk_start_timing();
    {
        TBK_SCOPE("plug-in");
    }
    return (int)tbk_read(tbk_account_named("plug-in"), TBK_CALLS);
}
