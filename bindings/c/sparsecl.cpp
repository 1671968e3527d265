// The C interface: checks pointers and counts, calls the library, and turns exceptions into codes.
#include "matrix.hpp"

#include <sparsecl/automatic/method_settings.hpp>

#include <climits>

struct sparsecl_context {
    sparsecl::context inside;
};

struct sparsecl_solver {
    [[nodiscard]] const sparsecl::detail::system_solver& held() const {
        return static_cast<const sparsecl::detail::system_solver&>(*inside);
    }

    sparsecl::detail::operator_ptr inside;
    std::string method;
};

namespace sparsecl::c {
namespace {

using namespace detail;

/// Of a fixed size, so that it can tell of a lack of memory too.
thread_local std::array<char, 2048> message{};

int status_with(int code, std::string_view cause) noexcept {
    message[cause.copy(message.data(), message.size() - 1)] = '\0';
    return code;
}

/// Ends a call whose results have been stored.
struct not_converged {
    std::string cause;
};

template <class Work>
int guarded(Work work) noexcept try {
    work();
    return status_with(SPARSECL_OK, "");
} catch (const not_converged& failure) {
    return status_with(SPARSECL_NOT_CONVERGED, failure.cause);
} catch (const dimension_error& failure) {
    return status_with(SPARSECL_DIMENSION_ERROR, failure.what());
} catch (const invalid_argument& failure) {
    return status_with(SPARSECL_INVALID_ARGUMENT, failure.what());
} catch (const overflow_error& failure) {
    return status_with(SPARSECL_OVERFLOW, failure.what());
} catch (const out_of_memory& failure) {
    return status_with(SPARSECL_OUT_OF_MEMORY, failure.what());
} catch (const std::bad_alloc&) {
    return status_with(SPARSECL_OUT_OF_MEMORY, "the host is out of memory");
} catch (const pivot_error& failure) {
    return status_with(SPARSECL_PIVOT_ERROR, failure.what());
} catch (const device_error& failure) {
    return status_with(SPARSECL_DEVICE_ERROR, failure.what());
} catch (const std::exception& failure) {
    return status_with(SPARSECL_OTHER_ERROR, failure.what());
} catch (...) {
    return status_with(SPARSECL_OTHER_ERROR, "an exception of an unknown type");
}

std::size_t count_of(int number, std::string_view name) {
    if (number < 0) fail<invalid_argument>({name, " cannot be ", number});
    return static_cast<std::size_t>(number);
}

/// `make` returns a unique_ptr.
template <class Object, class Make>
int create(Object** result, Make make) noexcept {
    return guarded([&] {
        given(result, "the place for the handle") = nullptr;
        *result = make().release();
    });
}

/// `entries_of` takes the rows, the columns and a zero of the value type.
template <class Entries>
std::unique_ptr<sparsecl_matrix> make_matrix(const sparsecl_context* context,
                                             const sparsecl_form& form, Entries entries_of) {
    const std::size_t rows = count_of(form.rows, "rows");
    const std::size_t cols = count_of(form.cols, "cols");
    if (form.symmetry < SPARSECL_GENERAL || form.symmetry > SPARSECL_HERMITIAN)
        fail<invalid_argument>({"there is no symmetry ", form.symmetry});
    const auto mirror = static_cast<symmetry>(form.symmetry);
    require_form<int>(rows, cols, {form.base, mirror});
    const auto make = [&]<class Value>(Value zero) {
        return std::make_unique<typed_matrix<Value>>(given(context, "the context").inside, rows,
                                                     cols, mirror, entries_of(rows, cols, zero));
    };
    switch (form.type) {
    case SPARSECL_DOUBLE: return make(double{});
    case SPARSECL_FLOAT: return make(float{});
    case SPARSECL_COMPLEX_DOUBLE: return make(std::complex<double>{});
    case SPARSECL_COMPLEX_FLOAT: return make(std::complex<float>{});
    default: fail<invalid_argument>({"there is no type ", form.type});
    }
}

/// So many vectors of that length.
host_values vectors(const void* first, std::size_t length, std::size_t count, type_tag type,
                    std::string_view name) {
    array(static_cast<const std::byte*>(first), length * count, name);
    return {first, length * count, type};
}

std::unique_ptr<sparsecl_solver> make_solver(const sparsecl_matrix& a, const char* text) {
    // The coordinates stay with the matrix, so a method that has no use for them goes without.
    const settings words = text;
    const bool may_be_amg =
        !method_settings(words).is_direct() &&
        words.get(innermost_preconditioner(words).key()).value_or("amg") == "amg";
    const auto solver_of = [&](type_tag type, const auto&... matrix) {
        return make_linear_solver(matrix..., may_be_amg ? a.data : given_data{}, words,
                                  {.tolerance = usual_tolerance(type)});
    };
    auto made = std::make_unique<sparsecl_solver>();
    const std::optional<host_matrix_view> host = a.on_host();
    made->inside = host ? solver_of(host->values.type, a.ctx, *host)
                        : solver_of(a.on_device().values.type(), a.on_device());
    made->method = made->held().method();
    return made;
}

void solve(sparsecl_solver& solver, int count, const void* b, void* x, sparsecl_report* reports) {
    const std::size_t sides = count_of(count, "count");
    const operator_shape shape = solver.inside->shape();
    const std::vector<solve_report> found =
        solver.held().solve(sides, vectors(b, shape.cols, sides, shape.value, "b"),
                            vectors(x, shape.rows, sides, shape.value, "x"), x);
    solver.method = solver.held().method();
    for (std::size_t j = 0; reports != nullptr && j < sides; ++j)
        reports[j] = {found[j].converged() ? 1 : 0,
                      static_cast<int>(std::min<std::size_t>(found[j].iterations, INT_MAX)),
                      found[j].residual, found[j].scaled_residual};
    for (const solve_report& report : found)
        if (!report.converged())
            throw not_converged{join({to_string(report.status), " at a residual of ",
                                      short_number(report.residual), ": ", report.advice})};
}

void find_pairs(const sparsecl_matrix& k, const sparsecl_matrix* mass,
                const sparsecl_eigen_options& asked, bool is_hermitian, double* values,
                void* vectors, double* residuals) {
    eigen_options options{count_of(asked.count, "count"), asked.largest != 0};
    if (asked.has_shift != 0) options.shift.emplace(asked.shift, asked.imaginary_shift);
    if (asked.has_shift == 0 && (asked.shift != 0 || asked.imaginary_shift != 0))
        fail<invalid_argument>({"a shift needs has_shift"});
    if (asked.tolerance != 0) options.tolerance = asked.tolerance;
    if (asked.max_iterations != 0)
        options.max_iterations = count_of(asked.max_iterations, "max_iterations");
    given(values, "values");
    eigen_request request{k.on_device(), mass != nullptr ? &mass->on_device() : nullptr, options,
                          is_hermitian};
    if (mass != nullptr && request.mass->values.type() != request.k.values.type())
        fail<invalid_argument>({"K and M must have the same type"});
    if (is_hermitian && !options.largest && !options.shift) request.data = k.data;

    const found_eigenpairs found = find_eigenpairs(request);
    if (vectors != nullptr) download(packed_copy(found.vectors, layout::column_major), vectors);
    if (residuals != nullptr) std::copy(found.residuals.begin(), found.residuals.end(), residuals);
    for (const std::complex<double> value : found.values) {
        *values++ = value.real();
        if (!is_hermitian) *values++ = value.imag();
    }
    if (const auto failed =
            std::count(found.has_converged.begin(), found.has_converged.end(), false))
        throw not_converged{join({failed, " of ", options.count, " pairs have not converged"})};
}

} // namespace
} // namespace sparsecl::c

