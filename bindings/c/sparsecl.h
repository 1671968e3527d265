/* sparsecl for C: solves sparse systems, and finds eigenpairs, on a GPU through OpenCL.
 *
 * All arrays are in host memory, and no call keeps a pointer to one. Those of type void* hold
 * values of the matrix's type, and several vectors follow each other without gaps. Objects may be
 * destroyed in any order. One thread at a time may use a context and all that is made from it.
 */
#ifndef SPARSECL_H
#define SPARSECL_H

/* NOLINTBEGIN(modernize-*): this is C */

#if defined(_WIN32) && defined(sparsecl_c_EXPORTS)
#define SPARSECL_API __declspec(dllexport)
#elif defined(__GNUC__)
#define SPARSECL_API __attribute__((visibility("default")))
#else
#define SPARSECL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* What each call that can fail returns. After any but the first two, its outputs and the objects
 * are as they were, but a handle that was to be made is null. */
enum {
    SPARSECL_OK = 0,
    SPARSECL_NOT_CONVERGED = 1, /* the results are the best that were found */
    SPARSECL_INVALID_ARGUMENT = 2,
    SPARSECL_DIMENSION_ERROR = 3,
    SPARSECL_OVERFLOW = 4,
    SPARSECL_OUT_OF_MEMORY = 5,
    SPARSECL_PIVOT_ERROR = 6,
    SPARSECL_DEVICE_ERROR = 7,
    SPARSECL_OTHER_ERROR = 8
};

/* The types of values. A complex one is its real part and then its imaginary part. */
enum {
    SPARSECL_DOUBLE = 0,
    SPARSECL_FLOAT = 1,
    SPARSECL_COMPLEX_DOUBLE = 2,
    SPARSECL_COMPLEX_FLOAT = 3
};

/* With any but the first, the arrays hold the lower or the upper triangle. */
enum { SPARSECL_GENERAL = 0, SPARSECL_SYMMETRIC = 1, SPARSECL_SKEW = 2, SPARSECL_HERMITIAN = 3 };

typedef struct sparsecl_context sparsecl_context;
typedef struct sparsecl_matrix sparsecl_matrix;
typedef struct sparsecl_solver sparsecl_solver;

/* What a matrix's arrays mean. With only the sizes set, they are doubles that count from 0. */
typedef struct {
    int rows, cols;
    int base; /* what indices and offsets count from: 0 or 1 */
    int symmetry;
    int type;
} sparsecl_form;

typedef struct {
    int converged;
    int iterations;
    double residual;        /* |b - A x| / |b|, computed afresh */
    double scaled_residual; /* the same with each equation divided by the norm of its row */
} sparsecl_report;

/* With only the count set, it asks for the smallest. */
typedef struct {
    int count;
    int largest;
    int has_shift;      /* asks for those that are nearest to it */
    int max_iterations; /* 0 for the default, and so for the tolerance */
    double shift, imaginary_shift;
    double tolerance;
} sparsecl_eigen_options;

/* Such as "0.2.0". */
SPARSECL_API const char* sparsecl_version(void);

/* The cause of this thread's latest status, or "" for SPARSECL_OK. It lasts until the next one. */
SPARSECL_API const char* sparsecl_message(void);

/* `device` is an index or part of a name. If it is null or empty, SPARSECL_DEVICE or else the best
 * GPU is taken. */
SPARSECL_API int sparsecl_context_create(const char* device, sparsecl_context** context);
SPARSECL_API const char* sparsecl_context_device(const sparsecl_context* context);
SPARSECL_API void sparsecl_context_destroy(sparsecl_context* context);

/* `row_offsets` has rows + 1 elements. Entries may be in any order, and duplicates are summed. */
SPARSECL_API int sparsecl_matrix_from_csr(const sparsecl_context* context,
                                          const sparsecl_form* form, const int* row_offsets,
                                          const int* columns, const void* values,
                                          sparsecl_matrix** matrix);
SPARSECL_API int sparsecl_matrix_from_triplets(const sparsecl_context* context,
                                               const sparsecl_form* form, int entries,
                                               const int* rows, const int* columns,
                                               const void* values, sparsecl_matrix** matrix);
/* As many values as were first given, in the same order. Solvers take them by a refresh. */
SPARSECL_API int sparsecl_matrix_set_values(sparsecl_matrix* matrix, const void* values);
/* The `axes` numbers of each node of a solid, node after node. Solvers that are made later, and
 * searches for the smallest eigenvalues, give its rigid-body modes to multigrid. */
SPARSECL_API int sparsecl_matrix_set_coordinates(sparsecl_matrix* matrix, int nodes, int axes,
                                                 const double* coordinates);
/* y = A x, for `count` vectors. */
SPARSECL_API int sparsecl_matrix_multiply(const sparsecl_matrix* matrix, int count, const void* x,
                                          void* y);
SPARSECL_API void sparsecl_matrix_destroy(sparsecl_matrix* matrix);

/* Sets a method up on its own copy of the matrix. `settings` are words such as
 * "solver=cg precond=amg tol=1e-10". What they leave open, or all if they are null, is chosen. */
SPARSECL_API int sparsecl_solver_create(const sparsecl_matrix* matrix, const char* settings,
                                        sparsecl_solver** solver);
/* Takes the values of a matrix with the same pattern, and keeps the analysis of that. */
SPARSECL_API int sparsecl_solver_refresh(sparsecl_solver* solver, const sparsecl_matrix* matrix);
/* Solves for `count` right sides. x holds the guesses at first, such as zeros. `reports` is null,
 * or gets one for each. */
SPARSECL_API int sparsecl_solver_solve(sparsecl_solver* solver, int count, const void* b, void* x,
                                       sparsecl_report* reports);
/* The settings that the next solve starts with. They last until the next call on this solver. */
SPARSECL_API const char* sparsecl_solver_method(const sparsecl_solver* solver);
SPARSECL_API void sparsecl_solver_destroy(sparsecl_solver* solver);

/* Makes a solver and uses it once. */
SPARSECL_API int sparsecl_solve(const sparsecl_matrix* matrix, const char* settings, int count,
                                const void* b, void* x, sparsecl_report* reports);

/* K x = lambda M x, for a symmetric or Hermitian K, and an M that is also positive semidefinite or
 * is null for the identity. `values` gets `count` numbers in ascending order, and `vectors` and
 * `residuals` as many unless they are null. */
SPARSECL_API int sparsecl_eigenpairs(const sparsecl_matrix* k, const sparsecl_matrix* mass,
                                     const sparsecl_eigen_options* options, double* values,
                                     void* vectors, double* residuals);
/* The same for any square matrices. Each value is two doubles, and the vectors are complex, in the
 * matrix's precision. */
SPARSECL_API int sparsecl_general_eigenpairs(const sparsecl_matrix* k, const sparsecl_matrix* mass,
                                             const sparsecl_eigen_options* options, double* values,
                                             void* vectors, double* residuals);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*) */

#endif
