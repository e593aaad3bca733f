package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.options.Features;
import dev.quern.runtime.core.OpenDevice;
import dev.quern.runtime.spi.BackendLimits;
import dev.quern.runtime.spi.Hardware;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** A {@code cl_device_id}. It stays open until the process ends. */
final class ClDevice extends ClObject {
    /** OpenCL's least value of {@code CL_DEVICE_MAX_MEM_ALLOC_SIZE}. */
    private static final long LEAST_ALLOCATION_LIMIT = 32 << 20;

    final OpenDevice core;
    final Hardware hardware;

    ClDevice(OpenDevice core) {
        super(null);
        this.core = core;
        hardware = core.hardware();
    }

    static ClDevice of(long handle) {
        if (Handles.find(handle) instanceof ClDevice device) return device;
        throw Handles.invalid(CL_INVALID_DEVICE, handle, "device");
    }

    /** The devices of an array, each of which must be among {@code allowed}. */
    static List<ClDevice> among(List<ClDevice> allowed, long array, int count) {
        var devices = new ArrayList<ClDevice>();
        for (long handle : Pointers.getWords(array, count)) devices.add(among(allowed, handle));
        return devices;
    }

    static ClDevice among(List<ClDevice> allowed, long handle) {
        ClDevice device = of(handle);
        require(
                allowed.contains(device),
                CL_INVALID_DEVICE,
                "the device is not one of the object's");
        return device;
    }

    @Override
    @Nullable ClContext context() {
        return null;
    }

    long type() {
        return Settings.AS_GPU || hardware.gpu() != null ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    }

    Features features() {
        return core.info().features();
    }

    BackendLimits limits() {
        return core.info().limits();
    }

    long memory() {
        Hardware.Gpu gpu = hardware.gpu();
        return gpu == null ? HostMachine.memory() : gpu.memory();
    }

    /** Programs size their buffers by this, so it leaves the host half of the memory. */
    long maxAllocation() {
        return Math.min(limits().maxAllocation(), Math.max(memory() / 2, LEAST_ALLOCATION_LIMIT));
    }

    boolean canAllocate(long size) {
        return size > 0 && (size <= LEAST_ALLOCATION_LIMIT || size <= maxAllocation());
    }

    /** {@code clGetDeviceAndHostTimer}, or {@code clGetHostTimer} with one result. */
    static void getTimers(Call call, int results) {
        var _ = of(call.word(0));
        long now = System.nanoTime();
        for (int i = 1; i <= results; i++) call.pointer(i, "a timestamp's address");
        for (int i = 1; i <= results; i++) Pointers.putWord(call.word(i), now);
    }
}
