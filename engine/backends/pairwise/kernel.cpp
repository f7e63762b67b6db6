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

#define RSMAP_UNROLL _Pragma("GCC unroll 8")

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
    const size_t batch = sweep.in_sequence ? 1 : std::max<size_t>(8, 1024 / width());
    std::uint32_t most_slots = 0;
    for (int node = std::min(first, end + 1); node < std::max(first + 1, end); ++node) {
      most_slots = std::max(most_slots, sweep.first_slot[node + 1] - sweep.first_slot[node]);
    }
    const size_t room = batch + most_slots;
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
    if (form == Form::by_sender) return by_sender<1>(table, cavity, out);
    if (form == Form::attractive_potts) return attractive_potts(table, cavity, out);
    if (form == Form::by_receiver) return by_receiver(table, cavity, out);
    repulsive_potts(table, cavity, out);
  }

  HWY_INLINE V total_of(const float* cavity) const {
    V total = hn::LoadU(d, cavity);
    for (size_t i = lanes; i < width(); i += lanes) total = join(total, hn::LoadU(d, cavity + i));
    return join_lanes(total);
  }

  HWY_INLINE float pair_total(const Sweep& sweep, size_t slot, float* beliefs) const {
    const Slot edge = sweep.slots[slot];
    float* second = beliefs + width();
    for (size_t i = 0; i < width(); i += lanes) {
      hn::StoreU(hn::Div(hn::LoadU(d, beliefs + i), hn::Load(d, sweep.messages + slot * width() + i)), d, beliefs + i);
      hn::StoreU(hn::Div(hn::LoadU(d, second + i), hn::Load(d, sweep.messages + edge.target * width() + i)), d,
                 second + i);
    }
    apply(edge.form(), sweep.tables + edge.offset(), beliefs, second + width());
    return hn::GetLane(join_lanes(fold_rows<1>(second, second + width())));
  }

  HWY_INLINE float multiply_messages(const Sweep& sweep, int node, float* belief) const {
    for (size_t i = 0; i < width(); i += lanes) {
      V product = hn::Load(d, sweep.fields + node * width() + i);
      for (size_t slot = sweep.first_slot[node]; slot < sweep.first_slot[node + 1]; ++slot) {
        product = hn::Mul(product, hn::Load(d, sweep.messages + slot * width() + i));
      }
      hn::StoreU(product, d, belief + i);
    }
    return hn::GetLane(total_of(belief));
  }

 private:
  static constexpr D d{};
  static constexpr size_t lanes = hn::MaxLanes(d);
  static constexpr bool sums = reduction == Reduction::sum;

  [[nodiscard]] HWY_INLINE size_t width() const { return fixed_width > 0 ? fixed_width : width_; }
  /// GCC would otherwise load it again for each use, and loads are the bottleneck.
  static HWY_INLINE void keep_in_register([[maybe_unused]] V& v) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
    asm("" : "+x"(v.raw));
