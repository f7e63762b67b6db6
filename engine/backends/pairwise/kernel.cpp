#include "backends/pairwise/kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "support/buffer.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time. Wider vectors than 256 bits
// would mostly carry padding.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/pairwise/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace rsmap::pairwise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// `fixed_width` is 0 if the width is known only at run time, and is then a multiple of 16.
template <int fixed_width, Reduction reduction>
class Sender {
  using D = hn::CappedTag<float, fixed_width == 4 ? 4 : 8>;
  using V = hn::Vec<D>;

 public:
  explicit Sender(int labels) : labels_(labels), width_(padded_width(labels)) {}

  /// One message is a long chain of dependent steps. Taking a batch through each step in turn lets them overlap.
  [[nodiscard]] HWY_NOINLINE std::int32_t run(Sweep sweep, int first, int end, int step) const {
    const size_t batch = sweep.in_sequence ? 1 : std::max<size_t>(4, 256 / width());
    size_t room = batch;
    for (int node = first; node != end; node += step)
      room = std::max(room, batch + sweep.first_slot[node + 1] - sweep.first_slot[node]);
    const Buffer<float> scratch(2 * room * width());
    float* const cavities = scratch.data();
    std::int32_t change = 0;
    for (int node = first; node != end;) {
      // A batch's slots are consecutive, since it has one node unless the nodes ascend.
      const size_t first_slot = sweep.first_slot[node];
      size_t count = 0;
      do {
        count += leave_each_out(sweep, node, cavities + count * width());
        node += step;
      } while (count < batch && node != end);
      change = std::max(change, deliver(sweep, first_slot, count, cavities, cavities + room * width()));
    }
    return change;
  }

  HWY_INLINE void apply(Form form, const float* table, const float* cavity, float* out) const {
    if (form == Form::by_sender) return by_sender(table, cavity, out);
    if (form == Form::attractive_potts) return attractive_potts(table, cavity, out);
    if (form == Form::by_receiver) return by_receiver(table, cavity, out);
    repulsive_potts(table, cavity, out);
  }

  HWY_INLINE V total_of(const float* cavity) const {
    V total = hn::LoadU(d, cavity);
    for (size_t i = lanes; i < width(); i += lanes) total = join(total, hn::LoadU(d, cavity + i));
    return join_lanes(total);
  }

  HWY_INLINE float dot(const float* left, const float* right) const {
    return hn::GetLane(join_lanes(fold_rows<1>(left, right)));
  }

 private:
  static constexpr D d{};
  static constexpr size_t lanes = hn::MaxLanes(d);
  static constexpr bool sums = reduction == Reduction::sum;

  [[nodiscard]] HWY_INLINE size_t width() const { return fixed_width > 0 ? fixed_width : width_; }
  static HWY_INLINE V join(V a, V b) { return sums ? hn::Add(a, b) : hn::Max(a, b); }
  static HWY_INLINE V join_product(V a, V b, V total) {
    return sums ? hn::MulAdd(a, b, total) : hn::Max(hn::Mul(a, b), total);
  }
  static HWY_INLINE V join_lanes(V v) { return sums ? hn::SumOfLanes(d, v) : hn::MaxOfLanes(d, v); }

  /// The node's belief without each of its messages in turn. Returns how many it has.
  HWY_INLINE size_t leave_each_out(const Sweep& sweep, int node, float* HWY_RESTRICT cavities) const {
    const size_t count = sweep.first_slot[node + 1] - sweep.first_slot[node];
    const float* HWY_RESTRICT messages = sweep.messages + sweep.first_slot[node] * width();
    const size_t last = (count - 1) * width();
    if (HWY_UNLIKELY(sweep.needs_care[node])) {
      (*sweep.careful_belief)(node, cavities + last);
      for (size_t at = 0; at < count * width(); at += lanes) {
        hn::Store(hn::Div(hn::Load(d, cavities + last + at % width()), hn::Load(d, messages + at)), d, cavities + at);
      }
      return count;
    }
    // Products from the front and from the back cost less than one division.
    for (size_t i = 0; i < width(); i += lanes) {
      V product = hn::Load(d, sweep.fields + node * width() + i);
      for (size_t at = i; at < last; at += width()) {
        hn::Store(product, d, cavities + at);
        product = hn::Mul(product, hn::Load(d, messages + at));
      }
      hn::Store(product, d, cavities + last + i);
      product = hn::Load(d, messages + last + i);
      for (size_t at = last + i; at >= width();) {
        at -= width();
        hn::Store(hn::Mul(product, hn::Load(d, cavities + at)), d, cavities + at);
        product = hn::Mul(product, hn::Load(d, messages + at));
      }
    }
    return count;
  }

