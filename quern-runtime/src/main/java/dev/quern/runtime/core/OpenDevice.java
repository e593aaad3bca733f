package dev.quern.runtime.core;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageShape;
import dev.quern.builtin.library.Library;
import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.BackendInfo;
import dev.quern.runtime.spi.BackendLimits;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.Hardware;
import dev.quern.runtime.spi.OffCarrier;
import dev.quern.runtime.spi.Partition;
import dev.quern.runtime.spi.Storage;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** A device that is open, with what all its contexts and queues share. */
public final class OpenDevice extends Counted {
    private final Backend backend;
    private final Library library;
    private final Runnable reclaim;
    private final Watchdog watchdog = new Watchdog();
    private final Lock stagingTurn = new ReentrantLock();

    private OpenDevice(Backend backend, Runnable reclaim) {
        super(null);
        this.backend = backend;
        this.reclaim = reclaim;
        library = new Library(backend.info().features());
    }

    /**
     * Opens {@code name} or {@code name:option=value,...}.
     *
     * @param reclaim releases what it can when the device is full, before a second try
     */
    public static OpenDevice open(String request, Runnable reclaim) {
        return new OpenDevice(OffCarrier.get(() -> Providers.open(request)), reclaim);
    }

    /** The names of the devices on the class path, in order. Some may be unavailable. */
    public static List<String> names() {
        return Providers.names();
    }

    /** What to {@link #open} for each real GPU of this machine, best first. */
    public static List<String> gpus() {
        return Providers.gpus();
    }

    /** Just the reason in what {@link #open} threw for a device that is unavailable. */
    public static String whyUnavailable(String name, CodedException failure) {
        return Providers.reason(name, failure);
    }

    public BackendInfo info() {
        return backend.info();
    }

    public Hardware hardware() {
        return backend.hardware();
    }

    /** Whether launches may ask for {@link LaunchOptions#bugChecks}. */
    public boolean findsBugs() {
        return backend.findsBugs();
    }

    /** Whether its kernels can use {@link SharedMemory}. */
    public boolean sharesMemory() {
        return backend.usesHostMemory();
    }

    public boolean hasPartitions() {
        return backend.hasPartitions();
    }

    /** So many of its compute units, for {@link LaunchOptions#on}. */
    public Partition partition(int units) {
        return backend.partition(units);
    }

    /** See {@link Backend#submissions}. */
    public long submissions() {
        return backend.submissions();
    }

    Storage allocate(long size) {
        requireAllocatable(size);
        try {
            return zeros(size);
        } catch (CodedException _) {
            reclaim.run();
            return zeros(size);
        }
    }

    private Storage zeros(long size) {
        return size > OffCarrier.MOST_BRIEF_BYTES && OffCarrier.isNeeded()
                ? OffCarrier.get(() -> backend.allocate(size))
                : backend.allocate(size);
    }

    void requireAllocatable(long size) {
        long limit = info().limits().maxAllocation();
        if (size <= limit) return;
        throw new CodedException(
                ErrorCode.INVALID_BUFFER_SIZE,
                "cannot allocate " + size + " bytes: the device's limit is " + limit);
    }

    /** Refuses an image that is larger than the device allows. */
    public void requireWithinLimits(ImageDescriptor image) {
        String limit = excessOf(image);
        if (limit == null) return;
        throw new CodedException(
                ErrorCode.INVALID_IMAGE_SIZE,
                "cannot make a " + image + ": the device's limit is " + limit);
    }

    /** The limit that an image exceeds, or null. */
    @Nullable String excessOf(ImageDescriptor image) {
        BackendLimits limits = info().limits();
        int side =
                image.shape() == ImageShape.IMAGE1D_BUFFER
                        ? limits.maxImageBufferSize()
                        : image.shape() == ImageShape.IMAGE3D
                                ? limits.maxImage3dSize()
                                : limits.maxImage2dSize();
        if (Math.max(image.width(), Math.max(image.height(), image.depth())) > side)
            return side + " texels a side";
        return image.layers() > limits.maxImageLayers()
                ? limits.maxImageLayers() + " layers"
                : null;
    }

    public Map<String, String> details() {
        return backend.details();
    }

    public Backend backend() {
        return backend;
    }

    Library library() {
        return library;
    }

    Watchdog watchdog() {
        return watchdog;
    }

    /** Held by the launch that has copies of wrapped segments in the device's own memory. */
    Lock stagingTurn() {
        return stagingTurn;
    }

    @Override
    protected void free() {
        watchdog.stop();
        backend.close();
    }
}
