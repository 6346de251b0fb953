#include "features/foreign/ranges.h"

#include <time.h>

#include "features/foreign/notes.h"
#include "features/foreign/private.h"
#include "record/accounts.h"
#include "record/book.h"

/* A token is the time of the begin, above the account. That time counts in units of 16 ns, and
 * comes round after 52 days. */
enum { ACCOUNT_BITS = 16, ACCOUNTS = 1 << ACCOUNT_BITS, UNIT_BITS = 4 };
_Static_assert((int)ACCOUNT_LIMIT <= (int)ACCOUNTS, "an account fits");

/* By account. Only the pages in use take memory. */
static struct {
    uint64_t calls, units;
} sums[ACCOUNTS];
static bool any_has_ended;

static uint64_t time_in_token(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec) >> UNIT_BITS << ACCOUNT_BITS;
}

uint64_t tbk_private_range_begin(const struct region_kind *kind, tbk_account account)
{
    if (account > TBK_WHOLE && account < ACCOUNT_LIMIT && !regions_are_left_out())
        return time_in_token() | (uint64_t)account;
    tbk_private_foreign_note(kind->interface, FOREIGN_NO_ROOM, TBK_NONE);
    return 0;
}

void tbk_private_range_end(uint64_t token)
{
    uint64_t account = token % ACCOUNTS;
    if (account == 0 || regions_are_left_out() || !book_is_timing(&tbk_default_book))
        return;
    uint64_t units = (time_in_token() - (token - account)) >> ACCOUNT_BITS;
    __atomic_fetch_add(&sums[account].units, units, __ATOMIC_RELAXED);
    __atomic_fetch_add(&sums[account].calls, 1, __ATOMIC_RELAXED);
    if (!SHARED_GET(any_has_ended))
        SHARED_SET(any_has_ended, true);
}

void tbk_foreign_clear_ranges(void)
{
    for (tbk_account account = 0; SHARED_GET(any_has_ended) && account < ACCOUNT_LIMIT; account++) {
        if (SHARED_GET(sums[account].calls) > 0) {
            SHARED_SET(sums[account].calls, 0);
            SHARED_SET(sums[account].units, 0);
        }
    }
}

void tbk_foreign_add_ranges(struct profile *profile)
{
    for (tbk_account account = 0; SHARED_GET(any_has_ended) && account < ACCOUNT_LIMIT; account++) {
        const char *name = tbk_account_name(account);
        uint64_t calls = name ? SHARED_GET(sums[account].calls) : 0;
        if (calls == 0)
            continue;
        struct sheet *sheet = tbk_profile_sheet(profile, &tbk_ranges_schema);
        struct row row = tbk_profile_own_row(profile, sheet, NO_ROW, &name);
        tbk_row_set(row, RANGE_CALLS, (double)calls);
        tbk_row_set(row, RANGE_SECONDS,
                    (double)SHARED_GET(sums[account].units) * (1 << UNIT_BITS) / 1e9);
    }
}
