// `sim`: a Paddle custom device whose memory is the host's. It has no kernels, so Paddle runs each one on the CPU and
// copies the tensors there and back.
#include <cstdlib>
#include <cstring>

#include "paddle/phi/backends/device_ext.h"

namespace {

constexpr size_t kAlignment = 64;  // Paddle's CPU kernels use aligned vector loads

template <typename... Arguments>
C_Status Succeed(Arguments...) {
  return C_SUCCESS;
}

C_Status Allocate(const C_Device, void** memory, size_t size) {
  return posix_memalign(memory, kAlignment, size ? size : 1) == 0 ? C_SUCCESS : C_FAILED;
}

C_Status Release(const C_Device, void* memory, size_t) {
  std::free(memory);
  return C_SUCCESS;
}

C_Status Copy(const C_Device, void* to, const void* from, size_t size) {
  if (size) std::memmove(to, from, size);
  return C_SUCCESS;
}

}  // namespace

void InitPlugin(CustomRuntimeParams* params) {
  PADDLE_CUSTOM_RUNTIME_CHECK_VERSION(params);
  params->device_type = const_cast<char*>("sim");
  params->sub_device_type = const_cast<char*>("host");

  C_DeviceInterface* device = params->interface;
  device->get_device_count = [](size_t* count) { return *count = 1, C_SUCCESS; };
  device->get_device_list = [](size_t* numbers) { return numbers[0] = 0, C_SUCCESS; };
  device->get_device = [](const C_Device current) { return current->id = 0, C_SUCCESS; };
  device->set_device = Succeed;

  // All work is done by the time that a call returns, so there is never anything to wait for.
  device->create_event = Succeed;
  device->record_event = Succeed;
  device->destroy_event = Succeed;
  device->synchronize_event = Succeed;
  device->synchronize_device = Succeed;

  device->device_memory_allocate = Allocate;
  device->device_memory_deallocate = Release;
  device->memory_copy_h2d = Copy;
  device->memory_copy_d2h = Copy;
  device->memory_copy_d2d = Copy;
}
