// BLAKE3. In the first pass a thread hashes one chunk of 1 KiB, and in each later pass it joins two
// nodes. Groups of 2^joins threads then join their nodes in shared memory, and each group stores
// one. So one long message fills the device as well as many short ones do. Bound by the logic pipe:
// 448 gates and rotations for each block, with the additions on the multiply pipe.

#define CHUNK_START 1
#define CHUNK_END 2
#define PARENT 4
#define ROOT 8

// A thread's node lies `level` levels above the chunks, and a job is a group's node. If `mixed`,
// `tables` has the messages' bounds. Then from `jobs_at` on it has each message's first job in this
// pass, and from `nodes_at` on that in the last pass. Otherwise all have `length` bytes.
typedef struct {
  u64 count, length, jobs, jobs_at, nodes_at, first_chunk, level, joins;
  u32 mixed, is_root, keep, unused;
} Pass;

KG_FUNCTION void initialise(u32* value) {
  const u32 initial[8] = {INITIAL_STATE};
  KG_UNROLL for (int i = 0; i < 8; ++i) value[i] = initial[i];
}

// Words of the first state may be constants, which are kept from kg_add.
KG_FUNCTION void mix(u32* v, int a, int b, int c, int d, u32 word, int first, int second,
                     bool is_first, u32 one) {
  v[a] = is_first ? v[a] + word + v[b] : kg_add(kg_add(v[a], word, one), v[b], one);
  v[d] = kg_rotl_bytes(v[d] ^ v[a], 4 - first / 8);
  v[c] = is_first ? v[d] + v[c] : kg_add(v[d], v[c], one);
  v[b] = kg_rotr(v[b] ^ v[c], second);
}

KG_LARGE_FUNCTION void compress(u32* value, u32* m, u64 chunk, u32 size, u32 flags, u32 one) {
  u32 v[16];
  initialise(v + 8);
  KG_UNROLL for (int i = 0; i < 8; ++i) v[i] = value[i];
  v[12] = chunk;
  v[13] = chunk >> 32;
  v[14] = size;
  v[15] = flags;
  KG_UNROLL_ON_GPU for (int round = 0; round < 7; ++round) {
    KG_UNROLL for (int i = 0; i < 8; ++i) {
      const int a = i % 4, by = i / 4;
      const int b = 4 + (a + by) % 4, c = 8 + (a + 2 * by) % 4, d = 12 + (a + 3 * by) % 4;
      mix(v, a, b, c, d, m[2 * i], 16, 12, round == 0 && i < 4, one);
      mix(v, a, b, c, d, m[2 * i + 1], 8, 7, false, one);
    }
    u32 old[16];
    KG_UNROLL for (int i = 0; i < 16; ++i) old[i] = m[i];
    // Hexadecimal digit i of this number is the word that moves to place i.
    KG_UNROLL for (int i = 0; i < 16; ++i) m[i] = old[0x8fe95cb1d407a362 >> 4 * i & 15];
  }
  KG_UNROLL for (int i = 0; i < 8; ++i) value[i] = v[i] ^ v[i + 8];
}

// One node of a message's tree.
typedef struct {
  u64 message, index;  // Which message, and which of its nodes at this level.
  u64 start, size;     // The message's bytes.
} Job;

// How many nodes a message has, `level` levels above its chunks.
KG_FUNCTION u64 nodes_in(u64 size, u32 level) {
  return (size == 0 ? 0 : (size - 1) >> (10 + level)) + 1;
}

KG_FUNCTION Job job_at(const Pass* pass, KG_GLOBAL const u64* tables, u64 i) {
  if (!pass->mixed) {
    const u64 each = nodes_in(pass->length, pass->level + pass->joins),
              message = i < each ? 0 : i / each;
    const Job job = {message, i - message * each, message * pass->length, pass->length};
    return job;
  }
  u64 low = 0;
  for (u64 high = pass->count; high - low > 1;) {
    const u64 middle = (low + high) / 2;
    if (tables[pass->jobs_at + middle] <= i) {
      low = middle;
    } else {
      high = middle;
    }
  }
  const Job job = {low, i - tables[pass->jobs_at + low], tables[low],
                   tables[low + 1] - tables[low]};
  return job;
}

// `m` has the values of two nodes, or only of a last one, which goes up as it is.
KG_FUNCTION void join(u32* value, u32* m, bool has_two, u32 root, u32 one) {
  KG_UNROLL for (int i = 0; i < 8; ++i) value[i] = m[i];
  if (!has_two) return;
  initialise(value);
  compress(value, m, 0, 64, PARENT | root, one);
}

#ifdef KG_ENTRY_blake3_chunks

KG_FUNCTION void clear_from(u32* m, int byte) {
  KG_UNROLL for (int i = 0; i < 16; ++i) {
    if (4 * i + 4 > byte) m[i] = 4 * i > byte ? 0 : m[i] & ~(~0u << byte % 4 * 8);
  }
}

