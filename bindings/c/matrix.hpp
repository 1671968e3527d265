// The inside of a sparsecl_matrix, whose value type is known only at run time.
#pragma once

#include "sparsecl.h"

#include <sparsecl/sparsecl.hpp>

struct sparsecl_matrix {
    explicit sparsecl_matrix(const sparsecl::context& owner) : ctx(owner) {}
    sparsecl_matrix(const sparsecl_matrix&) = delete;
    sparsecl_matrix& operator=(const sparsecl_matrix&) = delete;
    virtual ~sparsecl_matrix() = default;

    virtual void set_values(const void* values) = 0;
    virtual void set_coordinates(std::size_t nodes, std::size_t axes, const double* numbers) = 0;

    /// Throws if the device lacks the value type.
    [[nodiscard]] virtual const sparsecl::detail::sparse_storage& on_device() const = 0;
    /// Only then is there this one, which a solver can still take.
    [[nodiscard]] virtual std::optional<sparsecl::detail::host_matrix_view> on_host() const = 0;

    sparsecl::context ctx;
    sparsecl::detail::given_data data;
};

namespace sparsecl::c {

template <class Object>
Object& given(Object* object, std::string_view name) {
    if (object == nullptr) detail::fail<invalid_argument>({name, " is null"});
    return *object;
}

/// One without elements may be null.
template <class Element>
std::span<Element> array(Element* first, std::size_t size, std::string_view name) {
    return {size == 0 ? first : &given(first, name), size};
}

template <floating_value Value>
class typed_matrix final : public sparsecl_matrix {
public:
    /// `entries` are as they were given, and lie inside the matrix.
    typed_matrix(const context& owner, std::size_t rows, std::size_t cols, symmetry mirror,
                 std::vector<detail::triplet<Value, int>> entries)
        : sparsecl_matrix(owner), mirror_(mirror), given_(entries.size()) {
        if (mirror != symmetry::general) {
            triangle_ = entries;
            detail::add_mirror_images(entries, mirror);
        }
        host_ = detail::assemble_given(rows, cols, entries);
        if (has_type()) device_.emplace(ctx, std::exchange(host_, {}));
    }

    void set_values(const void* values) override {
        std::span<const Value> terms = array(static_cast<const Value*>(values), given_, "values");
        std::vector<Value> both_triangles;
        if (mirror_ != symmetry::general) terms = both_triangles = mirrored(terms);
        if (device_) return device_->set_values(terms, value_order::given);
        std::fill(host_.values.begin(), host_.values.end(), Value{});
        for (std::size_t k = 0; k < terms.size(); ++k)
            host_.values[host_.given_places.empty()
                             ? k
                             : static_cast<std::size_t>(host_.given_places[k])] += terms[k];
    }

    void set_coordinates(std::size_t nodes, std::size_t axes, const double* numbers) override {
        const std::span all = array(numbers, nodes * axes, "coordinates");
        const auto uploaded = [&]<class Element>(Element) {
            return detail::block_of(dense_matrix<Element>(
                ctx, nodes, axes, std::vector<Element>(all.begin(), all.end())));
        };
        // NOLINTNEXTLINE(bugprone-branch-clone): only in single precision
        data.coordinates = has_type() ? uploaded(Value{}) : uploaded(detail::single_of<Value>{});
    }

    [[nodiscard]] const detail::sparse_storage& on_device() const override {
        if (!device_)
            detail::fail<device_error>({ctx.device().name, " has no double precision, so it can "
                                                           "only solve systems with this matrix"});
        return detail::storage_of(*device_);
    }

    [[nodiscard]] std::optional<detail::host_matrix_view> on_host() const override {
        if (device_) return {};
        return detail::host_matrix_view{detail::host_pattern(host_),
                                        detail::host_values(std::span(host_.values))};
    }

private:
    [[nodiscard]] bool has_type() const {
        return ctx.device().has_fp64 || !detail::tag_of<Value>.needs_fp64();
    }

    /// A triangle's values, and then their mirror images.
    [[nodiscard]] std::vector<Value> mirrored(std::span<const Value> values) const {
        std::vector<detail::triplet<Value, int>> entries = triangle_;
        for (std::size_t k = 0; k < given_; ++k) entries[k].value = values[k];
        detail::add_mirror_images(entries, mirror_);
        std::vector<Value> all(entries.size());
        for (std::size_t k = 0; k < all.size(); ++k) all[k] = entries[k].value;
        return all;
    }

    symmetry mirror_;
    std::size_t given_;
    std::vector<detail::triplet<Value, int>> triangle_;
    /// One of these two has the matrix.
    std::optional<csr_matrix<Value>> device_;
    host_csr<Value> host_;
};

} // namespace sparsecl::c
