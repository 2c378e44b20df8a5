// The host's side of gcm.cl.
#include <numeric>

#include "ops/aes/aes_kernel.hpp"
#include "ops/aes/schedule.hpp"
#include "ops/gcm/blocks.cl.hpp"
#include "ops/gcm/cipher.hpp"
#include "ops/gcm/gcm.cl.hpp"
#include "ops/gcm/ghash.cl.hpp"
#include "ops/gf2n/carryless.cl.hpp"
#include "ops/gf2n/kernel_engine.hpp"
#include "ops/gf2n/multiplier_trial.hpp"
#include "ops/launching.hpp"
#include "ops/pipeline.hpp"
#include "ops/quads.cl.hpp"
#include "system/bytes.hpp"

namespace kerngauge::ops::gcm {
namespace {

/// gcm.cl has the same two structs.
struct KernelMessage {
  Counter counter;
  Element start;
  std::uint64_t associated_size, size, tag_at, unused;
};
struct Stretch {
  std::uint64_t from, to, offset;
  std::uint32_t size, message;
};

/// The sizes that a team can have. Each is a kernel to compile, so they are few.
constexpr std::array team_sizes{2U, 8U, 32U};

constexpr unsigned hash_table_bytes = 64 * KiB;

/// What the stretches of a launch have in common.
struct Cut {
  std::uint64_t bytes;  ///< Of them all.
  unsigned team;
  bool aligned;
};

class GcmKernel final : public Cipher {
 public:
  GcmKernel(const Device& on, ConstByteSpan key, std::size_t tag_size, const gf2n::Tuning& tuning)
      : Cipher(on, key, tag_size),
        key_bytes_(key.size()),
        shape_(tuning.shape),
        keys_(aes::schedule(key, false)),
        clmul_(tuning.clmul ? *tuning.clmul
                            : gf2n::prefers_clmad(on, gf2n::Modulus({0x87, 0, 1}, true))),
        pipeline_(Pipeline::of(on)),
        powers_(device::buffer_in_order(on, system::bytes_of(powers()))) {}

  [[nodiscard]] std::unique_ptr<Batch> prepare(Direction direction,
                                               AESGCM::Messages messages) const override;

  [[nodiscard]] Pipeline& pipeline() const { return *pipeline_; }

  /// A team is small enough that each member has several blocks of an average message, to share the
  /// cost of starting and ending. But few messages would leave threads idle, and a small team
  /// stores most of an unaligned message by bytes.
  [[nodiscard]] unsigned team_for(std::uint64_t total, std::uint64_t messages, bool aligned) const {
    const auto fills_device = [&](std::uint64_t team) { return 2 * team * messages >= threads(); };
    if (total / messages < (aligned ? 512 : 64) && fills_device(2)) return 2;
    return total / messages < 2 * KiB && fills_device(8) ? 8 : 32;
  }

  /// How long a stretch should be, so that this much data keeps every team busy. A member takes two
  /// blocks at a time.
  [[nodiscard]] std::uint64_t stretch_bytes(std::uint64_t total, unsigned team) const {
    return std::min(round_up(total * team / threads() + 1, 32ULL * team), 16 * MiB);
  }

  /// The three tables are whole allocations.
  void encipher(bool opens, const Buffer& in, const Buffer& out, const Buffer& messages,
                const Buffer& stretches, const Cut& cut, const Buffer& sums,
                const Stream& stream) const {
    const auto count = static_cast<std::uint32_t>(stretches.size() / sizeof(Stretch));
    const auto [bytes, team, aligned] = cut;
    const auto kind = std::ranges::find(team_sizes, team) - team_sizes.begin();
    Launch launch = launch_of("gcm", opens, divide_up(count, 32 / team), bytes);
    device::Program& program = launch.program;
    const bool hash_tables =
        !clmul_ && program.pool_bytes + hash_table_bytes <= device().info().local_bytes;
    program.macros.insert(program.macros.end(), {{"ALIGNED", aligned},
                                                 {"TEAM", team},
                                                 {"HASH_TABLES", hash_tables},
                                                 {"SINGLE_BITS_AT", 4 * 256 + 128 * kind}});
    program.files.insert(program.files.end() - 1, embedded::ops_gcm_blocks);
    if (hash_tables) program.pool_bytes += hash_table_bytes;
    const auto blocks = static_cast<double>(divide_up(bytes, 16));
    launch.cost += hash_tables ? device::Cost{.look_ups = 16 * 4 * blocks}
                               : gf2n::word_products(clmul_, 3 * blocks);
    enqueue(stream, launch, in, out, messages.region().memory, stretches.region().memory, count,
            sums.region().memory, powers_.region().memory, aes_table(device(), false), keys_,
            factors_[kind]);
  }

