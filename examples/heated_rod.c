/* From C: a rod whose ends are held at 0 cools in implicit steps that grow longer. */
#include <sparsecl.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { POINTS = 200, ENTRIES = 3 * POINTS - 2 };

static void check(int status) {
    if (status == SPARSECL_OK) return;
    fprintf(stderr, "sparsecl: %s\n", sparsecl_message());
    exit(1);
}

/* I + step K in CSR, where K is the second difference. */
static void assemble(double step, int* offsets, int* columns, double* values) {
    const double coupling = step * (POINTS + 1) * (POINTS + 1);
    int k = 0;
    for (int i = 0; i < POINTS; ++i) {
        offsets[i] = k;
        for (int j = i - 1; j <= i + 1; ++j) {
            if (j < 0 || j == POINTS) continue;
            columns[k] = j;
            values[k++] = j == i ? 1 + 2 * coupling : -coupling;
        }
    }
    offsets[POINTS] = k;
}

int main(void) {
    const double pi = acos(-1);
    int offsets[POINTS + 1];
    int columns[ENTRIES];
    double values[ENTRIES];
    double u[POINTS];
    for (int i = 0; i < POINTS; ++i) u[i] = sin(pi * (i + 1) / (POINTS + 1));

    sparsecl_context* context = NULL;
    sparsecl_matrix* a = NULL;
    sparsecl_solver* solver = NULL;
    const sparsecl_form form = {.rows = POINTS, .cols = POINTS};
    assemble(0.01, offsets, columns, values);
    check(sparsecl_context_create(NULL, &context));
    check(sparsecl_matrix_from_csr(context, &form, offsets, columns, values, &a));
    check(sparsecl_solver_create(a, "tol=1e-10", &solver));

    double exact = u[POINTS / 2];
    for (int k = 1; k <= 5; ++k) {
        const double step = 0.01 * k;
        assemble(step, offsets, columns, values);
        check(sparsecl_matrix_set_values(a, values));
        check(sparsecl_solver_refresh(solver, a));
        sparsecl_report report;
        check(sparsecl_solver_solve(solver, 1, u, u, &report)); /* the old u is b, and the guess */
        exact /= 1 + step * pi * pi;
        printf("step %d: %d iterations\n", k, report.iterations);
    }
    printf("%s on %s\nerror: %g\n", sparsecl_solver_method(solver),
           sparsecl_context_device(context), fabs(u[POINTS / 2] / exact - 1));

    sparsecl_solver_destroy(solver);
    sparsecl_matrix_destroy(a);
    sparsecl_context_destroy(context);
    return 0;
}