using namespace sparsecl::c;
using namespace sparsecl::detail;

const char* sparsecl_version() {
    return SPARSECL_VERSION;
}

const char* sparsecl_message() {
    return message.data();
}

int sparsecl_context_create(const char* device, sparsecl_context** context) {
    return create(context, [&] {
        if (device == nullptr || *device == '\0') return std::make_unique<sparsecl_context>();
        return std::make_unique<sparsecl_context>(
            sparsecl_context{sparsecl::context(select_device(sparsecl::devices(), device))});
    });
}

const char* sparsecl_context_device(const sparsecl_context* context) {
    return context != nullptr ? context->inside.device().name.c_str() : "";
}

void sparsecl_context_destroy(sparsecl_context* context) {
    delete context;
}

int sparsecl_matrix_from_csr(const sparsecl_context* context, const sparsecl_form* form,
                             const int* row_offsets, const int* columns, const void* values,
                             sparsecl_matrix** matrix) {
    const auto entries_of = [&]<class Value>(std::size_t rows, std::size_t cols, Value) {
        const std::span offsets = array(row_offsets, rows + 1, "row_offsets");
        // Only the offsets tell how long the other arrays are, so they come first.
        if (offsets[0] != form->base || !std::is_sorted(offsets.begin(), offsets.end()))
            fail<sparsecl::invalid_argument>(
                {"the row offsets must start at the base, ", form->base, ", and never decrease"});
        const auto count = static_cast<std::size_t>(offsets[rows] - form->base);
        return compressed_entries<int>(rows, cols, offsets, array(columns, count, "columns"),
                                       array(static_cast<const Value*>(values), count, "values"),
                                       {.base = form->base});
    };
    return create(matrix,
                  [&] { return make_matrix(context, given(form, "the form"), entries_of); });
}

