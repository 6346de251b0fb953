/* Computes in one function until the default interval has doubled, and then for 1 s in another. */
#include <time.h>

#include "busy.h"

#define SPIN_UNTIL(seconds)                    \
    while (clock() < (seconds)*CLOCKS_PER_SEC) \
    SPIN(2000000)

FUNCTION(early, SPIN_UNTIL(2.2))
FUNCTION(late, SPIN_UNTIL(3.2))

int main(void)
{
    early();
    late();
    return 0;
}