  /// Sends a batch, and returns its largest change.
  HWY_INLINE std::int32_t deliver(const Sweep& sweep, size_t first_slot, size_t count,
                                  const float* HWY_RESTRICT cavities, float* HWY_RESTRICT sent) const {
    constexpr size_t line = 16;
    const Slot* slots = sweep.slots + first_slot;
    for (size_t at = 0; at < count; ++at) {
      for (size_t i = 0; width() >= line && i < width(); i += line) {
        __builtin_prefetch(sweep.messages + slots[at].target * width() + i, 1);
        __builtin_prefetch(sweep.messages + (first_slot + count + at) * width() + i);
      }
      apply(slots[at].form(), sweep.tables + slots[at].offset(), cavities + at * width(), sent + at * width());
    }
    const hn::RebindToSigned<D> bits;
    const V kept = hn::Set(d, sweep.damping);
    auto change = hn::Zero(bits);
    for (size_t at = 0; at < count; ++at) {
      const V scale = hn::Set(d, 1 / sent[at * width()]);
      float* message = sweep.messages + slots[at].target * width();
      for (size_t i = 0; i < width(); i += lanes) {
        const V after = hn::Mul(hn::Load(d, sent + at * width() + i), scale);
        const V before = hn::Load(d, message + i);
        change = hn::Max(change, hn::Abs(hn::Sub(hn::BitCast(bits, after), hn::BitCast(bits, before))));
        hn::Store(sweep.damping == 0 ? after : hn::MulAdd(hn::Sub(before, after), kept, after), d, message + i);
      }
    }
    return hn::GetLane(hn::MaxOfLanes(bits, change));
  }

  HWY_INLINE void by_sender(const float* table, const float* cavity, float* out) const {
    constexpr size_t vectors = (fixed_width > 0 ? fixed_width : 16) / lanes;
    const size_t rows = fixed_width == 4 || fixed_width == 8 ? fixed_width : labels_;
    for (size_t first = 0; first < width(); first += vectors * lanes) {
      // Two rows at a time, to keep more multiplications in flight. An odd count borrows a row of padding.
      V even[vectors];
      V odd[vectors];
#pragma GCC unroll 8
      for (size_t i = 0; i < vectors; ++i) {
        even[i] = hn::Mul(hn::Set(d, cavity[0]), hn::LoadU(d, table + first + i * lanes));
        odd[i] = hn::Mul(hn::Set(d, cavity[1]), hn::LoadU(d, table + first + width() + i * lanes));
      }
      for (size_t row = 2; row < rows; row += 2) {
        const float* entries = table + row * width() + first;
        const V even_weight = hn::Set(d, cavity[row]);
        const V odd_weight = hn::Set(d, cavity[row + 1]);
#pragma GCC unroll 8
        for (size_t i = 0; i < vectors; ++i) {
          even[i] = join_product(even_weight, hn::LoadU(d, entries + i * lanes), even[i]);
          odd[i] = join_product(odd_weight, hn::LoadU(d, entries + width() + i * lanes), odd[i]);
        }
      }
#pragma GCC unroll 8
      for (size_t i = 0; i < vectors; ++i) hn::StoreU(join(even[i], odd[i]), d, out + first + i * lanes);
    }
  }

