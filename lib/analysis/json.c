/* What a profile's file says beyond its sheets. A reader works it out again. */
#include "profile/json.h"
#include "analysis/efficiency.h"
#include "analysis/serialisation.h"

static void number_after(struct buffer *out, const char *prefix, double value)
{
    buffer_text(out, prefix);
    tbk_json_number(out, value);
}

void tbk_json_analysis(struct buffer *out, const struct profile *profile)
{
    struct efficiency efficiency;
    if (!tbk_profile_efficiency(profile, &efficiency))
        return;
    number_after(out, ",\n \"efficiency\": {\"load_balance\": ", efficiency.load_balance);
    number_after(out, ", \"communication\": ", efficiency.communication);
    number_after(out, ", \"parallel\": ", efficiency.parallel);
    struct communication parts;
    if (tbk_split_communication(profile, &parts)) {
        number_after(out, ", \"serialisation\": ", parts.serialisation);
        number_after(out, ", \"transfer\": ", parts.transfer);
    }
    if (efficiency.is_hybrid) {
        number_after(out, ", \"openmp_serial\": ", efficiency.openmp.serial);
        number_after(out, ", \"openmp_balance\": ", efficiency.openmp.balance);
        number_after(out, ", \"openmp\": ", efficiency.openmp.parallel);
        number_after(out, ", \"hybrid\": ", efficiency.hybrid);
    }
    buffer_text(out, "}");
}
