package dev.quern.driver.api;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;
import dev.quern.options.Features;
import dev.quern.runtime.core.OpenDevice;
import dev.quern.runtime.spi.BackendLimits;
import dev.quern.runtime.spi.Hardware;
import dev.quern.runtime.spi.Partition;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** A {@code cl_device_id}. A root device stays open until the process ends. */
final class ClDevice extends ClObject {
    /** OpenCL's least value of {@code CL_DEVICE_MAX_MEM_ALLOC_SIZE}. */
    private static final long LEAST_ALLOCATION_LIMIT = 32 << 20;

    final OpenDevice core;
    final Hardware hardware;

    /** The name that it was opened by, with any options. */
    final String request;

    /** Its compute units. */
    final int units;

    // These three are null for a root device.
    final @Nullable ClDevice parent;
    final @Nullable Partition partition;
    private final byte @Nullable [] partitionType;

    ClDevice(OpenDevice core, String request) {
        super(null);
        this.request = request;
        this.core = core;
        hardware = core.hardware();
        units = core.info().limits().computeUnits();
        parent = null;
        partition = null;
        partitionType = null;
    }

    /** A sub-device, made by the properties in {@code partitionType}. */
    ClDevice(ClDevice parent, int units, byte[] partitionType) {
        super(parent);
        core = parent.core;
        hardware = parent.hardware;
        request = parent.request;
        this.units = units;
        this.parent = parent;
        this.partitionType = partitionType;
        partition = core.partition(units);
    }

    static ClDevice of(long handle) {
        if (Handles.find(handle) instanceof ClDevice device) return device;
        throw Handles.invalid(CL_INVALID_DEVICE, handle, "device");
    }

    /** The devices of an array, each as {@link #among(List, long)} gives it. */
    static List<ClDevice> among(List<ClDevice> allowed, long array, int count) {
        var devices = new ArrayList<ClDevice>();
        for (long handle : Pointers.getWords(array, count)) devices.add(among(allowed, handle));
        return devices;
    }

    /** The device among {@code allowed} that a handle is, or is a part of. */
    static ClDevice among(List<ClDevice> allowed, long handle) {
        for (ClDevice device = of(handle); device != null; device = device.parent) {
            if (allowed.contains(device)) return device;
        }
        throw new Refusal(CL_INVALID_DEVICE, "the device is not one of the object's");
    }

    /** {@code clRetainDevice} and {@code clReleaseDevice}. A root device is not counted. */
    static void count(Call call, boolean isUp) {
        ClDevice device = of(call.word(0));
        if (device.parent == null) return;
        if (isUp) device.retainForHost();
        else device.releaseForHost(CL_INVALID_DEVICE);
    }

    byte[] partitionType() {
        return partitionType == null ? Answer.words(0) : partitionType;
    }

    @Override
    void dispose() {
        if (partition != null) partition.close();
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

    /** OpenCL wants one buffer to be able to take a quarter of it, or else 1 GiB. */
    long memory() {
        Hardware.Gpu gpu = hardware.gpu();
        long all = gpu == null ? HostMachine.memory() : gpu.memory();
        long largest = limits().maxAllocation();
        return largest >= 1 << 30 ? all : Math.min(all, 4 * largest);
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
