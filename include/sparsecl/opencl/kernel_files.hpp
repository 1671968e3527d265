// The bridge to kernels/: each OpenCL C file as a string, so that nothing is read at run time.
#pragma once

// An installed tree has kernels/ inside include/sparsecl/, and a checkout has it beside include/.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPARSECL_QUOTE(path) #path
#if __has_include("../kernels/common/arithmetic.cl")
#define SPARSECL_KERNEL(file) SPARSECL_QUOTE(../kernels/file)
#else
#define SPARSECL_KERNEL(file) SPARSECL_QUOTE(../../../kernels/file)
#endif
// NOLINTEND(bugprone-macro-parentheses)

// Arrays, because the program cache tells them apart by address.
// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace sparsecl::detail::kernels {

inline constexpr char combine_entries[] =
#include SPARSECL_KERNEL(algebra/combine.cl)
;
inline constexpr char kronecker[] =
#include SPARSECL_KERNEL(algebra/kronecker.cl)
;
inline constexpr char take_rows[] =
#include SPARSECL_KERNEL(algebra/rows.cl)
;
inline constexpr char select_entries[] =
#include SPARSECL_KERNEL(algebra/select.cl)
;
inline constexpr char amg_aggregate[] =
#include SPARSECL_KERNEL(amg/aggregate.cl)
;
inline constexpr char amg_prolongation[] =
#include SPARSECL_KERNEL(amg/prolongation.cl)
;
inline constexpr char amg_rigid_body[] =
#include SPARSECL_KERNEL(amg/rigid_body.cl)
;
inline constexpr char amg_rows[] =
#include SPARSECL_KERNEL(amg/rows.cl)
;
inline constexpr char amg_scales[] =
#include SPARSECL_KERNEL(amg/scales.cl)
;
inline constexpr char amg_smooth[] =
#include SPARSECL_KERNEL(amg/smooth.cl)
;
inline constexpr char amg_strength[] =
#include SPARSECL_KERNEL(amg/strength.cl)
;
inline constexpr char amg_tentative[] =
#include SPARSECL_KERNEL(amg/tentative.cl)
;
inline constexpr char arithmetic[] =
#include SPARSECL_KERNEL(common/arithmetic.cl)
;
inline constexpr char lanes[] =
#include SPARSECL_KERNEL(common/lanes.cl)
;
inline constexpr char mail[] =
#include SPARSECL_KERNEL(common/mail.cl)
;
inline constexpr char map_reduce[] =
#include SPARSECL_KERNEL(common/map_reduce.cl)
;
inline constexpr char operator_helpers[] =
#include SPARSECL_KERNEL(common/operator_helpers.cl)
;
inline constexpr char operators[] =
#include SPARSECL_KERNEL(common/operators.cl)
;
inline constexpr char packs[] =
#include SPARSECL_KERNEL(common/packs.cl)
;
inline constexpr char probe[] =
#include SPARSECL_KERNEL(common/probe.cl)
;
inline constexpr char reciprocal[] =
#include SPARSECL_KERNEL(common/reciprocal.cl)
;
inline constexpr char totals[] =
#include SPARSECL_KERNEL(common/totals.cl)
;
inline constexpr char cast[] =
#include SPARSECL_KERNEL(dense/cast.cl)
;
inline constexpr char dense_matrix[] =
#include SPARSECL_KERNEL(dense/matrix.cl)
;
inline constexpr char norms[] =
#include SPARSECL_KERNEL(dense/norms.cl)
;
inline constexpr char reorder[] =
#include SPARSECL_KERNEL(dense/reorder.cl)
;
inline constexpr char vector_operations[] =
#include SPARSECL_KERNEL(dense/vector.cl)
;
inline constexpr char halo[] =
#include SPARSECL_KERNEL(distributed/halo.cl)
;
inline constexpr char cached_ell_lists[] =
#include SPARSECL_KERNEL(formats/cached_ell.cl)
;
inline constexpr char cells[] =
#include SPARSECL_KERNEL(formats/cells.cl)
;
inline constexpr char convert[] =
#include SPARSECL_KERNEL(formats/convert.cl)
;
inline constexpr char csr[] =
#include SPARSECL_KERNEL(formats/csr.cl)
;
inline constexpr char csr_statistics[] =
#include SPARSECL_KERNEL(formats/csr_statistics.cl)
;
inline constexpr char diagonal[] =
#include SPARSECL_KERNEL(formats/diagonal.cl)
;
inline constexpr char embed[] =
#include SPARSECL_KERNEL(formats/embed.cl)
;
inline constexpr char from_dense[] =
#include SPARSECL_KERNEL(formats/from_dense.cl)
;
inline constexpr char off_diagonal[] =
#include SPARSECL_KERNEL(formats/mcsr.cl)
;
inline constexpr char sell_slices[] =
#include SPARSECL_KERNEL(formats/sell.cl)
;
inline constexpr char stored_pattern[] =
#include SPARSECL_KERNEL(formats/stored_pattern.cl)
;
inline constexpr char tails[] =
#include SPARSECL_KERNEL(formats/tails.cl)
;
inline constexpr char to_dense[] =
#include SPARSECL_KERNEL(formats/to_dense.cl)
;
inline constexpr char validate[] =
#include SPARSECL_KERNEL(formats/validate.cl)
;
inline constexpr char cycles[] =
#include SPARSECL_KERNEL(graph/cycles.cl)
;
inline constexpr char operator_entries[] =
#include SPARSECL_KERNEL(graph/entries.cl)
;
inline constexpr char forms[] =
#include SPARSECL_KERNEL(graph/forms.cl)
;
inline constexpr char lines[] =
#include SPARSECL_KERNEL(graph/lines.cl)
;
inline constexpr char operand[] =
#include SPARSECL_KERNEL(graph/operand.cl)
;
inline constexpr char push[] =
#include SPARSECL_KERNEL(graph/push.cl)
;
inline constexpr char rules[] =
#include SPARSECL_KERNEL(graph/rules.cl)
;
inline constexpr char equal_keys[] =
#include SPARSECL_KERNEL(graph/runs.cl)
;
inline constexpr char assembly[] =
#include SPARSECL_KERNEL(operations/assembly.cl)
;
inline constexpr char dirichlet[] =
#include SPARSECL_KERNEL(operations/dirichlet.cl)
;
inline constexpr char pieces[] =
#include SPARSECL_KERNEL(operations/pieces.cl)
;
inline constexpr char row_norms[] =
#include SPARSECL_KERNEL(operations/row_norms.cl)
;
inline constexpr char scaling[] =
#include SPARSECL_KERNEL(operations/scaling.cl)
;
inline constexpr char spmm[] =
#include SPARSECL_KERNEL(operations/spmm.cl)
;
inline constexpr char transpose[] =
#include SPARSECL_KERNEL(operations/transpose.cl)
;
inline constexpr char transpose_pieces[] =
#include SPARSECL_KERNEL(operations/transpose_pieces.cl)
;
inline constexpr char find_mirrors[] =
#include SPARSECL_KERNEL(optimize/find_mirrors.cl)
;
inline constexpr char find_points[] =
#include SPARSECL_KERNEL(optimize/find_points.cl)
;
inline constexpr char hot_columns[] =
#include SPARSECL_KERNEL(optimize/hot_columns.cl)
;
inline constexpr char row_order[] =
#include SPARSECL_KERNEL(optimize/row_order.cl)
;
inline constexpr char sample_shortcuts[] =
#include SPARSECL_KERNEL(optimize/sample_shortcuts.cl)
;
inline constexpr char shortcuts[] =
#include SPARSECL_KERNEL(optimize/shortcuts.cl)
;
inline constexpr char slice_plan[] =
#include SPARSECL_KERNEL(optimize/slice_plan.cl)
;
inline constexpr char slice_values[] =
#include SPARSECL_KERNEL(optimize/slice_values.cl)
;
inline constexpr char sorted_rows[] =
#include SPARSECL_KERNEL(optimize/sorted_rows.cl)
;
inline constexpr char slices[] =
#include SPARSECL_KERNEL(optimize/slices.cl)
;
inline constexpr char arrange[] =
#include SPARSECL_KERNEL(preconditioners/arrange.cl)
;
inline constexpr char block_jacobi[] =
#include SPARSECL_KERNEL(preconditioners/block_jacobi.cl)
;
inline constexpr char chebyshev[] =
#include SPARSECL_KERNEL(preconditioners/chebyshev.cl)
;
inline constexpr char jacobi[] =
#include SPARSECL_KERNEL(preconditioners/jacobi.cl)
;
inline constexpr char bounds[] =
#include SPARSECL_KERNEL(primitives/bounds.cl)
;
inline constexpr char histogram[] =
#include SPARSECL_KERNEL(primitives/histogram.cl)
;
inline constexpr char lists[] =
#include SPARSECL_KERNEL(primitives/lists.cl)
;
inline constexpr char ranks[] =
#include SPARSECL_KERNEL(primitives/ranks.cl)
;
inline constexpr char scan[] =
#include SPARSECL_KERNEL(primitives/scan.cl)
;
inline constexpr char sort[] =
#include SPARSECL_KERNEL(primitives/sort.cl)
;
inline constexpr char blocks_reader[] =
#include SPARSECL_KERNEL(readers/blocks.cl)
;
inline constexpr char cached_ell_reader[] =
#include SPARSECL_KERNEL(readers/cached_ell.cl)
;
inline constexpr char csr_reader[] =
#include SPARSECL_KERNEL(readers/csr.cl)
;
inline constexpr char hyb_reader[] =
#include SPARSECL_KERNEL(readers/hyb.cl)
;
inline constexpr char mcsr_reader[] =
#include SPARSECL_KERNEL(readers/mcsr.cl)
;
inline constexpr char reader[] =
#include SPARSECL_KERNEL(readers/reader.cl)
;
inline constexpr char sell_reader[] =
#include SPARSECL_KERNEL(readers/sell.cl)
;
inline constexpr char bicgstab[] =
#include SPARSECL_KERNEL(solvers/bicgstab.cl)
;
inline constexpr char cg[] =
#include SPARSECL_KERNEL(solvers/cg.cl)
;
inline constexpr char gmres[] =
#include SPARSECL_KERNEL(solvers/gmres.cl)
;
inline constexpr char hessenberg[] =
#include SPARSECL_KERNEL(solvers/hessenberg.cl)
;
inline constexpr char idr[] =
#include SPARSECL_KERNEL(solvers/idr.cl)
;
inline constexpr char lsqr[] =
#include SPARSECL_KERNEL(solvers/lsqr.cl)
;
inline constexpr char method[] =
#include SPARSECL_KERNEL(solvers/method.cl)
;
inline constexpr char minres[] =
#include SPARSECL_KERNEL(solvers/minres.cl)
;
inline constexpr char null_space[] =
#include SPARSECL_KERNEL(solvers/null_space.cl)
;
inline constexpr char refine[] =
#include SPARSECL_KERNEL(solvers/refine.cl)
;
inline constexpr char scales[] =
#include SPARSECL_KERNEL(solvers/scales.cl)
;
inline constexpr char share[] =
#include SPARSECL_KERNEL(solvers/share.cl)
;
inline constexpr char spgemm_bitmap[] =
#include SPARSECL_KERNEL(spgemm/bitmap.cl)
;
inline constexpr char spgemm_decode[] =
#include SPARSECL_KERNEL(spgemm/decode.cl)
;
inline constexpr char spgemm_finder[] =
#include SPARSECL_KERNEL(spgemm/finder.cl)
;
inline constexpr char spgemm_hash[] =
#include SPARSECL_KERNEL(spgemm/hash.cl)
;
inline constexpr char left_reader[] =
#include SPARSECL_KERNEL(spgemm/left_reader.cl)
;
inline constexpr char spgemm_merge[] =
#include SPARSECL_KERNEL(spgemm/merge.cl)
;
inline constexpr char spgemm_operands[] =
#include SPARSECL_KERNEL(spgemm/operands.cl)
;
inline constexpr char spgemm_pack[] =
#include SPARSECL_KERNEL(spgemm/pack.cl)
;
inline constexpr char spgemm_patterns[] =
#include SPARSECL_KERNEL(spgemm/patterns.cl)
;
inline constexpr char spgemm_pieces[] =
#include SPARSECL_KERNEL(spgemm/pieces.cl)
;
inline constexpr char spgemm_record[] =
#include SPARSECL_KERNEL(spgemm/record.cl)
;
inline constexpr char spgemm_replay[] =
#include SPARSECL_KERNEL(spgemm/replay.cl)
;
inline constexpr char spgemm_script[] =
#include SPARSECL_KERNEL(spgemm/script.cl)
;
inline constexpr char spgemm_sums[] =
#include SPARSECL_KERNEL(spgemm/sums.cl)
;
inline constexpr char spgemm_tasks[] =
#include SPARSECL_KERNEL(spgemm/tasks.cl)
;
inline constexpr char spgemm_walk[] =
#include SPARSECL_KERNEL(spgemm/walk.cl)
;
inline constexpr char spgemm_ways[] =
#include SPARSECL_KERNEL(spgemm/ways.cl)
;
inline constexpr char spgemm_words[] =
#include SPARSECL_KERNEL(spgemm/words.cl)
;
inline constexpr char bsr_bands[] =
#include SPARSECL_KERNEL(spmv/bsr.cl)
;
inline constexpr char cached_ell_blocks[] =
#include SPARSECL_KERNEL(spmv/cached_ell.cl)
;
inline constexpr char coo_spans[] =
#include SPARSECL_KERNEL(spmv/coo.cl)
;
inline constexpr char csr_rows[] =
#include SPARSECL_KERNEL(spmv/csr_rows.cl)
;
inline constexpr char csr_runs[] =
#include SPARSECL_KERNEL(spmv/csr_runs.cl)
;
inline constexpr char csr_tiles[] =
#include SPARSECL_KERNEL(spmv/csr_tiles.cl)
;
inline constexpr char csr_tiling[] =
#include SPARSECL_KERNEL(spmv/csr_tiling.cl)
;
inline constexpr char ell_rows[] =
#include SPARSECL_KERNEL(spmv/ell.cl)
;
inline constexpr char mirrored_product[] =
#include SPARSECL_KERNEL(spmv/mirrors.cl)
;
inline constexpr char product[] =
#include SPARSECL_KERNEL(spmv/product.cl)
;
inline constexpr char product_dots[] =
#include SPARSECL_KERNEL(spmv/product_dots.cl)
;
inline constexpr char slice_sum[] =
#include SPARSECL_KERNEL(spmv/slice_sum.cl)
;
inline constexpr char slice_product[] =
#include SPARSECL_KERNEL(spmv/slices.cl)
;
inline constexpr char stencil_product[] =
#include SPARSECL_KERNEL(spmv/stencil.cl)
;
inline constexpr char unsort_sums[] =
#include SPARSECL_KERNEL(spmv/unsort.cl)
;
inline constexpr char wanted_rows[] =
#include SPARSECL_KERNEL(spmv/wanted_rows.cl)
;
inline constexpr char trsv_colour[] =
#include SPARSECL_KERNEL(trsv/colour.cl)
;
inline constexpr char trsv_factorise[] =
#include SPARSECL_KERNEL(trsv/factorise.cl)
;
inline constexpr char trsv_levels[] =
#include SPARSECL_KERNEL(trsv/levels.cl)
;
inline constexpr char trsv_load[] =
#include SPARSECL_KERNEL(trsv/load.cl)
;
inline constexpr char trsv_nodes[] =
#include SPARSECL_KERNEL(trsv/nodes.cl)
;
inline constexpr char trsv_order[] =
#include SPARSECL_KERNEL(trsv/order.cl)
;
inline constexpr char trsv_posts[] =
#include SPARSECL_KERNEL(trsv/posts.cl)
;
inline constexpr char trsv_ring[] =
#include SPARSECL_KERNEL(trsv/ring.cl)
;
inline constexpr char trsv_schedule[] =
#include SPARSECL_KERNEL(trsv/schedule.cl)
;
inline constexpr char trsv_slices[] =
#include SPARSECL_KERNEL(trsv/slices.cl)
;
inline constexpr char trsv_solve[] =
#include SPARSECL_KERNEL(trsv/solve.cl)
;

} // namespace sparsecl::detail::kernels
// NOLINTEND(modernize-avoid-c-arrays)
// clang-format on

#undef SPARSECL_KERNEL
#undef SPARSECL_QUOTE
