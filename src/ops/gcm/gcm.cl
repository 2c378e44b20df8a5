// AES-GCM in one pass. A team of TEAM neighbouring threads takes a stretch of a message, and each
// member every TEAM-th block of it. A member enciphers its blocks as aes.cl does, and hashes them
// by Horner's rule in H^TEAM. At the end it multiplies its sum by H to the power of the number of
// later blocks, so the message's hash follows from the sum of all such shares, in any order. Bound
// by look-ups. Without clmad, the products by H^TEAM are look-ups too if HASH_TABLES has found room
// for them. Otherwise they are integer multiplies, which are then the bound.

typedef struct {
  u32 counter[4];  // The first counter block's bytes.
  KgPair start;    // The hash of the associated data.
  u64 associated_size, size, tag_at, unused;
} Message;

typedef struct {
  u64 from, to, offset;  // In the input, in the output, and in the message.
  u32 size, message;
} Stretch;

typedef struct {
  u64 words[4];  // H^TEAM and its square.
} Factors;

#ifdef KG_ENTRY_gcm

// Adds the team's shares to a message's four words. Teams queue for those, so each asks seldom.
KG_FUNCTION void add_share(KG_GLOBAL u32* sum, const KgPair share) {
  u32 own = 0;
  KG_UNROLL for (u32 i = 0; i < 4; ++i) {
    u32 word = (i < 2 ? share.low : share.high) >> i % 2 * 32;
#if KG_PTX
    KG_UNROLL for (u32 apart = 1; apart < TEAM; apart *= 2) word ^=
        word_of_member(word, MEMBER ^ apart);
    if (MEMBER == i % TEAM) own = word;
    if ((i == 3 || (i + 1) % TEAM == 0) && MEMBER < 4)
      kg_add_bits(sum + i / TEAM * TEAM + MEMBER, own);
#else
    kg_add_bits(sum + i, word);
#endif
  }
}

#define TEAM_BYTES (16 * TEAM)

KG_KERNEL gcm(KG_GLOBAL const u8* in, u64 in_at, KG_GLOBAL u8* out, u64 out_at,
              KG_GLOBAL const Message* messages, KG_GLOBAL const Stretch* stretches, u32 count,
              KG_GLOBAL u32* sums, KG_GLOBAL const KgPair* powers, KG_GLOBAL const u32* first_table,
              const Keys keys, const Factors factors) {
  KG_LOCAL_POOL(tables);
#if HASH_TABLES
  KG_LOCAL KgPair* const products = (KG_LOCAL KgPair*)(tables + TABLES * TABLE_WORDS);
  fill_hash_tables(products, powers + SINGLE_BITS_AT);
#else
  const KgPair by_one_step = {factors.words[0], factors.words[1]},
               by_two_steps = {factors.words[2], factors.words[3]};
#endif
  fill_tables(tables, first_table);
  for (u32 job = KG_WARP * (32 / TEAM) + KG_LANE / TEAM; job < count;
       job += KG_WARPS * (32 / TEAM)) {
    const Stretch stretch = stretches[job];
    KG_GLOBAL const Message* const message = messages + stretch.message;
    const u32 size = stretch.size;
    const u32 first_counter = kg_swap_bytes(message->counter[3]) + 1 + (u32)(stretch.offset / 16);
    Head head;
    KgPair sum = {0, 0};
    KG_ROLLED for (u32 row = 0; row < size; row += 2 * TEAM_BYTES) {
      u32 pair[8];
      Quad text[2];
      KG_UNROLL for (int i = 0; i < 2; ++i) {
        const u32 at = row + TEAM_BYTES * i + 16 * MEMBER, counter = first_counter + at / 16;
        text[i] = load_block(in, in_at + stretch.from, at, size);
        if (at < TEAM_BYTES || counter % 256 < TEAM) {
          head = head_of(
              tables,
              (u64)kg_swap_bytes(message->counter[0]) << 32 | kg_swap_bytes(message->counter[1]),
              (u64)kg_swap_bytes(message->counter[2]) << 32 | counter / 256 * 256, &keys);
        }
        start_counter(tables, &head, counter, pair + 4 * i);
      }
      remaining_rounds(tables, &keys, pair, false);
      KgPair hashed[2];
      KG_UNROLL for (int i = 0; i < 2; ++i) {
        const u32 at = row + TEAM_BYTES * i + 16 * MEMBER;
        Quad result;
        KG_UNROLL for (int w = 0; w < 4; ++w) result.words[w] =
            text[i].words[w] ^ pair[4 * i + w] ^ keys.round[ROUNDS][w];
        store_block(out, out_at + stretch.to, at, size, result);
        hashed[i] = element_of(padded(OPENS ? text[i] : result, at, size));
      }
#if HASH_TABLES
      KG_UNROLL for (int i = 0; i < 2; ++i) {
        if (row + TEAM_BYTES * i + 16 * MEMBER < size)
          sum = plus_looked_up(hashed[i], products, sum);
      }
#else
      if (row + TEAM_BYTES + 16 * MEMBER < size) {
        Products p = {{0}};
        add_product(&p, sum, by_two_steps);
        add_product(&p, hashed[0], by_one_step);
        sum = plus(reduced(p), hashed[1]);
      } else if (row + 16 * MEMBER < size) {
        sum = plus(times(sum, by_one_step), hashed[0]);
      }
#endif
    }
    // The member's last block is followed by this many of the stretch, and then by the rest. One
    // that had no block still has a sum of zero.
    const u32 blocks = (size + 15) / 16;
    const u64 rest = (message->size + 15) / 16 - stretch.offset / 16 - blocks;
    add_share(sums + 4 * stretch.message,
              times_power(sum, powers, (blocks - 1 - MEMBER) % TEAM + rest));
  }
}

