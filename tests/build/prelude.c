/* What the docs' fragments of C and C++ may take for granted. */
#include <stdlib.h>
#include <string.h>
#include <timebook.h>

enum { HALO = TBK_FIRST_USER };
extern tbk_account solver;
extern int rank, step, steps, iterations;
extern size_t cells;

void exchange(void);
void solve(void);
void advance(void);
void rebalance(double work);
