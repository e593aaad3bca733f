"""Checks the kernels that PyOpenCL generates, and one of its own, against NumPy."""

import warnings

import numpy as np
import pyopencl as cl
import pyopencl.array as arrays
from numpy.testing import assert_allclose, assert_array_equal
from pyopencl import clmath
from pyopencl.scan import InclusiveScanKernel

warnings.simplefilter("error", cl.CompilerWarning)

(platform,) = cl.get_platforms()
context = cl.Context(platform.get_devices())
queue = cl.CommandQueue(context)
random = np.random.RandomState(1)

floats = random.uniform(-10, 10, 5001).astype(np.float32)
angles = clmath.atan(arrays.to_device(queue, floats))
assert_allclose(angles.get(), np.arctan(floats), rtol=1e-6)

ints = random.randint(-1000, 1000, 70001).astype(np.int32)
on_device = arrays.to_device(queue, ints)
assert arrays.sum(on_device).get() == ints.sum()
scan = InclusiveScanKernel(context, np.int32, "a + b", neutral="0")
assert_array_equal(scan(on_device).get(), np.cumsum(ints))

SOURCE = """
kernel void mirror(read_only image2d_t picture, global float *out, local float *row) {
    int x = get_local_id(0), y = get_group_id(1), width = get_local_size(0);
    row[x] = read_imagef(picture, (int2)(x, y)).x;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[y * width + x] = row[width - 1 - x];
}
"""
binaries = cl.Program(context, SOURCE).build().binaries
mirror = cl.Program(context, context.devices, binaries).build().mirror
picture = floats[:96].reshape(3, 32)
out = arrays.empty(queue, picture.shape, np.float32)
image = cl.image_from_array(context, picture)
mirror(queue, (32, 3), (32, 1), image, out.data, cl.LocalMemory(4 * 32))
assert_array_equal(out.get(), picture[:, ::-1])

print(context.devices[0].name)