#else

// A thread ends each message's hash, and enciphers it as the tag. With OPENS it compares that with
// the one in `tags`, looking at every byte, and otherwise it stores it there.
KG_KERNEL gcm_tags(KG_GLOBAL u8* tags, u64 tags_at, KG_GLOBAL const Message* messages, u32 count,
                   KG_GLOBAL const KgPair* sums, KG_GLOBAL u8* verdicts, u32 tag_bytes,
                   KG_GLOBAL const KgPair* powers, KG_GLOBAL const u32* first_table,
                   const Keys keys) {
  KG_LOCAL_POOL(tables);
  fill_tables(tables, first_table);
  kg_take_turn();
  KG_ACROSS_GRID(u32, i, count) {
    const Message message = messages[i];
    KgPair hash = times(sums[i], powers[1]);
    if (message.associated_size != 0)
      hash = plus(hash, times_power(message.start, powers, (message.size + 15) / 16));
    const KgPair lengths = {8 * message.size, 8 * message.associated_size};
    hash = times(plus(hash, lengths), powers[1]);
    u32 pair[8];
    KG_UNROLL for (int w = 0; w < 8; ++w) pair[w] = message.counter[w % 4] ^ keys.round[0][w % 4];
    table_round(tables, pair, keys.round[1]);
    table_round(tables, pair, keys.round[2]);
    remaining_rounds(tables, &keys, pair, false);
    KG_GLOBAL u8* const tag = tags + tags_at + message.tag_at;
    u32 difference = 0;
    KG_UNROLL for (u32 k = 0; k < 16; ++k) {
      const u8 byte = (pair[k / 4] ^ keys.round[ROUNDS][k / 4]) >> k % 4 * 8 ^
                      (k < 8 ? hash.high : hash.low) >> (7 - k % 8) * 8;
      if (OPENS && k < tag_bytes) difference |= tag[k] ^ byte;
      if (!OPENS && k < tag_bytes) tag[k] = byte;
    }
    if (OPENS) verdicts[i] = difference != 0;
  }
}

#endif
