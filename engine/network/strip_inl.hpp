// Included once for each instruction set, after hwy/highway.h.

HWY_BEFORE_NAMESPACE();
namespace rsmap::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// `width` numbers that stay in registers: whole vectors, and then ever narrower ones.
template <size_t width>
struct Strip {
  static constexpr hn::CappedTag<double, width >= 4 ? 4 : width >= 2 ? 2 : 1> d{};
  static constexpr size_t lanes = hn::MaxLanes(d);

  HWY_INLINE explicit Strip(const double* from) : head(hn::LoadU(d, from)), rest(from + lanes) {}
  HWY_INLINE void store(double* to) const { hn::StoreU(head, d, to), rest.store(to + lanes); }
  HWY_INLINE void gain(const double* from, double factor) {
    head = hn::MulAdd(hn::LoadU(d, from), hn::Set(d, factor), head);
    rest.gain(from + lanes, factor);
  }
  HWY_INLINE void give(double* to, double factor) const {
    hn::StoreU(hn::MulAdd(head, hn::Set(d, factor), hn::LoadU(d, to)), d, to);
    rest.give(to + lanes, factor);
  }

  hn::Vec<decltype(d)> head;
  Strip<width - lanes> rest;
};

template <>
struct Strip<0> {
  explicit Strip(const double* /*from*/) {}
  void store(double* /*to*/) const {}
  void gain(const double* /*from*/, double /*factor*/) {}
  void give(double* /*to*/, double /*factor*/) const {}
};

}  // namespace rsmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
