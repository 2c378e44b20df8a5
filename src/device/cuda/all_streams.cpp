#include "device/cuda/all_streams.hpp"

#include "device/cuda/queue.hpp"

namespace kerngauge::device::cuda {

AllStreams::AllStreams(Stream own) : own_(std::move(own)), event_(context_of(own_.queue())) {
  event_.context.call(&Driver::cuEventCreate, &event_.value, unsigned{CU_EVENT_DISABLE_TIMING});
}

bool AllStreams::can_be_ordered() { return driver().cuCtxWaitEvent && driver().cuCtxRecordEvent; }

void AllStreams::hold() const {
  if (!can_be_ordered()) return;
  const Context& context = event_.context;
  context.call(&Driver::cuEventRecord, event_.value, stream_of(own_.queue()));
  context.call(&Driver::cuCtxWaitEvent, context.handle(), event_.value);
}

void AllStreams::join() const {
  if (!can_be_ordered()) return;
  const Context& context = event_.context;
  context.call(&Driver::cuCtxRecordEvent, context.handle(), event_.value);
  context.call(&Driver::cuStreamWaitEvent, stream_of(own_.queue()), event_.value, 0U);
}

void AllStreams::finish() const { event_.context.call(&Driver::cuCtxSynchronize); }

void run_as_graph(const Stream& stream, const std::function<void()>& queue_work) {
  const Context& context = context_of(stream.queue());
  Handle handle = stream_of(stream.queue());
  Owned<Handle, &Driver::cuGraphDestroy> graph(context);
  Owned<Handle, &Driver::cuGraphExecDestroy> ready(context);
  context.call(&Driver::cuStreamBeginCapture_v2, handle, CU_STREAM_CAPTURE_MODE_RELAXED);
  queue_work();
  context.call(&Driver::cuStreamEndCapture, handle, &graph.value);
  context.call(&Driver::cuGraphInstantiateWithFlags, &ready.value, graph.value, 0ULL);
  context.call(&Driver::cuGraphLaunch, ready.value, handle);
  stream.finish();
}

std::uint64_t free_bytes(const Device& device) {
  std::size_t free = 0;
  std::size_t total = 0;
  context_of(*device.backend().default_queue()).call(&Driver::cuMemGetInfo_v2, &free, &total);
  return free;
}

}  // namespace kerngauge::device::cuda
