#include <timebook/probe.h>

int main(void)
{
    int early = tbk_probe_stop(),
        started = tbk_probe_start(&(tbk_probe_options){sizeof(tbk_probe_options), 0.002, 0});
    return early != TBK_ERR_STATE || started != 0 || tbk_probe_stop() != 0;
}
