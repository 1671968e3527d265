! From Fortran: a taut string of linear elements, under two loads, and its lowest modes.
program taut_string
    use, intrinsic :: iso_fortran_env, only: real64
    use sparsecl
    implicit none
    integer, parameter :: n = 199
    real(real64), parameter :: h = 1.0_real64 / (n + 1), pi = acos(-1.0_real64)
    type(sparsecl_context) :: context
    type(sparsecl_matrix) :: stiffness, mass
    type(sparsecl_solver) :: solver
    type(sparsecl_status) :: status
    type(sparsecl_report) :: reports(2)
    real(real64) :: loads(n, 2), sag(n, 2), values(3), modes(n, 3)
    integer :: rows(2 * n - 1), columns(2 * n - 1), i

    ! The upper triangle as triplets: the diagonal, and then the entries beside it.
    rows = [(i, i=1, n), (i, i=1, n - 1)]
    columns = [(i, i=1, n), (i + 1, i=1, n - 1)]
    call context%create(status)
    call check()
    call stiffness%from_triplets(context, n, n, rows, columns, merge(2 / h, -1 / h, rows == columns), &
                                 status, symmetry=sparsecl_symmetric)
    call check()
    call mass%from_triplets(context, n, n, rows, columns, merge(4 * h / 6, h / 6, rows == columns), &
                            status, symmetry=sparsecl_symmetric)
    call check()

    ! Its own weight, and a weight at its middle.
    loads(:, 1) = h
    loads(:, 2) = merge(1, 0, [(i, i=1, n)] == (n + 1) / 2)
    sag = 0
    call solver%create(stiffness, status)
    call check()
    call solver%solve(loads, sag, status, reports)
    call check()
    print '(a, ":", 2i4, " iterations")', solver%method(), reports%iterations

    call sparsecl_eigenpairs(stiffness, values, modes, status, mass=mass)
    call check()
    print '("error: ", es9.2)', max(maxval(abs(maxval(sag, 1) * [8, 4] - 1)), &
                                    maxval(abs(sqrt(values) / (pi * [1, 2, 3]) - 1)))

    call solver%destroy()
    call mass%destroy()
    call stiffness%destroy()
    call context%destroy()

contains

    subroutine check()
        if (status%code /= sparsecl_ok) error stop status%message
    end subroutine

end program
