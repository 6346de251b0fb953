/* The heat equation on the unit square, by explicit steps on strips of rows.
 *
 *     mpicc heat.c $(pkg-config --cflags --libs timebook-pmpi) -lm -o heat
 *     mpirun -n 4 heat [--even] [--size N] [--steps N] [--ranks] [--save FILE]
 *
 * The last rank gets twice the rows of the others, which the report shows; --even mends that.
 * --ranks adds each rank's own report. The start is one sine mode, whose decay on the grid is
 * known exactly, so the result is checked. */
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <timebook/mpi.h>

#define PI 3.14159265358979323846
#define DIFFUSION 0.2 /* per step and cell; stable up to 0.25 */

enum { STEP = TBK_FIRST_USER, HALO };

struct options {
    int size, steps;
    bool even, each_rank;
    const char *save;
};

/* This rank's rows of the interior, with a border of one cell all round. */
struct strip {
    int size, first_row, rows;
    int above, below;
    double *now, *next;
};

/* 0 for a text that is no sensible count. */
static int count_in(const char *text)
{
    char *end;
    long number = strtol(text, &end, 10);
    return *end == '\0' && number >= 1 && number <= 1000000 ? (int)number : 0;
}

static bool read_options(int argc, char **argv, struct options *options)
{
    *options = (struct options){.size = 1000, .steps = 500};
    for (int i = 1; i < argc; i++) {
        bool has_value = i + 1 < argc;
        if (strcmp(argv[i], "--even") == 0)
            options->even = true;
        else if (strcmp(argv[i], "--ranks") == 0)
            options->each_rank = true;
        else if (has_value && strcmp(argv[i], "--save") == 0)
            options->save = argv[++i];
        else if (has_value && strcmp(argv[i], "--size") == 0)
            options->size = count_in(argv[++i]);
        else if (has_value && strcmp(argv[i], "--steps") == 0)
            options->steps = count_in(argv[++i]);
        else
            return false;
    }
    return options->steps > 0;
}

static double *cell(const struct strip *strip, double *field, int row, int column)
{
    return &field[(size_t)row * (size_t)(strip->size + 2) + (size_t)column];
}

static double mode(const struct strip *strip, int row, int column)
{
    double angle = PI / (strip->size + 1);
    return sin(angle * (strip->first_row + row)) * sin(angle * column);
}

static struct strip make_strip(const struct options *options, int rank, int ranks)
{
    TBK_SCOPE_AS(TBK_INITIALIZATION);
    long shares = options->even ? ranks : ranks + 1;
    struct strip strip = {.size = options->size,
                          .first_row = (int)((long)options->size * rank / shares),
                          .above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                          .below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL};
    long end = rank < ranks - 1 ? (long)options->size * (rank + 1) / shares : options->size;
    strip.rows = (int)end - strip.first_row;

    size_t cells = (size_t)(strip.rows + 2) * (size_t)(strip.size + 2);
    strip.now = calloc(cells, sizeof(double));
    strip.next = calloc(cells, sizeof(double));
    if (!strip.now || !strip.next) {
        fprintf(stderr, "heat: no memory for the grid\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
        exit(1);
    }
    for (int row = 1; row <= strip.rows; row++)
        for (int column = 1; column <= strip.size; column++)
            *cell(&strip, strip.now, row, column) = mode(&strip, row, column);
    return strip;
}

static void pass_row(const struct strip *strip, int from_row, int to, int into_row, int from)
{
    MPI_Sendrecv(cell(strip, strip->now, from_row, 1), strip->size, MPI_DOUBLE, to, 0,
                 cell(strip, strip->now, into_row, 1), strip->size, MPI_DOUBLE, from, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void diffuse(struct strip *strip)
{
    for (int row = 1; row <= strip->rows; row++) {
        const double *up = cell(strip, strip->now, row - 1, 0),
                     *here = cell(strip, strip->now, row, 0);
        const double *down = cell(strip, strip->now, row + 1, 0);
        double *next = cell(strip, strip->next, row, 0);
        for (int i = 1; i <= strip->size; i++)
            next[i] =
                here[i] + DIFFUSION * (up[i] + down[i] + here[i - 1] + here[i + 1] - 4 * here[i]);
    }
    double *old = strip->now;
    strip->now = strip->next;
    strip->next = old;
}

static void take_step(struct strip *strip)
{
    tbk_start_as(STEP);
    tbk_start();
    pass_row(strip, 1, strip->above, strip->rows + 1, strip->below);
    pass_row(strip, strip->rows, strip->below, 0, strip->above);
    tbk_lap(HALO);
    diffuse(strip);
    tbk_stop(TBK_INTEGRATION);
    tbk_stop(STEP);
}

static double largest_error(const struct strip *strip, int steps)
{
    TBK_SCOPE("check result");
    double decay = pow(1 - 8 * DIFFUSION * pow(sin(PI / (2 * (strip->size + 1))), 2), steps);
    double own = 0, largest;
    for (int row = 1; row <= strip->rows; row++)
        for (int column = 1; column <= strip->size; column++)
            own = fmax(own, fabs(*cell(strip, strip->now, row, column) -
                                 decay * mode(strip, row, column)));
    MPI_Allreduce(&own, &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return largest;
}

static int report(const struct options *options)
{
    int status = tbk_collect(MPI_COMM_WORLD);
    if (status == 0 && options->each_rank)
        status = tbk_print_ranks(MPI_COMM_WORLD, stdout);
    if (status == 0)
        status = tbk_print(stdout);
    if (status == 0 && options->save)
        status = tbk_save(options->save);
    if (status == TBK_ERR_IO)
        perror("heat: cannot write");
    else if (status != 0)
        fprintf(stderr, "heat: %s\n", tbk_strerror(status));
    return status;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    struct options options;
    if (!read_options(argc, argv, &options) || options.size <= ranks) {
        if (rank == 0)
            fprintf(stderr, "usage: heat [--even] [--size N] [--steps N] [--ranks] [--save FILE]\n"
                            "The size must exceed the number of ranks.\n");
        MPI_Finalize();
        return 2;
    }

    tbk_declare(STEP, "time step");
    tbk_declare(HALO, "halo exchange");
    tbk_start_timing();
    struct strip strip = make_strip(&options, rank, ranks);
    for (int step = 0; step < options.steps; step++)
        take_step(&strip);
    double error = largest_error(&strip, options.steps);
    tbk_stop_timing();

    bool correct = error < 1e-9;
    if (rank == 0)
        printf("heat: %d x %d cells, %d steps, largest error %.1e: %s\n\n", options.size,
               options.size, options.steps, error, correct ? "correct" : "WRONG");
    bool reported = report(&options) == 0;
    free(strip.now);
    free(strip.next);
    MPI_Finalize();
    return correct && reported ? 0 : 1;
}
