! The Fortran module, against matmul: complex values, sections with strides, and its own checks.

! Takes the place of the C library's function, to count its calls.
module destroyed
    use, intrinsic :: iso_c_binding
    implicit none
    integer :: solvers = 0
contains
    subroutine count_solver(handle) bind(c, name="sparsecl_solver_destroy")
        type(c_ptr), value :: handle
        if (c_associated(handle)) solvers = solvers + 1
    end subroutine
end module

program fortran_test
    use destroyed, only: solvers
    use, intrinsic :: iso_fortran_env, only: real64
    use sparsecl
    implicit none
    integer, parameter :: offsets(4) = [1, 3, 5, 6], columns(5) = [2, 1, 2, 3, 3]
    type(sparsecl_context) :: context
    type(sparsecl_matrix) :: a, never_made
    type(sparsecl_solver) :: solver, copy
    type(sparsecl_status) :: status
    type(sparsecl_report) :: report
    complex(real64) :: table(2, 5), whole(3, 3), wanted(3), b(3), x(2, 3), values(2), vectors(3, 2)
    real(real64) :: reals(3)

    call context%create(status, "no such card")
    call expect(sparsecl_device_error, "no such card")
    call context%create(status)
    call expect(sparsecl_ok, "")
    if (len(context%device()) == 0) error stop "no device"
    if (index(sparsecl_version(), ".") == 0) error stop "no version"

    table(1, :) = [(1, 1), (4, 0), (5, 1), (0, 2), (7, 0)]
    table(2, :) = 2 * table(1, :)
    whole = reshape([complex(real64) :: 8, 0, 0, (2, 2), (10, 2), 0, 0, (0, 4), 14], [3, 3])
    wanted = [(1, 2), (3, 4), (5, 6)]
    call a%from_csr(context, 3, 3, offsets, columns, table(1, :4), status)
    call expect(sparsecl_dimension_error, "one column")
    call a%from_csr(context, 3, 3, offsets - 1, columns, table(1, :), status)
    call expect(sparsecl_dimension_error, "from 1 to")
    call a%from_csr(context, 3, 3, offsets, columns + 1, table(1, :), status)
    call expect(sparsecl_invalid_argument, "indices is 4")
    call a%from_csr(context, 3, 3, offsets, columns, table(1, :), status)
    call expect(sparsecl_ok, "")
    call solver%create(never_made, status)
    call expect(sparsecl_invalid_argument, "is null")
    call solver%create(a, status, "solver=bicgstab precond=jacobi   ")
    call expect(sparsecl_ok, "")

    call a%set_values(table(2, :4), status)
    call expect(sparsecl_dimension_error, "as many values")
    call a%set_values(table(2, :), status)
    call solver%refresh(a, status)
    call a%multiply(wanted, b, status)
    if (any(abs(b - matmul(whole, wanted)) > 1e-12_real64)) error stop "a wrong product"
    x = 0
    call solver%solve(b, x(2, :), status, report)
    call expect(sparsecl_ok, "")
    if (any(abs(x(2, :) - wanted) + abs(x(1, :)) > 1e-6_real64)) error stop "a wrong x"
    if (report%converged /= 1) error stop "a wrong report"
    if (index(solver%method(), "jacobi") == 0) error stop "a wrong method"

    call solver%solve(b, x, status)
    call expect(sparsecl_dimension_error, "do not fit")
    call solver%solve(real(b), reals, status)
    call expect(sparsecl_invalid_argument, "all be complex")

    call sparsecl_general_eigenpairs(a, values, vectors, status, largest=.true.)
    call expect(sparsecl_ok, "")
    if (any(abs(values - [whole(2, 2), whole(3, 3)]) > 1e-8_real64)) error stop "wrong eigenvalues"
    if (any(abs(matmul(whole, vectors) - vectors * spread(values, 1, 3)) > 1e-6_real64)) &
        error stop "wrong eigenvectors"
    call sparsecl_eigenpairs(a, reals(:2), vectors, status)
    call expect(sparsecl_invalid_argument, "general_eigenpairs")

    call a%from_csr(context, 4, 4, offsets, columns, table(1, :), status)
    call expect(sparsecl_dimension_error, "rows + 1")
    call solver%create(a, status, "solver=none")
    call expect(sparsecl_invalid_argument, "none")
    call copy%create(a, status, "solver=bicgstab precond=jacobi")
    call expect(sparsecl_ok, "")
    if (solvers /= 0) error stop "a making that failed has destroyed the earlier solver"
    call copy%create(a, status, "solver=bicgstab precond=none")
    if (solvers /= 1) error stop "a new solver has not destroyed the earlier one"

    call context%destroy()
    call a%destroy()
    copy = solver
    copy = solver
    call solver%destroy()
    if (solvers /= 2) error stop "an assignment has not destroyed just the earlier solver"
    call solver%solve(b, x(1, :), status)
    call expect(sparsecl_invalid_argument, "is null")
    call copy%solve(b, x(1, :), status)
    if (any(abs(x(1, :) - wanted) > 1e-6_real64)) error stop "a copy has not outlived its original"
    call copy%destroy()
    call copy%destroy()
    if (solvers /= 3) error stop "the last copy has not destroyed its solver once"

contains

    subroutine expect(code, cause)
        integer, intent(in) :: code
        character(*), intent(in) :: cause
        if (status%code /= code .or. index(status%message, cause) == 0) &
            error stop "expected '"//cause//"', not '"//status%message//"'"
    end subroutine

end program
