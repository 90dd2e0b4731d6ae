// Ownership, exceptions and vectors over wayfare.h, for C++17.
#ifndef WAYFARE_HPP
#define WAYFARE_HPP

#include "wayfare.h"

#include <memory>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <vector>

namespace wayfare {

class Error : public std::runtime_error {
public:
    explicit Error(WfResult result) : std::runtime_error(wf_last_error()), code(result) {}

    WfResult code;
};

inline void check(WfResult result) {
    if (result != WF_OK) {
        throw Error(result);
    }
}

// Destroys its object when it goes, and passes for its handle. A const one can only be read.
template <class T> class Owned {
public:
    Owned() = default;
    explicit Owned(T *handle) : handle_(handle) {}

    operator T *() { return handle_.get(); }
    operator const T *() const { return handle_.get(); }

private:
    struct Destroy {
        void operator()(T *handle) const { wf_destroy(handle); }
    };
    std::unique_ptr<T, Destroy> handle_;
};

namespace detail {
// What the parameter so far from the end points to.
template <size_t Back, class... Parameters>
using Pointee = std::remove_pointer_t<
    std::tuple_element_t<sizeof...(Parameters) - Back, std::tuple<Parameters...>>>;
} // namespace detail

// Calls a function without its last parameter, and returns what that receives. A handle is owned.
template <class... Parameters, class... Arguments>
auto get(WfResult (*function)(Parameters...), Arguments &&...arguments) {
    using Value = detail::Pointee<1, Parameters...>;
    Value value{};
    check(function(arguments..., &value));
    if constexpr (std::is_pointer_v<Value>) {
        return Owned<std::remove_pointer_t<Value>>(value);
    } else {
        return value;
    }
}

// Fills a vector from a function that lists. One that is reused soon stops allocating.
template <class Item, class... Parameters, class... Arguments>
void fill(std::vector<Item> &items, WfResult (*function)(Parameters...), Arguments &&...arguments) {
    size_t count = items.capacity();
    do {
        items.resize(count);
        const WfResult result = function(arguments..., items.data(), items.size(), &count);
        check(result == WF_SHORT_BUFFER ? WF_OK : result);
    } while (count > items.size());
    items.resize(count);
}

// Returns what a function lists.
template <class... Parameters, class... Arguments>
auto list(WfResult (*function)(Parameters...), Arguments &&...arguments) {
    std::vector<detail::Pointee<3, Parameters...>> items;
    wayfare::fill(items, function, arguments...);
    return items;
}

} // namespace wayfare

#endif
