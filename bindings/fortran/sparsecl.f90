! sparsecl for Fortran, over its C interface, in real and complex double precision.
!
! Indices count from 1. Each call that can fail has a `status`, and checks its arrays' sizes. Where
! an argument has any rank, it is a vector or a matrix whose columns are vectors.
module sparsecl
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: sparsecl_version, sparsecl_eigenpairs, sparsecl_general_eigenpairs

    ! As in sparsecl.h.
    integer, parameter, public :: sparsecl_ok = 0, sparsecl_not_converged = 1, &
        sparsecl_invalid_argument = 2, sparsecl_dimension_error = 3, sparsecl_overflow = 4, &
        sparsecl_out_of_memory = 5, sparsecl_pivot_error = 6, sparsecl_device_error = 7, &
        sparsecl_other_error = 8
    integer, parameter, public :: sparsecl_general = 0, sparsecl_symmetric = 1, sparsecl_skew = 2, &
        sparsecl_hermitian = 3
    integer, parameter :: real_type = 0, complex_type = 2

    type, bind(c) :: matrix_form
        integer(c_int) :: rows = 0, cols = 0, base = 1, symmetry = 0, value_type = 0
    end type

    type, bind(c) :: eigen_options
        integer(c_int) :: count = 0, largest = 0, has_shift = 0, max_iterations = 0
        real(c_double) :: shift = 0, imaginary_shift = 0, tolerance = 0
    end type

    type, bind(c), public :: sparsecl_report
        integer(c_int) :: converged = 0, iterations = 0
        real(c_double) :: residual = 0, scaled_residual = 0
    end type

    type, public :: sparsecl_status
        integer :: code = sparsecl_ok
        character(:), allocatable :: message
    end type

    ! A C handle, which an assignment shares, and which the last owner destroys.
    type :: shared_handle
        type(c_ptr) :: handle = c_null_ptr
        integer, pointer :: owners => null()
        procedure(destruction), pointer, nopass :: destroy => null()
    contains
        procedure, private :: share
        generic :: assignment(=) => share
    end type

    ! A copy of one of these three names the same object. Destroy each copy.
    type, public :: sparsecl_context
        type(shared_handle), private :: held
    contains
        procedure :: create => create_context, device, destroy => destroy_context
    end type

    type, public :: sparsecl_matrix
        type(shared_handle), private :: held
        type(matrix_form), private :: form
        integer, private :: entries = 0
    contains
        generic :: from_csr => real_csr, complex_csr
        generic :: from_triplets => real_triplets, complex_triplets
        generic :: set_values => set_real_values, set_complex_values
        generic :: multiply => multiply_real, multiply_complex
        procedure :: set_coordinates, destroy => destroy_matrix
        procedure, private :: real_csr, complex_csr, real_triplets, complex_triplets, &
            set_real_values, set_complex_values, multiply_real, multiply_complex
    end type

    type, public :: sparsecl_solver
        type(shared_handle), private :: held
        type(matrix_form), private :: form
    contains
        generic :: solve => solve_real, solve_complex
        procedure :: create => create_solver, refresh, method, destroy => destroy_solver
        procedure, private :: solve_real, solve_complex
    end type

    interface sparsecl_eigenpairs
        module procedure real_eigenpairs, complex_eigenpairs
    end interface

    ! Calls that have the same arguments share one of these.
    abstract interface
        type(c_ptr) function global_text() bind(c)
            import
        end function
        type(c_ptr) function text_of(handle) bind(c)
            import
            type(c_ptr), value :: handle
        end function
        subroutine destruction(handle) bind(c)
            import
            type(c_ptr), value :: handle
        end subroutine
        integer(c_int) function eigen_search(k, mass, options, values, vectors, residuals) bind(c)
            import
            type(c_ptr), value :: k, mass
            type(eigen_options) :: options
            type(*) :: values(*), vectors(*)
            real(c_double), optional :: residuals(*)
        end function
    end interface
    procedure(global_text), bind(c, name="sparsecl_version") :: c_version
    procedure(global_text), bind(c, name="sparsecl_message") :: c_message
    procedure(text_of), bind(c, name="sparsecl_context_device") :: c_device
    procedure(text_of), bind(c, name="sparsecl_solver_method") :: c_method
    procedure(destruction), bind(c, name="sparsecl_context_destroy") :: c_destroy_context
    procedure(destruction), bind(c, name="sparsecl_matrix_destroy") :: c_destroy_matrix
    procedure(destruction), bind(c, name="sparsecl_solver_destroy") :: c_destroy_solver
    procedure(eigen_search), bind(c, name="sparsecl_eigenpairs") :: c_eigenpairs
    procedure(eigen_search), bind(c, name="sparsecl_general_eigenpairs") :: c_general_eigenpairs

    interface
        integer(c_size_t) function strlen(text) bind(c)
            import
            type(c_ptr), value :: text
        end function
        integer(c_int) function c_create_context(name, context) bind(c, name="sparsecl_context_create")
            import
            character(kind=c_char) :: name(*)
            type(c_ptr) :: context
        end function
        integer(c_int) function c_from_csr(context, form, offsets, columns, values, matrix) &
            bind(c, name="sparsecl_matrix_from_csr")
            import
            type(c_ptr), value :: context
            type(matrix_form) :: form
            integer(c_int) :: offsets(*), columns(*)
            type(*) :: values(*)
            type(c_ptr) :: matrix
        end function
        integer(c_int) function c_from_triplets(context, form, entries, rows, columns, values, matrix) &
            bind(c, name="sparsecl_matrix_from_triplets")
            import
            type(c_ptr), value :: context
            type(matrix_form) :: form
            integer(c_int), value :: entries
            integer(c_int) :: rows(*), columns(*)
            type(*) :: values(*)
            type(c_ptr) :: matrix
        end function
        integer(c_int) function c_set_values(matrix, values) bind(c, name="sparsecl_matrix_set_values")
            import
            type(c_ptr), value :: matrix
            type(*) :: values(*)
        end function
        integer(c_int) function c_set_coordinates(matrix, nodes, axes, coordinates) &
            bind(c, name="sparsecl_matrix_set_coordinates")
            import
            type(c_ptr), value :: matrix
            integer(c_int), value :: nodes, axes
            real(c_double) :: coordinates(*)
        end function
        integer(c_int) function c_multiply(matrix, count, x, y) bind(c, name="sparsecl_matrix_multiply")
            import
            type(c_ptr), value :: matrix, x, y
            integer(c_int), value :: count
        end function
        integer(c_int) function c_create_solver(matrix, settings, solver) &
            bind(c, name="sparsecl_solver_create")
            import
            type(c_ptr), value :: matrix
            character(kind=c_char) :: settings(*)
            type(c_ptr) :: solver
        end function
        integer(c_int) function c_refresh(solver, matrix) bind(c, name="sparsecl_solver_refresh")
            import
            type(c_ptr), value :: solver, matrix
        end function
        integer(c_int) function c_solve(solver, count, b, x, reports) bind(c, name="sparsecl_solver_solve")
            import
            type(c_ptr), value :: solver, b, x, reports
            integer(c_int), value :: count
        end function
    end interface

