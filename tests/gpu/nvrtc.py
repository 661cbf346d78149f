"""Compiles the plugin's CUDA programs with the NVRTC of NVIDIA's wheels, which needs no GPU."""

import ctypes
import functools
import importlib.metadata
import re
from dataclasses import dataclass

DISTRIBUTIONS = {12: "nvidia-cuda-nvrtc-cu12", 13: "nvidia-cuda-nvrtc"}

# What OpenMM puts before every program, as far as the plugin uses it.
MACROS = {
    "KERNEL": 'extern "C" __global__',
    "GLOBAL": "",
    "LOCAL": "__shared__",
    "LOCAL_ARG": "",
    "RESTRICT": "__restrict__",
    "LOCAL_ID": "threadIdx.x",
    "GROUP_ID": "blockIdx.x",
    "NUM_GROUPS": "gridDim.x",
    "GLOBAL_ID": "(GROUP_ID * blockDim.x + LOCAL_ID)",
    "GLOBAL_SIZE": "(NUM_GROUPS * blockDim.x)",
    "SYNC_THREADS": "__syncthreads();",
    "ATOMIC_ADD": "atomicAdd",
    "mm_long": "long long",
    "mm_ulong": "unsigned long long",
    "realToFixedPoint(x)": "((long long)((x) * 4294967296))",
    "SQRT": "sqrt",
    "RSQRT": "rsqrt",
    "EXP": "exp",
    "RECIP": "1 /",
}


@dataclass(frozen=True)
class Resources:
    registers: int
    local_bytes: int  # the stack frame, which holds the spills
    shared_bytes: int


def preamble(precision):
    macros = dict(MACROS)
    if precision != "single":
        macros[f"USE_{precision.upper()}_PRECISION"] = "1"
    lines = [f"#define {name} {value}" for name, value in macros.items()]
    for name, is_double in (("real", precision == "double"), ("mixed", precision != "single")):
        scalar = "double" if is_double else "float"
        lines += [f"typedef {scalar}{width} {name}{width};" for width in ("", 2, 3, 4)]
        lines += [f"#define make_{name}{width} make_{scalar}{width}" for width in (2, 3, 4)]
    return "\n".join(lines) + "\n"


@functools.cache
def load(major):
    files = {file.name: file.locate() for file in importlib.metadata.files(DISTRIBUTIONS[major])}
    (builtins,) = (path for name, path in files.items() if name.startswith("libnvrtc-builtins.so."))
    ctypes.CDLL(str(builtins))
    return ctypes.CDLL(str(files[f"libnvrtc.so.{major}"]))


def compile_program(major, source, precision):
    """Compile for an H100 with OpenMM's options. Returns the Resources of each kernel; raises the log on an error."""
    library, program, size = load(major), ctypes.c_void_p(), ctypes.c_size_t()
    text = (preamble(precision) + source).encode()
    assert library.nvrtcCreateProgram(ctypes.byref(program), text, b"program.cu", 0, None, None) == 0
    options = [b"--use_fast_math", b"--gpu-architecture=sm_90", b"--ptxas-options=-v"]
    failed = library.nvrtcCompileProgram(program, len(options), (ctypes.c_char_p * len(options))(*options))
    library.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value)
    library.nvrtcGetProgramLog(program, buffer)
    library.nvrtcDestroyProgram(ctypes.byref(program))
    log = buffer.value.decode()
    if failed:
        raise SyntaxError(log)
    return dict(parse_kernel(section) for section in log.split("Compiling entry function '")[1:])


def parse_kernel(section):
    shared = re.search(r"(\d+) bytes smem", section)
    resources = Resources(
        registers=int(re.search(r"Used (\d+) registers", section)[1]),
        local_bytes=int(re.search(r"(\d+) bytes stack frame", section)[1]),
        shared_bytes=int(shared[1]) if shared else 0,
    )
    return section.partition("'")[0], resources