int sparsecl_matrix_from_triplets(const sparsecl_context* context, const sparsecl_form* form,
                                  int entries, const int* rows, const int* columns,
                                  const void* values, sparsecl_matrix** matrix) {
    const auto entries_of = [&]<class Value>(std::size_t height, std::size_t width, Value) {
        const std::size_t count = count_of(entries, "entries");
        return listed_entries<int>(
            height, width, array(rows, count, "rows"), array(columns, count, "columns"),
            array(static_cast<const Value*>(values), count, "values"), {.base = form->base});
    };
    return create(matrix,
                  [&] { return make_matrix(context, given(form, "the form"), entries_of); });
}

int sparsecl_matrix_set_values(sparsecl_matrix* matrix, const void* values) {
    return guarded([&] { given(matrix, "the matrix").set_values(values); });
}

int sparsecl_matrix_set_coordinates(sparsecl_matrix* matrix, int nodes, int axes,
                                    const double* coordinates) {
    return guarded([&] {
        given(matrix, "the matrix")
            .set_coordinates(count_of(nodes, "nodes"), count_of(axes, "axes"), coordinates);
    });
}

int sparsecl_matrix_multiply(const sparsecl_matrix* matrix, int count, const void* x, void* y) {
    return guarded([&] {
        const sparse_storage& a = given(matrix, "the matrix").on_device();
        const std::size_t sides = count_of(count, "count");
        const type_tag type = a.values.type();
        vectors(y, a.pattern.rows, sides, type, "y");
        const dense_block image = dense_block::scratch(matrix->ctx, type, a.pattern.rows, sides,
                                                       sparsecl::layout::column_major);
        multiply_checked(scalar::of(type, 1), a,
                         vectors(x, a.pattern.cols, sides, type, "x")
                             .uploaded(matrix->ctx, a.pattern.cols, sides),
                         scalar::of(type, 0), image);
        download(image, y);
    });
}

void sparsecl_matrix_destroy(sparsecl_matrix* matrix) {
    delete matrix;
}

int sparsecl_solver_create(const sparsecl_matrix* matrix, const char* settings,
                           sparsecl_solver** solver) {
    return create(solver, [&] { return make_solver(given(matrix, "the matrix"), settings); });
}

int sparsecl_solver_refresh(sparsecl_solver* solver, const sparsecl_matrix* matrix) {
    return guarded([&] {
        const system_solver& old = given(solver, "the solver").held();
        const std::optional<host_matrix_view> host = given(matrix, "the matrix").on_host();
        if ((host ? host->values.type : matrix->on_device().values.type()) != old.shape().value)
            fail<sparsecl::invalid_argument>({"the matrix must have the solver's type"});
        solver->inside = host ? old.with_values(*host) : old.refreshed(matrix->on_device());
        solver->method = solver->held().method();
    });
}

int sparsecl_solver_solve(sparsecl_solver* solver, int count, const void* b, void* x,
                          sparsecl_report* reports) {
    return guarded([&] { solve(given(solver, "the solver"), count, b, x, reports); });
}

const char* sparsecl_solver_method(const sparsecl_solver* solver) {
    return solver != nullptr ? solver->method.c_str() : "";
}

void sparsecl_solver_destroy(sparsecl_solver* solver) {
    delete solver;
}

int sparsecl_solve(const sparsecl_matrix* matrix, const char* settings, int count, const void* b,
                   void* x, sparsecl_report* reports) {
    return guarded(
        [&] { solve(*make_solver(given(matrix, "the matrix"), settings), count, b, x, reports); });
}

int sparsecl_eigenpairs(const sparsecl_matrix* k, const sparsecl_matrix* mass,
                        const sparsecl_eigen_options* options, double* values, void* vectors,
                        double* residuals) {
    return guarded([&] {
        find_pairs(given(k, "K"), mass, given(options, "options"), true, values, vectors,
                   residuals);
    });
}

int sparsecl_general_eigenpairs(const sparsecl_matrix* k, const sparsecl_matrix* mass,
                                const sparsecl_eigen_options* options, double* values,
                                void* vectors, double* residuals) {
    return guarded([&] {
        find_pairs(given(k, "K"), mass, given(options, "options"), false, values, vectors,
                   residuals);
    });
}