contains

    ! Gives up the earlier object for one that was just made.
    subroutine own(held, made, destroy)
        type(shared_handle), intent(inout) :: held
        type(c_ptr), intent(in) :: made
        procedure(destruction) :: destroy
        call give_up(held)
        held%handle = made
        held%destroy => destroy
        allocate (held%owners, source=1)
    end subroutine

    impure elemental subroutine share(copy, original)
        class(shared_handle), intent(inout) :: copy
        type(shared_handle), intent(in) :: original
        if (associated(copy%owners, original%owners)) return
        call give_up(copy)
        copy%handle = original%handle
        copy%destroy => original%destroy
        copy%owners => original%owners
        if (associated(copy%owners)) copy%owners = copy%owners + 1
    end subroutine

    subroutine give_up(held)
        class(shared_handle), intent(inout) :: held
        if (.not. associated(held%owners)) return
        held%owners = held%owners - 1
        if (held%owners == 0) call held%destroy(held%handle)
        if (held%owners == 0) deallocate (held%owners)
        held%owners => null()
        held%handle = c_null_ptr
    end subroutine

    function from_c(address) result(text)
        type(c_ptr), intent(in) :: address
        character(:), allocatable :: text
        character(kind=c_char), pointer :: letters(:)
        call c_f_pointer(address, letters, [strlen(address)])
        allocate (character(size(letters)) :: text)
        text = transfer(letters, text)
    end function

    function to_c(text) result(ended)
        character(*), intent(in), optional :: text
        character(:), allocatable :: ended
        ended = c_null_char
        if (present(text)) ended = trim(text)//c_null_char
    end function

    subroutine take(code, status)
        integer(c_int), intent(in) :: code
        type(sparsecl_status), intent(out) :: status
        status%code = code
        status%message = from_c(c_message())
    end subroutine

    ! Sets the status unless the sizes are as they must be.
    logical function fits(holds, rule, status)
        logical, intent(in) :: holds
        character(*), intent(in) :: rule
        type(sparsecl_status), intent(inout) :: status
        fits = holds
        if (.not. fits) status = sparsecl_status(sparsecl_dimension_error, rule)
    end function

    logical function has_type(form, value_type, status)
        type(matrix_form), intent(in) :: form
        integer, intent(in) :: value_type
        type(sparsecl_status), intent(inout) :: status
        has_type = form%value_type == value_type
        if (.not. has_type) status = sparsecl_status(sparsecl_invalid_argument, &
            "the matrix and the arrays must all be real, or all be complex")
    end function

    ! Whether these are the shapes of y and x in y = A x.
    logical function fit_product(form, value_type, y, x, status)
        type(matrix_form), intent(in) :: form
        integer, intent(in) :: value_type, y(:), x(:)
        type(sparsecl_status), intent(inout) :: status
        fit_product = .false.
        if (.not. has_type(form, value_type, status)) return
        if (.not. fits(size(x) > 0 .and. size(y) > 0, "scalars are no vectors", status)) return
        fit_product = fits(y(1) == form%rows .and. x(1) == form%cols .and. &
            product(y(2:)) == product(x(2:)), "the vectors' sizes do not fit the matrix", status)
    end function

    function sparsecl_version() result(version)
        character(:), allocatable :: version
        version = from_c(c_version())
    end function

    ! `device` is an index from 0, or part of a name. By default it is the best GPU.
    subroutine create_context(self, status, device)
        class(sparsecl_context), intent(inout) :: self
        type(sparsecl_status), intent(out) :: status
        character(*), intent(in), optional :: device
        type(c_ptr) :: made
        call take(c_create_context(to_c(device), made), status)
        if (status%code == sparsecl_ok) call own(self%held, made, c_destroy_context)
    end subroutine

    function device(self) result(name)
        class(sparsecl_context), intent(in) :: self
        character(:), allocatable :: name
        name = from_c(c_device(self%held%handle))
    end function

    subroutine destroy_context(self)
        class(sparsecl_context), intent(inout) :: self
        call give_up(self%held)
    end subroutine

    ! `by_row` has the row offsets of CSR, or else the row of each entry.
    subroutine make_matrix(self, context, rows, cols, is_csr, by_row, columns, value_type, entries, &
                           values, status, symmetry)
        class(sparsecl_matrix), intent(inout) :: self
        type(sparsecl_context), intent(in) :: context
        integer, intent(in) :: rows, cols, value_type, entries
        logical, intent(in) :: is_csr
        integer(c_int), intent(in) :: by_row(:), columns(:)
        type(*), intent(in) :: values(*)
        type(sparsecl_status), intent(out) :: status
        integer, intent(in), optional :: symmetry
        type(matrix_form) :: form
        type(c_ptr) :: made
        form = matrix_form(rows=rows, cols=cols, value_type=value_type)
        if (present(symmetry)) form%symmetry = symmetry
        if (.not. fits(size(columns) == entries, "each value needs one column", status)) return
        if (is_csr) then
            if (.not. fits(rows >= 0 .and. size(by_row) - 1 == rows, &
                           "there must be rows + 1 offsets", status)) return
            if (.not. fits(by_row(1) == 1 .and. by_row(rows + 1) - 1 == entries, &
                           "the offsets must go from 1 to size(values) + 1", status)) return
            call take(c_from_csr(context%held%handle, form, by_row, columns, values, made), status)
        else if (fits(size(by_row) == entries, "each value needs one row", status)) then
            call take(c_from_triplets(context%held%handle, form, entries, by_row, columns, values, made), &
                      status)
        end if
        if (status%code /= sparsecl_ok) return
        call own(self%held, made, c_destroy_matrix)
        self%form = form
        self%entries = entries
    end subroutine

    ! Entries may be in any order, and duplicates are summed. With a symmetry, they are one triangle.
    subroutine real_csr(self, context, rows, cols, row_offsets, columns, values, status, symmetry)
        class(sparsecl_matrix), intent(inout) :: self
        type(sparsecl_context), intent(in) :: context
        integer, intent(in) :: rows, cols
        integer(c_int), intent(in) :: row_offsets(:), columns(:)
        real(c_double), intent(in) :: values(:)
        type(sparsecl_status), intent(out) :: status
        integer, intent(in), optional :: symmetry
        call make_matrix(self, context, rows, cols, .true., row_offsets, columns, real_type, &
                         size(values), values, status, symmetry)
    end subroutine

    subroutine complex_csr(self, context, rows, cols, row_offsets, columns, values, status, symmetry)
        class(sparsecl_matrix), intent(inout) :: self
        type(sparsecl_context), intent(in) :: context
        integer, intent(in) :: rows, cols
        integer(c_int), intent(in) :: row_offsets(:), columns(:)
        complex(c_double_complex), intent(in) :: values(:)
        type(sparsecl_status), intent(out) :: status
        integer, intent(in), optional :: symmetry
        call make_matrix(self, context, rows, cols, .true., row_offsets, columns, complex_type, &
                         size(values), values, status, symmetry)
    end subroutine

    subroutine real_triplets(self, context, rows, cols, row_indices, columns, values, status, symmetry)
        class(sparsecl_matrix), intent(inout) :: self
        type(sparsecl_context), intent(in) :: context
        integer, intent(in) :: rows, cols
        integer(c_int), intent(in) :: row_indices(:), columns(:)
        real(c_double), intent(in) :: values(:)
        type(sparsecl_status), intent(out) :: status
        integer, intent(in), optional :: symmetry
        call make_matrix(self, context, rows, cols, .false., row_indices, columns, real_type, &
                         size(values), values, status, symmetry)
    end subroutine

    subroutine complex_triplets(self, context, rows, cols, row_indices, columns, values, status, symmetry)
        class(sparsecl_matrix), intent(inout) :: self
        type(sparsecl_context), intent(in) :: context
        integer, intent(in) :: rows, cols
        integer(c_int), intent(in) :: row_indices(:), columns(:)
        complex(c_double_complex), intent(in) :: values(:)
        type(sparsecl_status), intent(out) :: status
        integer, intent(in), optional :: symmetry
        call make_matrix(self, context, rows, cols, .false., row_indices, columns, complex_type, &
                         size(values), values, status, symmetry)
    end subroutine

    subroutine set_any_values(self, value_type, entries, values, status)
        class(sparsecl_matrix), intent(inout) :: self
        integer, intent(in) :: value_type, entries
        type(*), intent(in) :: values(*)
        type(sparsecl_status), intent(out) :: status
        if (.not. has_type(self%form, value_type, status)) return
        if (fits(entries == self%entries, "there must be as many values as at first", status)) &
            call take(c_set_values(self%held%handle, values), status)
    end subroutine

    ! In the order in which they were first given. Solvers take them by a refresh.
    subroutine set_real_values(self, values, status)
        class(sparsecl_matrix), intent(inout) :: self
        real(c_double), intent(in) :: values(:)
        type(sparsecl_status), intent(out) :: status
        call set_any_values(self, real_type, size(values), values, status)
    end subroutine

    subroutine set_complex_values(self, values, status)
        class(sparsecl_matrix), intent(inout) :: self
        complex(c_double_complex), intent(in) :: values(:)
        type(sparsecl_status), intent(out) :: status
        call set_any_values(self, complex_type, size(values), values, status)
    end subroutine

    ! Of a solid, as coordinates(axis, node). Multigrid then gets its rigid-body modes.
    subroutine set_coordinates(self, coordinates, status)
        class(sparsecl_matrix), intent(inout) :: self
        real(c_double), intent(in) :: coordinates(:, :)
        type(sparsecl_status), intent(out) :: status
        if (fits(size(coordinates, 1) <= 3 .and. mod(self%form%rows, max(size(coordinates, 2), 1)) == 0, &
                 "the coordinates need a column for each node", status)) &
            call take(c_set_coordinates(self%held%handle, size(coordinates, 2), size(coordinates, 1), &
                                        coordinates), status)
    end subroutine

    subroutine multiply_any(self, value_type, x_shape, x, y_shape, y, status)
        class(sparsecl_matrix), intent(in) :: self
        integer, intent(in) :: value_type, x_shape(:), y_shape(:)
        type(c_ptr), intent(in) :: x, y
        type(sparsecl_status), intent(out) :: status
        if (fit_product(self%form, value_type, y_shape, x_shape, status)) &
            call take(c_multiply(self%held%handle, product(x_shape(2:)), x, y), status)
    end subroutine

    ! y = A x
    subroutine multiply_real(self, x, y, status)
        class(sparsecl_matrix), intent(in) :: self
        real(c_double), intent(in), contiguous, target :: x(..)
        real(c_double), intent(inout), contiguous, target :: y(..)
        type(sparsecl_status), intent(out) :: status
        call multiply_any(self, real_type, shape(x), c_loc(x), shape(y), c_loc(y), status)
    end subroutine

    subroutine multiply_complex(self, x, y, status)
        class(sparsecl_matrix), intent(in) :: self
        complex(c_double_complex), intent(in), contiguous, target :: x(..)
        complex(c_double_complex), intent(inout), contiguous, target :: y(..)
        type(sparsecl_status), intent(out) :: status
        call multiply_any(self, complex_type, shape(x), c_loc(x), shape(y), c_loc(y), status)
    end subroutine

    subroutine destroy_matrix(self)
        class(sparsecl_matrix), intent(inout) :: self
        call give_up(self%held)
    end subroutine

    ! `settings` are words such as "solver=cg precond=amg". What they leave open is chosen.
    subroutine create_solver(self, matrix, status, settings)
        class(sparsecl_solver), intent(inout) :: self
        type(sparsecl_matrix), intent(in) :: matrix
        type(sparsecl_status), intent(out) :: status
        character(*), intent(in), optional :: settings
        type(c_ptr) :: made
        call take(c_create_solver(matrix%held%handle, to_c(settings), made), status)
        if (status%code /= sparsecl_ok) return
        call own(self%held, made, c_destroy_solver)
        self%form = matrix%form
    end subroutine

    ! Takes the values of a matrix with the same pattern.
    subroutine refresh(self, matrix, status)
        class(sparsecl_solver), intent(inout) :: self
        type(sparsecl_matrix), intent(in) :: matrix
        type(sparsecl_status), intent(out) :: status
        call take(c_refresh(self%held%handle, matrix%held%handle), status)
    end subroutine

    subroutine solve_any(self, value_type, b_shape, b, x_shape, x, status, reports)
        class(sparsecl_solver), intent(inout) :: self
        integer, intent(in) :: value_type, b_shape(:), x_shape(:)
        type(c_ptr), intent(in) :: b, x
        type(sparsecl_status), intent(out) :: status
        type(sparsecl_report), intent(inout), contiguous, target, optional :: reports(..)
        type(c_ptr) :: address
        if (.not. fit_product(self%form, value_type, b_shape, x_shape, status)) return
        address = c_null_ptr
        if (present(reports)) then
            if (.not. fits(size(reports) == product(b_shape(2:)), &
                           "each right side needs one report", status)) return
            address = c_loc(reports)
        end if
        call take(c_solve(self%held%handle, product(b_shape(2:)), b, x, address), status)
    end subroutine

    ! x holds the guess at first, such as zeros.
    subroutine solve_real(self, b, x, status, reports)
        class(sparsecl_solver), intent(inout) :: self
        real(c_double), intent(in), contiguous, target :: b(..)
        real(c_double), intent(inout), contiguous, target :: x(..)
        type(sparsecl_status), intent(out) :: status
        type(sparsecl_report), intent(inout), contiguous, optional :: reports(..)
        call solve_any(self, real_type, shape(b), c_loc(b), shape(x), c_loc(x), status, reports)
    end subroutine

    subroutine solve_complex(self, b, x, status, reports)
        class(sparsecl_solver), intent(inout) :: self
        complex(c_double_complex), intent(in), contiguous, target :: b(..)
        complex(c_double_complex), intent(inout), contiguous, target :: x(..)
        type(sparsecl_status), intent(out) :: status
        type(sparsecl_report), intent(inout), contiguous, optional :: reports(..)
        call solve_any(self, complex_type, shape(b), c_loc(b), shape(x), c_loc(x), status, reports)
    end subroutine

    ! The settings that the next solve starts with.
    function method(self) result(settings)
        class(sparsecl_solver), intent(in) :: self
        character(:), allocatable :: settings
        settings = from_c(c_method(self%held%handle))
    end function

    subroutine destroy_solver(self)
        class(sparsecl_solver), intent(inout) :: self
        call give_up(self%held)
    end subroutine

    subroutine find_pairs(search, k, count, values, vectors_shape, vectors, status, mass, largest, &
                          shift, tolerance, residuals)
        procedure(eigen_search) :: search
        type(sparsecl_matrix), intent(in) :: k
        integer, intent(in) :: count, vectors_shape(2)
        type(*) :: values(*), vectors(*)
        type(sparsecl_status), intent(out) :: status
        type(sparsecl_matrix), intent(in), optional :: mass
        logical, intent(in), optional :: largest
        complex(c_double_complex), intent(in), optional :: shift
        real(c_double), intent(in), optional :: tolerance
        real(c_double), intent(inout), contiguous, optional :: residuals(:)
        type(eigen_options) :: options
        type(c_ptr) :: masses
        if (.not. fits(all(vectors_shape == [k%form%rows, count]), &
                       "the vectors need K's rows, and a column for each value", status)) return
        if (present(residuals)) then
            if (.not. fits(size(residuals) == count, "each value needs one residual", status)) return
        end if
        options = eigen_options(count=count)
        if (present(shift)) options = eigen_options(count, 0, 1, 0, real(shift), aimag(shift), 0)
        if (present(largest)) options%largest = merge(1, 0, largest)
        if (present(tolerance)) options%tolerance = tolerance
        masses = c_null_ptr
        if (present(mass)) then
            masses = mass%held%handle
            if (.not. fits(c_associated(masses), "the mass matrix has not been made", status)) return
        end if
        call take(search(k%held%handle, masses, options, values, vectors, residuals), status)
    end subroutine

    ! K x = lambda M x for Hermitian matrices, and size(values) pairs: the smallest, the largest, or
    ! those nearest to a shift.
    subroutine real_eigenpairs(k, values, vectors, status, mass, largest, shift, tolerance, residuals)
        type(sparsecl_matrix), intent(in) :: k
        real(c_double), intent(inout) :: values(:), vectors(:, :)
        type(sparsecl_status), intent(out) :: status
        type(sparsecl_matrix), intent(in), optional :: mass
        logical, intent(in), optional :: largest
        real(c_double), intent(in), optional :: shift, tolerance
        real(c_double), intent(inout), contiguous, optional :: residuals(:)
        complex(c_double_complex), allocatable :: near ! absent unless it is allocated
        if (present(shift)) near = shift
        if (has_type(k%form, real_type, status)) call find_pairs(c_eigenpairs, k, size(values), &
            values, shape(vectors), vectors, status, mass, largest, near, tolerance, residuals)
    end subroutine

    subroutine complex_eigenpairs(k, values, vectors, status, mass, largest, shift, tolerance, residuals)
        type(sparsecl_matrix), intent(in) :: k
        real(c_double), intent(inout) :: values(:)
        complex(c_double_complex), intent(inout) :: vectors(:, :)
        type(sparsecl_status), intent(out) :: status
        type(sparsecl_matrix), intent(in), optional :: mass
        logical, intent(in), optional :: largest
        real(c_double), intent(in), optional :: shift, tolerance
        real(c_double), intent(inout), contiguous, optional :: residuals(:)
        complex(c_double_complex), allocatable :: near
        if (present(shift)) near = shift
        if (has_type(k%form, complex_type, status)) call find_pairs(c_eigenpairs, k, size(values), &
            values, shape(vectors), vectors, status, mass, largest, near, tolerance, residuals)
    end subroutine

    ! The same for any square matrices, real or complex.
    subroutine sparsecl_general_eigenpairs(k, values, vectors, status, mass, largest, shift, &
                                           tolerance, residuals)
        type(sparsecl_matrix), intent(in) :: k
        complex(c_double_complex), intent(inout) :: values(:), vectors(:, :)
        type(sparsecl_status), intent(out) :: status
        type(sparsecl_matrix), intent(in), optional :: mass
        logical, intent(in), optional :: largest
        complex(c_double_complex), intent(in), optional :: shift
        real(c_double), intent(in), optional :: tolerance
        real(c_double), intent(inout), contiguous, optional :: residuals(:)
        call find_pairs(c_general_eigenpairs, k, size(values), values, shape(vectors), vectors, status, &
                        mass, largest, shift, tolerance, residuals)
    end subroutine

end module
