// Keeps one thread busy for a time that grows with `turns`. Bound by the latency of a multiply.

KG_KERNEL spin(u64 turns, KG_GLOBAL u64* result) {
  u64 state = turns;
  KG_ROLLED for (u64 turn = 0; turn < turns; ++turn) state =
      (state ^ state >> 29) * 0x9e3779b97f4a7c15;
  *result = state;
}
