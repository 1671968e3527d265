// cuSPARSE's product of a sparse matrix and a vector.
#include "cusparse_operator.hpp"

namespace bench {

template <class Value>
implementations<Value> cusparse_spmv(const std::string& device, const suitable& formats) {
    using namespace cuda;
    if (!select_cusparse(device)) return {};
    implementations<Value> all;
    for (const operator_maker<Value>& way : operator_makers<Value>(formats))
        all.push_back({"cusparse-" + way.name, [=](const problem<Value>& given) -> prepared<Value> {
                           const ordered_operator<Value> a = way.make(given);
                           const device_array<Value> x(a.order.applied(given.input));
                           const device_array<Value> y(given.rows);
                           return {[=] { a(x.get(), y.get()); }, wait,
                                   [=] { return a.order.undone(y.to_host()); }};
                       }});
    return all;
}
template implementations<float> cusparse_spmv(const std::string&, const suitable&);
template implementations<double> cusparse_spmv(const std::string&, const suitable&);

} // namespace bench
