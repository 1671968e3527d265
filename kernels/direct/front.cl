#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file direct_front{
.constants = "SIDES IS_HERMITIAN BLOCK FRONT_BYTES SINGLE_FACTORS=0",
.text = R"CL(
#line 7 "kernels/direct/front.cl"
// A front is a dense matrix whose first k rows and columns, its pivots, are eliminated. The others
// are its boundary. Transformations X0 and X1 make the pivots' part diagonal:
//
//   [ F11 F12 ]     X1^T F11 X0 = D     P0 = F21 X0     P1 = F12^T X1
//   [ F21 F22 ]     C = F22 - P0 D^-1 P1^T, the contribution block, goes to the parent
//
// So X0 and X1 are the inverses of the triangular factors, with all pivoting inside them, and a
// solve needs only products. They are upper triangular in blocks of BLOCK.
//
// Side s of a front is a column-major panel of k columns, with Xs above Ps, and the lower triangle
// of a contribution block, packed by columns. Side 1 holds the transpose of what side 0 leaves out.
// A symmetric or Hermitian matrix has only side 0, since side 1 would be its mirror.

typedef struct {
    ulong panels, contribution;
    uint first_pivot, pivots, first_boundary, boundary, parent, first_child;
} front_t;
CHECK_SIZE(front_t, FRONT_BYTES);

// What the factors hold, in the kernels that may compute in a higher precision.
#if !SINGLE_FACTORS
typedef value_t factor_t;
#define WIDENED(a) (a)
#define ROUNDED(a) (a)
#elif IS_COMPLEX
typedef float2 factor_t;
#define WIDENED convert_double2
#define ROUNDED convert_float2
#else
typedef float factor_t;
#define WIDENED convert_double
#define ROUNDED convert_float
#endif

// A share of the work on one front.
typedef struct {
    uint front, part;
} task_t;

INLINE uint rows_of(front_t f) {
    return f.pivots + f.boundary;
}

INLINE value_t mirrored(value_t a) {
    return IS_HERMITIAN ? conjugate(a) : a;
}

// Where a column of a panel starts.
INLINE ulong panel_column(front_t f, uint side, uint column) {
    return f.panels + (ulong)rows_of(f) * (side % SIDES * f.pivots + column);
}

// Where a column of a contribution block would have its row 0.
INLINE ulong contribution_column(front_t f, uint side, uint column) {
    const ulong n = f.boundary;
    return f.contribution + side * (n * (n + 1) / 2) + column * (2 * n - column - 1) / 2;
}
)CL"};
}
