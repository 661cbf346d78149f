// Stands in front of the system's CL/opencl.h.
//
// OpenMM's copy of opencl.hpp wraps the provisional command buffer extension, and does not compile against older drafts
// of it, such as Debian 12's. Nothing here uses the extension, so hide it.

#pragma GCC system_header

#include_next <CL/opencl.h>

#undef cl_khr_command_buffer
#undef cl_khr_command_buffer_mutable_dispatch
