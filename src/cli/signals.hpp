// Ctrl-C and its like stop a run in good order.
#pragma once

namespace kerngauge::cli {

void catch_stop_signals();
bool is_signalled();
/// A shell's loop stops only if the program dies of the signal.
void die_if_signalled();

}  // namespace kerngauge::cli