KG_FUNCTION void hash_node(u32* value, KG_GLOBAL const u32* in, u64 in_at,
                           KG_GLOBAL const u64* tables, const Pass* pass, const Job job, u64 node,
                           u32 root, u32 one) {
  const u64 left = job.size - 1024 * node;
  Reader reader = {0};
  start_reading(&reader, in, in_at + job.start + 1024 * node, left < 1024 ? left : 1024);
  u32 flags = CHUNK_START;
  initialise(value);
  KG_ROLLED do {
    u32 m[16];
    int count = 64;
    if (!read_usual_block(m, &reader)) {
      count = read_any_block(m, &reader);
      if (reader.left <= 0) flags |= CHUNK_END | root;
      if (count < 64) clear_from(m, count);
    }
    compress(value, m, pass->first_chunk + node, count, flags, one);
    flags = 0;
  }
  while (reader.left > 0);
}

#else

// `in` has the last pass's values.
KG_FUNCTION void hash_node(u32* value, KG_GLOBAL const u32* in, u64 in_at,
                           KG_GLOBAL const u64* tables, const Pass* pass, const Job job, u64 node,
                           u32 root, u32 one) {
  const u64 children = nodes_in(job.size, pass->level - 1);
  const u64 first = pass->mixed ? tables[pass->nodes_at + job.message] : job.message * children;
  const bool has_two = 2 * node + 1 < children;
  u32 m[16];
  read_block(m, in, in_at + 32 * first + 64 * node, has_two ? 64 : 32, true);
  join(value, m, has_two, root, one);
}

#endif

// A row of `tree` has one word of each value. A level's values lie after those of the level below.
#define TREE_WORD(i, place) tree[(i) * 2 * KG_BLOCK + (place)]
// A thread's note says how many of its message's nodes there are from its own on, up to a block's
// worth and one. It has this bit too if the node is the first of a message whose root is wanted.
#define LEADS_TO_ROOT 0x10000

// Each level's joins go to the first threads of the block, so that warps stay full. Returns where
// the top level starts.
KG_FUNCTION u32 join_groups(KG_LOCAL u32* tree, KG_LOCAL const u32* notes, u32 joins, u32 one) {
  u32 from = 0;
  KG_ROLLED for (u32 level = 0; level < joins; ++level) {
    const u32 to = from + (KG_BLOCK >> level);
    const u32 note = KG_THREAD < KG_BLOCK >> (level + 1) ? notes[KG_THREAD << (level + 1)] : 0;
    if (note != 0) {
      const u32 nodes = note % LEADS_TO_ROOT;
      u32 value[8], m[16];
      KG_UNROLL for (int i = 0; i < 16; ++i) m[i] = TREE_WORD(i % 8, from + 2 * KG_THREAD + i / 8);
      join(value, m, nodes > 1u << level, note != nodes && nodes <= 2u << level ? ROOT : 0, one);
      KG_UNROLL for (int i = 0; i < 8; ++i) TREE_WORD(i, to + KG_THREAD) = value[i];
    }
    from = to;
    KG_BARRIER();
  }
  return from;
}

// A message's last node goes to `out`, and any other to `values`.
KG_KERNEL KG_ENTRY(KG_GLOBAL const u32* in, u64 in_at, KG_GLOBAL u8* values, u64 values_at,
                   KG_GLOBAL u8* out, u64 out_at, KG_GLOBAL const u64* tables, const Pass pass,
                   u32 one) {
  KG_LOCAL_POOL(tree);
  KG_LOCAL u32* const notes = &TREE_WORD(8, 0);
  const u32 joins = pass.joins, member = KG_THREAD & ((1u << joins) - 1);
  kg_take_turn();
  for (u64 first = (u64)KG_GROUP * KG_BLOCK; first >> joins < pass.jobs;
       first += (u64)KG_GROUPS * KG_BLOCK) {
    // A GPU has this barrier at the loop's end, where it would crash PoCL 5's compiler.
    if (!KG_GPU) KG_BARRIER();
    const u64 i = (first + KG_THREAD) >> joins;
    const Job job = job_at(&pass, tables, i < pass.jobs ? i : 0);
    const u64 nodes = nodes_in(job.size, pass.level), node = (job.index << joins) + member;
    const bool present = i < pass.jobs && node < nodes;
    u32 value[8] = {0};
    if (present)
      hash_node(value, in, in_at, tables, &pass, job, node, nodes == 1 && pass.is_root ? ROOT : 0,
                one);

    KG_UNROLL for (int w = 0; w < 8; ++w) TREE_WORD(w, KG_THREAD) = value[w];
    notes[KG_THREAD] = !present ? 0
                                : (nodes - node > KG_BLOCK ? KG_BLOCK + 1 : nodes - node) |
                                      (node == 0 && pass.is_root ? LEADS_TO_ROOT : 0);
    KG_BARRIER();
    const u32 top = join_groups(tree, notes, joins, one);
    if (present && member == 0) {
      KG_UNROLL for (int w = 0; w < 8; ++w) value[w] = TREE_WORD(w, top + (KG_THREAD >> joins));
      if (nodes <= 1u << joins) {
        write_digest(out, out_at + job.message * pass.keep, value, pass.keep,
                     (u32)out_at | pass.keep);
      } else {
        write_digest(values, values_at + 32 * i, value, 32, 32);
      }
    }
    if (KG_GPU) KG_BARRIER();
  }
}