  void end_tags(bool opens, const Buffer& tags, const Buffer& messages, const Buffer& sums,
                const Buffer& verdicts, const Stream& stream) const {
    const auto count = static_cast<std::uint32_t>(messages.size() / sizeof(KernelMessage));
    Launch launch = launch_of("gcm_tags", opens, divide_up(count, 256), 0);
    launch.starts_early = true;
    enqueue(stream, launch, tags, messages.region().memory, count, sums.region().memory,
            verdicts.region().memory, static_cast<std::uint32_t>(tag_bytes()),
            powers_.region().memory, aes_table(device(), false), keys_);
  }

 private:
  [[nodiscard]] std::uint64_t threads() const { return 32 * aes_warps(device().info(), shape_); }
  [[nodiscard]] std::array<Element, 2> factors_of(std::uint64_t team) const {
    return {ghash().power(team), ghash().power(2 * team)};
  }

  /// gcm.cl's `powers`, and after them for its hash tables the products of each H^TEAM with single
  /// bits.
  [[nodiscard]] std::vector<Element> powers() const {
    std::vector<Element> all;
    for (Element base = ghash().power(1); all.size() < 4 * 256; base = all.back() * base) {
      all.push_back(unit_element);
      while (all.size() % 256 != 0) all.push_back(all.back() * base);
    }
    for (unsigned bit = 0; !clmul_ && bit < 128 * team_sizes.size(); ++bit) {
      const std::uint64_t word = std::uint64_t{1} << bit % 64;
      all.push_back(all[team_sizes[bit / 128]] *
                    (bit % 128 < 64 ? Element{word, 0} : Element{0, word}));
    }
    return all;
  }

  [[nodiscard]] Launch launch_of(const char* entry, bool opens, std::uint64_t blocks,
                                 std::uint64_t bytes) const {
    Launch launch =
        aes_rounds_launch(device().info(), key_bytes_, Mode::ctr, bytes, blocks, 0, shape_);
    device::Program& program = launch.program;
    program.entry = entry;
    program.files.insert(program.files.end(), {embedded::ops_quads, embedded::ops_gf2n_carryless,
                                               embedded::ops_gcm_ghash, embedded::ops_gcm_gcm});
    program.macros.insert(program.macros.end(), {{"OPENS", opens}, {"CLMUL", clmul_}});
    return launch;
  }

  std::size_t key_bytes_;
  Shape shape_;
  aes::Keys keys_;
  bool clmul_;
  std::shared_ptr<Pipeline> pipeline_;
  Buffer powers_;
  std::array<std::array<Element, 2>, 3> factors_{
      factors_of(team_sizes[0]), factors_of(team_sizes[1]), factors_of(team_sizes[2])};
};

class KernelBatch final : public Batch {
 public:
  KernelBatch(const GcmKernel& cipher, Direction direction, AESGCM::Messages messages)
      : cipher_(cipher),
        direction_(direction),
        messages_(messages),
        bytes_(std::transform_reduce(messages.begin(), messages.end(), std::uint64_t{0},
                                     std::plus(), std::mem_fn(&AESGCM::Message::size))),
        starts_(
            std::transform_reduce(messages.begin(), messages.end(), std::uint64_t{0}, std::bit_or(),
                                  [](const AESGCM::Message& each) { return each.from | each.to; })),
        team_(cipher.team_for(bytes_, messages.size(), starts_ % 16 == 0)),
        sums_(device::buffer_in_order(cipher.device(), 16 * messages.size())),
        verdicts_(device::buffer_in_order(cipher.device(), messages.size())) {}

  void run(const Buffer& in, const Buffer& out, const Stream& stream) override {
    if (!described_) {
      // Many messages end their stretches anywhere, so shorter ones balance better. But each has a
      // start and an end to pay for, which 16 blocks to a member make small.
      const std::uint64_t alone = cipher_.stretch_bytes(bytes_, team_);
      const std::uint64_t shared = std::clamp<std::uint64_t>(
          16ULL * 16 * team_, cipher_.stretch_bytes(bytes_ / 4, team_), alone);
      const std::vector<Stretch> all = stretches(messages_.size() == 1 ? alone : shared);
      stretches_ = device::buffer_in_order(cipher_.device(), system::bytes_of(all));
      describe([&](std::size_t i) {
        return (opens() ? messages_[i].from : messages_[i].to) + messages_[i].size;
      });
    }
    begin(stream);
    const bool aligned = (starts_ | in.region().offset | out.region().offset) % 16 == 0;
    if (bytes_ != 0)
      cipher_.encipher(opens(), in, out, *described_, *stretches_, {bytes_, team_, aligned}, sums_,
                       stream);
    begin_writing();
    end(opens() ? in : out, stream);
  }

