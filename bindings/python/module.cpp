// sparsecl._core: the library's untyped calls. sparsecl/_core.pyi declares them for Python.
#include "arrays.hpp"
#include "device.hpp"

#include <nanobind/stl/complex.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <sparsecl/sparsecl.hpp>

namespace sparsecl::python {
namespace {

using namespace detail;
using device_ptr = std::shared_ptr<device>;
using words = std::map<std::string, std::string>;

/// Raises the class of sparsecl/_errors.py that stands for one of the library's exceptions.
void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    const auto raise = [](const char* name, const error& failure, auto... more) {
        const nb::object type = nb::module_::import_("sparsecl._errors").attr(name);
        PyErr_SetObject(
            type.ptr(),
            type(nb::bytes(failure.what()).attr("decode")("utf-8", "replace"), more...).ptr());
    };
    try {
        std::rethrow_exception(thrown);
    } catch (const dimension_error& failure) {
        raise("DimensionError", failure);
    } catch (const invalid_argument& failure) {
        raise("InvalidArgument", failure);
    } catch (const overflow_error& failure) {
        raise("Overflow", failure);
    } catch (const out_of_memory& failure) {
        raise("OutOfMemory", failure);
    } catch (const pivot_error& failure) {
        raise("PivotError", failure, failure.row());
    } catch (const device_error& failure) {
        raise("DeviceError", failure);
    } catch (const error& failure) {
        raise("Error", failure);
    }
}

/// The keywords override the text.
settings settings_of(const std::string& text, const words& keywords) {
    settings all = text;
    const settings named = keywords;
    for (const auto& [key, value] : named.entries()) all.set(key, value);
    return all;
}

/// As the members of Python's Report.
auto fields_of(const std::vector<solve_report>& reports) {
    const auto of_one = [](const solve_report& r) {
        return std::tuple(to_string(r.status), r.iterations, r.residual, r.scaled_residual,
                          r.backward_error, r.method, r.advice, r.history);
    };
    std::vector<decltype(of_one({}))> all;
    std::transform(reports.begin(), reports.end(), std::back_inserter(all), of_one);
    return all;
}

template <class Make>
std::unique_ptr<held_operator> from_matrix(const device_ptr& on, const csr& a, Make make) {
    return std::make_unique<held_operator>(
        on, [&]() -> operator_ptr { return make(csr_storage(uploaded(on->ctx, a))); });
}

void add_operators(nb::module_& m) {
    nb::class_<held_operator>(m, "Operator")
        .def("apply",
             [](const held_operator& a, const columns& x, const result_columns& y) {
                 a.owner->run([&] {
                     compute_into(a.owner->ctx, y, [&](const dense_block& image) {
                         multiply_checked(scalar::of(image.type(), 1), *a.inside,
                                          uploaded(image.owner(), x), scalar::of(image.type(), 0),
                                          image);
                     });
                 });
             })
        .def("refresh", [](held_operator& own, const csr& a) {
            own.owner->run([&] {
                own.inside = own.inside->refreshed(csr_storage(uploaded(own.owner->ctx, a)));
            });
        });
    m.def("matrix", [](const device_ptr& on, const csr& a) {
        return from_matrix(on, a,
                           [](const csr_storage& own) { return fastest_by_model(own.arrays()); });
    });
    m.def("adjoint", [](const held_operator& a) {
        return std::make_unique<held_operator>(a.owner, [&]() -> operator_ptr {
            return fastest_by_model(adjoint_arrays(a.inside->as_matrix()->arrays()));
        });
    });
    m.def("preconditioner",
          [](const device_ptr& on, const csr& a, const extras& data, const words& keywords) {
              return from_matrix(on, a, [&](const csr_storage& own) {
                  return make_named_preconditioner(own, uploaded(on->ctx, data), keywords);
              });
          });
}

const system_solver& as_solver(const held_operator& s) {
    return static_cast<const system_solver&>(*s.inside);
}

void add_solver(nb::module_& m) {
    m.def("solver", [](const device_ptr& on, const csr& a, const extras& data,
                       const std::string& text, const words& keywords) {
        return std::make_unique<held_operator>(on, [&] {
            return with_matrix(a, [&](const host_matrix_view& view) {
                return make_linear_solver(
                    on->ctx, view, uploaded(on->ctx, data), settings_of(text, keywords),
                    {.tolerance = usual_tolerance(view.values.type), .record_history = true});
            });
        });
    });
    m.def("refresh_solver", [](held_operator& s, const csr& a) {
        s.owner->run([&] {
            s.inside = with_matrix(
                a, [&](const host_matrix_view& view) { return as_solver(s).with_values(view); });
        });
    });
    m.def("solve", [](const held_operator& s, const columns& b, bool has_guess,
                      const result_columns& x) {
        return s.owner->run([&] {
            require_sides_fit(as_solver(s), {b.shape(0), b.shape(1)}, {x.shape(0), x.shape(1)});
            host_values start = values_of(x);
            if (!has_guess) start.data = nullptr;
            return fields_of(as_solver(s).solve(x.shape(1), values_of(b), start, x.data()));
        });
    });
    m.def("method", [](const held_operator& s) {
        return s.owner->run([&] { return as_solver(s).method(); });
    });
}

void add_factors(nb::module_& m) {
    nb::enum_<direct_method>(m, "Method")
        .value("cholesky", direct_method::cholesky)
        .value("ldlt", direct_method::ldlt)
        .value("lu", direct_method::lu);
    nb::enum_<direct_form>(m, "Form")
        .value("N", direct_form::plain)
        .value("T", direct_form::transposed)
        .value("H", direct_form::adjoint);
    m.def("factors", [](const device_ptr& on, const csr& a, direct_method method, bool is_single) {
        return from_matrix(on, a, [&](const csr_storage& own) {
            return make_factors(own, {method, {.single_precision = is_single}});
        });
    });
    m.def("refresh_factors", [](held_operator& f, const csr& a) {
        f.owner->run([&] { refresh_factors(f.inside, csr_storage(uploaded(f.owner->ctx, a))); });
    });
    m.def("solve_by_factors", [](const held_operator& f, direct_form form, const columns& b,
                                 const result_columns& x) {
        std::vector<solve_report> reports;
        f.owner->run([&] {
            compute_into(f.owner->ctx, x, [&](const dense_block& unknowns) {
                reports = solve_by_factors(*f.inside, form, uploaded(f.owner->ctx, b), unknowns);
            });
        });
        return fields_of(reports);
    });
    m.def("log_determinant", [](const held_operator& f) {
        const auto [sign, log_magnitude] = f.owner->run([&] { return determinant_of(*f.inside); });
        return std::pair(sign, log_magnitude);
    });
    m.def("inertia", [](const held_operator& f) {
        const auto [positive, negative] = f.owner->run([&] { return inertia_of(*f.inside); });
        return std::pair(positive, negative);
    });
}

/// As the members of eigen_options.
using search = std::tuple<std::size_t, bool, std::optional<std::complex<double>>,
                          std::optional<double>, std::size_t>;

/// `vectors` has a column for each pair. Returns the other members of Python's Eigenpairs.
auto eigenpairs(device& on, const csr& k, const std::optional<csr>& mass, const extras& data,
                const search& asked, bool is_hermitian, const result_columns& vectors) {
    return on.run([&] {
        const auto& [count, largest, shift, tolerance, max_iterations] = asked;
        const eigen_options options{count, largest, shift, tolerance, max_iterations};
        const csr_storage stiffness(uploaded(on.ctx, k));
        std::optional<csr_storage> masses;
        if (mass) masses.emplace(uploaded(on.ctx, *mass));
        const found_eigenpairs found = find_eigenpairs({stiffness,
                                                        masses ? &*masses : nullptr,
                                                        options,
                                                        is_hermitian,
                                                        {},
                                                        uploaded(on.ctx, data)});
        if (found.vectors.elements() != vectors.size())
            fail<dimension_error>({"there is no room for ", found.vectors.cols, " eigenvectors"});
        download(packed_copy(found.vectors, layout::column_major), vectors.data());
        return std::tuple(found.values, found.residuals, found.conditions, found.has_converged,
                          found.iterations, found.method);
    });
}

} // namespace
} // namespace sparsecl::python

// NOLINTNEXTLINE(performance-unnecessary-value-param)
NB_MODULE(_core, m) {
    using namespace sparsecl::python;
    nb::register_exception_translator(translate);
    nb::set_leak_warnings(false); // they would print, and blame others' leaks on this module
    m.attr("version") = SPARSECL_VERSION;
    m.def("devices", [] {
        std::vector<std::string> names;
        for (const sparsecl::device_info& each : sparsecl::devices()) names.push_back(each.name);
        return names;
    });
    m.def("note_fork", process_state::note_fork);
    m.def("note_exit", process_state::note_exit);
    nb::class_<device>(m, "Device")
        .def(nb::init<std::string_view>())
        .def_prop_ro("name", [](const device& on) { return on.ctx.device().name; })
        .def_prop_ro("has_double", [](const device& on) { return on.ctx.device().has_fp64; });
    add_operators(m);
    add_solver(m);
    add_factors(m);
    m.def("eigenpairs", eigenpairs, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
          nb::arg(), nb::arg());
}
