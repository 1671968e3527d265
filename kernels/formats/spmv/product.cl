#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file product{
.constants = "AGAINST_WEIGHTS RELAXES=0 REPEATED=0 SKIPS_ROWS=0 UNIT_STRIDE WITH_DIAGONAL=0 WITH_DOTS WITH_WEIGHTS",
.text = R"CL(
#line 7 "kernels/formats/spmv/product.cl"
// What all SpMV kernels share: the operands of y = alpha A x + beta y.
//
// UNIT_STRIDE says that x and y are contiguous. WITH_DOTS, for beta = 0, also leaves each group's
// share of x . y and of y . w y in two channels, which saves a solver a pass over the vectors. The
// weights w are all 1 unless WITH_WEIGHTS. AGAINST_WEIGHTS puts them in the place of x instead.
// SKIPS_ROWS leaves out the rows whose bits are set.
//
// On the H100 the inner products cost about 5% of a product. A pass of their own costs as much on
// long rows, and more on short ones. Groups so few and long that no launch need condense their sums
// cost up to a third.

#if SKIPS_ROWS
#define AND_SKIPPED , global const uint* restrict skipped
#define KEPT_SKIPPED , skipped
#else
#define AND_SKIPPED
#define KEPT_SKIPPED
#endif

#if WITH_DOTS
#define DOT_PARAMETERS                                                                             \
    , global value_t *restrict dots, global const value_t *restrict weights AND_SKIPPED
#define WEIGHTS weights
#define STORE_DOTS(sg, product) store_dots(sg, &product, dots)
#else
#define DOT_PARAMETERS
#define WEIGHTS 0
#define STORE_DOTS(sg, product)
#endif

// RELAXES makes the product a step of a smoother. See the host's smoothing_step.
#if RELAXES
#define RELAXATION_PARAMETERS                                                                      \
    , CONST_VECTOR(b), global const value_t *restrict gains, global const value_t *restrict old
#define KEPT_RELAXATION , b + b_view.s0, gains, old, b_view.s1
#else
#define RELAXATION_PARAMETERS
#define KEPT_RELAXATION
#endif

// MCSR is CSR whose diagonal follows the other values.
#if WITH_DIAGONAL
#define DIAGONAL (values + size.s1)
#else
#define DIAGONAL 0
#endif

#define PRODUCT_PARAMETERS                                                                         \
    value_t alpha, global const value_t *restrict x, ulong2 x_view, value_t beta,                  \
        global value_t *restrict y, ulong2 y_view RELAXATION_PARAMETERS DOT_PARAMETERS ARGUMENTS

typedef struct {
    value_t alpha, beta;
    global const value_t* x;
    global value_t* y;
    ulong x_stride, y_stride;
    global const value_t *diagonal, *weights;
    value_t x_dot_y, y_dot_y;
#if SKIPS_ROWS
    global const uint* skipped;
#endif
#if RELAXES
    global const value_t *b, *gains, *old;
    ulong b_stride;
#endif
#if WITH_OPERATORS
    arguments_t arguments;
#endif
} product_t;

#define DECLARE_PRODUCT(name)                                                                      \
    product_t name = {alpha,         beta,                                                         \
                      x + x_view.s0, y + y_view.s0,                                                \
                      x_view.s1,     y_view.s1,                                                    \
                      DIAGONAL,      WEIGHTS,                                                      \
                      ZERO,          ZERO KEPT_SKIPPED KEPT_RELAXATION KEPT_ARGUMENTS}

INLINE value_t x_at(const product_t* product, index_t column) {
    return product->x[UNIT_STRIDE ? column : column * product->x_stride];
}

INLINE global value_t* y_at(const product_t* product, index_t row) {
    return product->y + (UNIT_STRIDE ? row : row * product->y_stride);
}

#if WITH_MONOID