#endif
  }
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
    const float* field = sweep.fields + node * width();
    // clang-format off
    switch (count) {
      case 2: return multiply_around<2>(field, messages, cavities);
      case 3: return multiply_around<3>(field, messages, cavities);
      case 4: return multiply_around<4>(field, messages, cavities);
      case 5: return multiply_around<5>(field, messages, cavities);
      case 6: return multiply_around<6>(field, messages, cavities);
      default: return multiply_around<0>(field, messages, cavities, count);
    }
    // clang-format on
  }

  /// Products from the front and from the back cost less than one division. With a fixed count they stay in registers.
  template <size_t fixed_count>
  HWY_INLINE size_t multiply_around(const float* field, const float* messages, float* HWY_RESTRICT cavities,
                                    size_t count = fixed_count) const {
    for (size_t i = 0; i < width(); i += lanes) {
      V fronts[std::max<size_t>(fixed_count, 1)];
      V product = hn::Load(d, field + i);
      RSMAP_UNROLL
      for (size_t at = 0; at + 1 < count; ++at) {
        fixed_count > 0 ? void(fronts[at] = product) : hn::Store(product, d, cavities + at * width() + i);
        product = hn::Mul(product, hn::Load(d, messages + at * width() + i));
      }
      hn::Store(product, d, cavities + (count - 1) * width() + i);
      product = hn::Load(d, messages + (count - 1) * width() + i);
      RSMAP_UNROLL
      for (size_t behind = 1; behind < count; ++behind) {
        const size_t at = count - 1 - behind;
        float* cavity = cavities + at * width() + i;
        hn::Store(hn::Mul(product, fixed_count > 0 ? fronts[at] : hn::Load(d, cavity)), d, cavity);
        product = hn::Mul(product, hn::Load(d, messages + at * width() + i));
      }
    }
    return count;
  }

  /// Sends a batch, and returns its largest change.
  HWY_INLINE std::int32_t deliver(const Sweep& sweep, size_t first_slot, size_t count,
                                  const float* HWY_RESTRICT cavities, float* HWY_RESTRICT sent) const {
    const Slot* slots = sweep.slots + first_slot;
    for (size_t at = 0; at < count;) {
      const Slot slot = slots[at];
      const bool twice = at + 1 < count && slots[at + 1].table == slot.table && slot.form() == Form::by_sender;
      prefetch(sweep, slots[at].target, first_slot + count + at);
      if (twice) {
        prefetch(sweep, slots[at + 1].target, first_slot + count + at + 1);
        by_sender<2>(sweep.tables + slot.offset(), cavities + at * width(), sent + at * width());
      } else {
        apply(slot.form(), sweep.tables + slot.offset(), cavities + at * width(), sent + at * width());
      }

      at += twice ? 2 : 1;
    }

    return sweep.damping == 0 ? replace<false>(sweep, {slots, count}, sent)
                              : replace<true>(sweep, {slots, count}, sent);
  }

  /// Fetches a message that is about to be replaced, and one that the next batch reads.
  HWY_INLINE void prefetch(const Sweep& sweep, size_t replaced, size_t read) const {
    constexpr size_t line = 16;
    for (size_t i = 0; i < width(); i += line) {
      __builtin_prefetch(sweep.messages + replaced * width() + i, 1);
      if (width() >= line) __builtin_prefetch(sweep.messages + read * width() + i);
    }
  }

  template <bool damps>
  HWY_INLINE std::int32_t replace(const Sweep& sweep, std::span<const Slot> slots,
                                  const float* HWY_RESTRICT sent) const {
    const hn::RebindToSigned<D> bits;
    const V kept = hn::Set(d, sweep.damping);
    float* const messages = sweep.messages;
    auto change = hn::Zero(bits);
#pragma GCC unroll 4
    for (const Slot slot : slots) {
      const V scale = hn::Set(d, 1 / sent[0]);
      float* message = messages + slot.target * width();
      const size_t end = width();
      RSMAP_UNROLL
      for (size_t i = 0; i < end; i += lanes) {
        const V after = hn::Mul(hn::Load(d, sent + i), scale);
        const V before = hn::Load(d, message + i);
        change = hn::Max(change, hn::Abs(hn::Sub(hn::BitCast(bits, after), hn::BitCast(bits, before))));
        hn::Store(damps ? hn::MulAdd(hn::Sub(before, after), kept, after) : after, d, message + i);
      }
      sent += width();
    }
    return hn::GetLane(hn::MaxOfLanes(bits, change));
  }

  /// `count` consecutive messages through one table, each entry of which is then loaded only once.
  template <size_t count>
  HWY_INLINE void by_sender(const float* table, const float* cavities, float* out) const {
    constexpr size_t vectors = (fixed_width + (fixed_width == 0 ? 16 : 0)) / lanes;
    // With few sums, odd and even rows get their own, to keep enough multiplications in flight.
    constexpr size_t ways = count * vectors < 6 ? 2 : 1;
    const size_t rows = fixed_width == 4 || fixed_width == 8 ? fixed_width : labels_;
    for (size_t first = 0; first < width(); first += vectors * lanes) {
      V totals[ways][count][vectors];
      const auto take_row = [&](size_t row, size_t way, bool starts) HWY_ATTR {
        RSMAP_UNROLL
        for (size_t i = 0; i < vectors; ++i) {
          V entries = hn::LoadU(d, table + row * width() + first + i * lanes);
          if (count > 1) keep_in_register(entries);
          RSMAP_UNROLL
          for (size_t message = 0; message < count; ++message) {
            const V weight = hn::Set(d, cavities[message * width() + row]);
            V& total = totals[way][message][i];
            total = starts ? hn::Mul(weight, entries) : join_product(weight, entries, total);
          }
        }
      };
      take_row(0, 0, true);
      take_row(1, ways - 1, ways == 2);
      // An odd count borrows a row of padding.
#pragma GCC unroll 3
      for (size_t row = 2; row < rows; row += 2) {
        take_row(row, 0, false);
        take_row(row + 1, ways - 1, false);
      }
      RSMAP_UNROLL
      for (size_t at = 0; at < count * vectors; ++at) {
        const V total = totals[0][at / vectors][at % vectors];
        hn::StoreU(ways == 1 ? total : join(total, totals[ways - 1][at / vectors][at % vectors]), d,
                   out + at / vectors * width() + first + at % vectors * lanes);
      }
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
  for (size_t label = 0; label < own.size(); ++label) cavities[label] = static_cast<float>(own[label]);
  for (size_t label = 0; label < other.size(); ++label) cavities[width + label] = static_cast<float>(other[label]);
  std::fill(cavities + own.size(), cavities + width, 0);
  std::fill(cavities + width + other.size(), cavities + 2 * width, 0);
  if (width > 2)
    return with_sender<Reduction::sum>(
        sweep.labels, [&](const auto& sender) HWY_ATTR { return sender.pair_total(sweep, slot, cavities); });
  const float* table = sweep.tables + sweep.slots[slot].offset();
  cavities[1] /= sweep.messages[slot];
  cavities[3] /= sweep.messages[sweep.slots[slot].target];
  return cavities[0] * (table[0] * cavities[2] + table[1] * cavities[3]) +
         cavities[1] * (table[2] * cavities[2] + table[3] * cavities[3]);
}

float product(const Sweep& sweep, int node, float* belief) {
  if (sweep.labels > 2)
    return with_sender<Reduction::sum>(
        sweep.labels, [&](const auto& sender) HWY_ATTR { return sender.multiply_messages(sweep, node, belief); });
  belief[0] = sweep.fields[2 * node];
  belief[1] = std::accumulate(sweep.messages + sweep.first_slot[node], sweep.messages + sweep.first_slot[node + 1],
                              sweep.fields[2 * node + 1], std::multiplies());
  return belief[0] + belief[1];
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