  /// `count` rows, each folded into lanes / count neighbouring lanes.
  template <size_t count>
  HWY_INLINE V fold_rows(const float* rows, const float* cavity) const {
    V total = hn::Zero(d);
    if constexpr (count == 1) {
      for (size_t i = 0; i < width(); i += lanes)
        total = join_product(hn::LoadU(d, rows + i), hn::LoadU(d, cavity + i), total);
    } else {
#if HWY_TARGET != HWY_SCALAR
      const V low = fold_rows<count / 2>(rows, cavity);
      const V high = fold_rows<count / 2>(rows + count / 2 * width(), cavity);
      total = join(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
#endif
    }
    return total;
  }

  HWY_INLINE void by_receiver(const float* table, const float* cavity, float* out) const {
    for (size_t row = 0; row < width(); row += lanes)
      hn::StoreU(fold_rows<lanes>(table + row * width(), cavity), d, out + row);
  }

  HWY_INLINE void attractive_potts(const float* table, const float* cavity, float* out) const {
    const V floor = hn::Mul(total_of(cavity), hn::Set(d, table[1]));
    const V bonus = hn::Set(d, sums ? table[0] - table[1] : table[0]);
    for (size_t i = 0; i < width(); i += lanes)
      hn::StoreU(join_product(hn::LoadU(d, cavity + i), bonus, floor), d, out + i);
  }

  /// Taking a dominant label out of the total would cancel, so for that label the others are added up afresh.
  HWY_INLINE void repulsive_potts(const float* table, const float* cavity, float* out) const {
    const V total = total_of(cavity);
    const V dominant = sums ? hn::Mul(total, hn::Set(d, 0.75F)) : total;
    V rest = hn::Zero(d);
    size_t dominant_count = 0;
    for (size_t i = 0; i < width(); i += lanes) {
      const V own = hn::LoadU(d, cavity + i);
      rest = join(rest, hn::IfThenZeroElse(hn::Ge(own, dominant), own));
      if (!sums) dominant_count += hn::CountTrue(d, hn::Ge(own, dominant));
    }
    rest = dominant_count > 1 ? total : join_lanes(rest);
    for (size_t i = 0; i < width(); i += lanes) {
      const V own = hn::LoadU(d, cavity + i);
      const V others = hn::IfThenElse(hn::Ge(own, dominant), rest, sums ? hn::Sub(total, own) : total);
      hn::StoreU(join_product(own, hn::Set(d, table[0]), hn::Mul(others, hn::Set(d, table[1]))), d, out + i);
    }
  }

  size_t labels_;
  size_t width_;
};

/// With two labels a message is a single ratio, and vectors across labels have nothing to gain.
template <Reduction reduction>
HWY_NOINLINE std::int32_t send_binary(Sweep sweep, int first, int end, int step) {
  const auto join = [](float a, float b) HWY_ATTR { return reduction == Reduction::sum ? a + b : std::max(a, b); };
  float* HWY_RESTRICT messages = sweep.messages;
  std::int32_t change = 0;
  for (int node = first; node != end; node += step) {
    const size_t begin_slot = sweep.first_slot[node];
    const size_t end_slot = sweep.first_slot[node + 1];
    float belief0 = sweep.fields[2 * node];
    float belief1 = sweep.fields[2 * node + 1];
    if (HWY_UNLIKELY(sweep.needs_care[node])) {
      std::array<float, 2> belief{};
      (*sweep.careful_belief)(node, belief.data());
      belief0 = belief[0];
      belief1 = belief[1];
    } else {
      for (size_t slot = begin_slot; slot < end_slot; ++slot) belief1 *= messages[slot];
    }
    for (size_t slot = begin_slot; slot < end_slot; ++slot) {
      const float* table = sweep.tables + sweep.slots[slot].table;
      const float cavity0 = belief0 * messages[slot];
      const float after = join(cavity0 * table[1], belief1 * table[3]) / join(cavity0 * table[0], belief1 * table[2]);
      float& message = messages[sweep.slots[slot].target];
      change = std::max(change, std::abs(std::bit_cast<std::int32_t>(after) - std::bit_cast<std::int32_t>(message)));
      message = sweep.damping == 0 ? after : after + sweep.damping * (message - after);
    }
  }
  return change;
}

template <Reduction reduction, class Use>
HWY_INLINE auto with_sender(int labels, const Use& use) {
  switch (padded_width(labels)) {
    case 4:
      return use(Sender<4, reduction>(labels));
    case 8:
      return use(Sender<8, reduction>(labels));
    case 16:
      return use(Sender<16, reduction>(labels));
    case 24:
      return use(Sender<24, reduction>(labels));
    case 32:
      return use(Sender<32, reduction>(labels));
    default:
      return use(Sender<0, reduction>(labels));
  }
}

template <Reduction reduction>
std::int32_t send_with(const Sweep& sweep, int first, int end, int step) {
  if (sweep.labels <= 2) return send_binary<reduction>(sweep, first, end, step);
  return with_sender<reduction>(sweep.labels,
                                [&](const auto& sender) HWY_ATTR { return sender.run(sweep, first, end, step); });
}

std::int32_t send(const Sweep& sweep, int first, int end, int step) {
  return sweep.reduction == Reduction::sum ? send_with<Reduction::sum>(sweep, first, end, step)
                                           : send_with<Reduction::max>(sweep, first, end, step);
}

float total(const Sweep& sweep, std::uint32_t slot, std::span<const double> own, std::span<const double> other,
            float* cavities) {
  const size_t width = padded_width(sweep.labels);
  const Slot edge = sweep.slots[slot];
  const auto leave_out = [&](std::span<const double> belief, size_t incoming, float* HWY_RESTRICT cavity) HWY_ATTR {
    for (size_t label = 0; label < belief.size(); ++label) cavity[label] = static_cast<float>(belief[label]);
    for (size_t label = belief.size(); label < width; ++label) cavity[label] = 0;
    if (width == 2) cavity[1] /= sweep.messages[incoming];
    for (size_t label = 0; width > 2 && label < width; ++label)
      cavity[label] /= sweep.messages[incoming * width + label];
  };
  const float* table = sweep.tables + edge.offset();
  float* second = cavities + width;
  leave_out(own, slot, cavities);
  leave_out(other, edge.target, second);
  if (width == 2)
    return cavities[0] * (table[0] * second[0] + table[1] * second[1]) +
           cavities[1] * (table[2] * second[0] + table[3] * second[1]);
  return with_sender<Reduction::sum>(sweep.labels, [&](const auto& sender) HWY_ATTR {
    sender.apply(edge.form(), table, cavities, second + width);
    return sender.dot(second, second + width);
  });
}

float product(const Sweep& sweep, int node, float* HWY_RESTRICT belief) {
  const size_t width = padded_width(sweep.labels);
  for (size_t label = 0; label < width; ++label) belief[label] = sweep.fields[node * width + label];
  for (size_t slot = sweep.first_slot[node]; slot < sweep.first_slot[node + 1]; ++slot) {
    if (width == 2) belief[1] *= sweep.messages[slot];
    for (size_t label = 0; width > 2 && label < width; ++label) belief[label] *= sweep.messages[slot * width + label];
  }
  if (width == 2) return belief[0] + belief[1];
  return with_sender<Reduction::sum>(sweep.labels,
                                     [&](const auto& sender) HWY_ATTR { return hn::GetLane(sender.total_of(belief)); });
}

void exponentiate(float* values, size_t count) {
  constexpr float lowest = -80;
  const hn::CappedTag<float, 8> d;
  size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    const auto scores = hn::LoadU(d, values + i);
    const auto floor = hn::Set(d, lowest);
    hn::StoreU(hn::IfThenZeroElse(hn::Lt(scores, floor), hn::Exp(d, hn::Max(scores, floor))), d, values + i);
  }
  for (; i < count; ++i) values[i] = values[i] < lowest ? 0 : std::exp(values[i]);
}

}  // namespace rsmap::pairwise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rsmap::pairwise {

HWY_EXPORT(send);
HWY_EXPORT(total);
HWY_EXPORT(product);
HWY_EXPORT(exponentiate);

float pair_total(const Sweep& sweep, std::uint32_t slot, std::span<const double> own, std::span<const double> other,
                 float* cavities) {
  return HWY_DYNAMIC_DISPATCH(total)(sweep, slot, own, other, cavities);
}

float multiply_messages(const Sweep& sweep, int node, float* belief) {
  return HWY_DYNAMIC_DISPATCH(product)(sweep, node, belief);
}

void exponentiate_floats(float* values, size_t count) { HWY_DYNAMIC_DISPATCH(exponentiate)(values, count); }

float send_messages(const Sweep& sweep, int first, int end, int step) {
  // The kernels count the floats between two positive values, and each such step is at most 2^-23 of their size.
  return static_cast<float>(HWY_DYNAMIC_DISPATCH(send)(sweep, first, end, step)) * 0x1p-23F;
}

}  // namespace rsmap::pairwise
#endif