// A longer operator would be given a branch, which keeps the loads from being under way together.
INLINE value_t pick(bool holds, value_t one, value_t other) {
    return holds ? one : other;
}
#define ADD_IF(holds, a, x, sum) sum = pick(holds, multiply_add(a, x, sum), sum)

INLINE void store_row(product_t* product, index_t row, value_t sum) {
    const sub_group_t sg = {.arguments = product->arguments};
    global value_t* y = y_at(product, row);
#if WITH_DIAGONAL
    sum = multiply_add(product->diagonal[row], x_at(product, row), sum);
#endif
    *y = is_zero(product->beta) ? sum : add(*y, sum);
}

#else

#define ADD_IF(holds, a, x, sum) sum = (holds) ? multiply_add(a, x, sum) : sum

INLINE void add_to_dots(product_t* product, index_t row, value_t sum) {
#if SKIPS_ROWS
    if (product->skipped[(uint)row / 32] >> (uint)row % 32 & 1) sum = ZERO;
#endif
    const value_t weighted = WITH_WEIGHTS ? multiply(product->weights[row], sum) : sum;
    const value_t partner = AGAINST_WEIGHTS ? product->weights[row] : x_at(product, row);
    product->x_dot_y = multiply_add(conjugate(partner), sum, product->x_dot_y);
    product->y_dot_y = multiply_add(conjugate(sum), weighted, product->y_dot_y);
}

// `sum` is a row of A x.
INLINE void store_row(product_t* product, index_t row, value_t sum) {
    global value_t* y = y_at(product, row);
#if WITH_DIAGONAL
    sum = multiply_add(product->diagonal[row], x_at(product, row), sum);
#endif
#if RELAXES
    sum = product->b[row * product->b_stride] - sum;
    if (product->gains) {
        const value_t now = x_at(product, row), before = product->old ? product->old[row] : ZERO;
        sum = now + real_part(product->beta) * (now - before) +
              real_part(product->alpha) * multiply(product->gains[row], sum);
    }
    *y = sum;
#else
    sum = multiply(product->alpha, sum);
    if (WITH_DOTS) add_to_dots(product, row, sum);
    *y = is_zero(product->beta) ? sum : multiply_add(product->beta, *y, sum);
#endif
}

#endif

// With more groups than a channel holds, the channels are as long as needed.
INLINE void store_dots(sub_group_t sg, const product_t* product, global value_t* dots) {
    const size_t second = max(get_num_groups(0), (size_t)MAX_PARTIALS);
#if SUB_GROUPS > 1
    // The group's place is idle meanwhile, so each half of a sub-group sums one of the two.
    enum { HALF = LANES / 2 };
    const uint which = sg.lane / HALF;
    const value_t kept = which == 0 ? product->x_dot_y : product->y_dot_y;
    const value_t given = which == 0 ? product->y_dot_y : product->x_dot_y;
    value_t sum = lane_sum(sg, add(kept, lane_shuffle_value(sg, given, sg.lane ^ HALF)), HALF);
    if (sg.lane % HALF == 0) sg.slots[2 * sg.id + which].value = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (sg.id != 0 || sg.lane % HALF != 0) return;
    for (uint t = 1; t < SUB_GROUPS; ++t) sum = add(sum, sg.slots[2 * t + which].value);
    dots[which * second + get_group_id(0)] = sum;
#else
    store_partial(sg, SUM, product->x_dot_y, dots);
    store_partial(sg, SUM, product->y_dot_y, dots + second);
#endif
}

// For kernels whose first parameter is `repeats`: a group takes that many batches of rows in turn.
// Unless REPEATED that is one, which saves the loop's registers.
#define REPEATS (REPEATED ? repeats : 1)
#define FOR_EACH_BATCH(batch)                                                                      \
    NOT_UNROLLED for (index_t batch = (index_t)get_group_id(0) * REPEATS, left = REPEATS;          \
                      left != 0; ++batch, --left)
)CL"};
}