  void run(ConstByteSpan in, ByteSpan out) override {
    const Stream stream = Stream::default_of(cipher_.device());
    const std::size_t tag_bytes = cipher_.tag_bytes();
    Bytes tags(messages_.size() * tag_bytes);
    for (std::size_t i = 0; i < messages_.size() && opens(); ++i)
      std::copy_n(&in[messages_[i].from + messages_[i].size], tag_bytes, &tags[i * tag_bytes]);
    const Buffer tags_on_device = device::buffer_in_order(cipher_.device(), tags);
    describe([&](std::size_t i) { return i * tag_bytes; });
    begin(stream);
    pass_through_device(in, out);
    end(tags_on_device, stream);
    tags_on_device.download(tags);
    for (std::size_t i = 0; i < messages_.size() && direction_ == Direction::seal; ++i)
      std::copy_n(&tags[i * tag_bytes], tag_bytes, &out[messages_[i].to + messages_[i].size]);
  }

  [[nodiscard]] Bytes verdicts() const override { return verdicts_.download(); }

 private:
  [[nodiscard]] bool opens() const { return direction_ == Direction::open; }

  [[nodiscard]] std::vector<Stretch> stretches(std::uint64_t most) const {
    std::vector<Stretch> all;
    for (std::uint32_t i = 0; i < messages_.size(); ++i) {
      const AESGCM::Message& message = messages_[i];
      for (std::uint64_t at = 0; at < message.size; at += most) {
        all.push_back({message.from + at, message.to + at, at,
                       static_cast<std::uint32_t>(std::min(most, message.size - at)), i});
      }
    }
    return all;
  }

  void describe(const std::function<std::uint64_t(std::size_t)>& tag_at) {
    const Ghash& ghash = cipher_.ghash();
    std::vector<KernelMessage> all(messages_.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto& [nonce, from, to, size, associated] = messages_[i];
      all[i] = {ghash.first_counter(nonce), ghash.absorb({}, associated), associated.size(), size,
                tag_at(i)};
    }
    described_ = device::buffer_in_order(cipher_.device(), system::bytes_of(all));
  }

  /// A tag that is never compared must not pass.
  void begin(const Stream& stream) const {
    stream.fill(sums_, 0);
    if (opens()) stream.fill(verdicts_, 1);
  }

  void end(const Buffer& tags, const Stream& stream) const {
    if (direction_ != Direction::restore)
      cipher_.end_tags(opens(), tags, *described_, sums_, verdicts_, stream);
  }

  /// Each piece has whole stretches, which lie one after another on the device.
  void pass_through_device(ConstByteSpan in, ByteSpan out) {
    Pipeline& pipeline = cipher_.pipeline();
    const std::uint64_t room = pipeline.piece_bytes(bytes_);
    const std::vector<Stretch> all = stretches(32 * KiB);
    auto next = all.begin();
    pipeline.run(Pipeline::usual_streams, [&]() -> std::optional<Piece> {
      if (next == all.end()) return std::nullopt;
      Piece piece{.in_place = true};
      std::vector<Stretch> packed;
      std::uint64_t size = 0;
      bool aligned = true;
      for (; next != all.end() && (size == 0 || size + next->size <= room); size += next++->size) {
        piece.in_rows.push_back(in.subspan(next->from, next->size));
        piece.out_rows.push_back(out.subspan(next->to, next->size));
        packed.push_back({size, size, next->offset, next->size, next->message});
        aligned &= size % 16 == 0;
      }
      const ConstByteSpan table = system::bytes_of(packed);
      piece.extra.assign(table.begin(), table.end());
      piece.enqueue = [this, size, aligned](const Buffer& data, const Buffer& on_device,
                                            const Buffer& /*same*/, const Stream& stream) {
        cipher_.encipher(opens(), data, data, *described_, on_device,
                         {size, team_sizes.back(), aligned}, sums_, stream);
        begin_writing();
      };
      return piece;
    });
  }

  const GcmKernel& cipher_;
  Direction direction_;
  AESGCM::Messages messages_;
  std::uint64_t bytes_;
  std::uint64_t starts_;  ///< The bits of all the messages' offsets.
  unsigned team_;
  Buffer sums_, verdicts_;
  std::optional<Buffer> described_, stretches_;
};

std::unique_ptr<Batch> GcmKernel::prepare(Direction direction, AESGCM::Messages messages) const {
  return std::make_unique<KernelBatch>(*this, direction, messages);
}

}  // namespace

std::shared_ptr<const Cipher> make_gcm_kernel(const Device& device, ConstByteSpan key,
                                              std::size_t tag_bytes, const gf2n::Tuning& tuning) {
  return std::make_shared<GcmKernel>(device, key, tag_bytes, tuning);
}

}  // namespace kerngauge::ops::gcm
