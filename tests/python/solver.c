/* A library with a frame of its own, which calls back into Python. */
#include <timebook.h>

void solve(void (*callback)(void));

void solve(void (*callback)(void))
{
    TBK_SCOPE("compiled");
    callback();
}
