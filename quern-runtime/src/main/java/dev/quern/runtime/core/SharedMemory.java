package dev.quern.runtime.core;

import dev.quern.eval.RegionTable;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.HostStorage;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A context's shared virtual memory: regions that have the same addresses for the host and for
 * kernels. A kernel that follows pointers can reach them all.
 */
public final class SharedMemory {
    private record Region(MemoryView view, MemorySegment bytes, Block block) {}

    /**
     * A region's memory. It outlasts the allocation for as long as a running kernel can reach it.
     */
    private static final class Block extends Counted {
        final HostStorage storage;

        Block(OpenDevice device, HostStorage storage) {
            super(device);
            this.storage = storage;
        }

        @Override
        protected void free() {
            storage.free();
        }
    }

    /** The regions at one time. */
    static final class Snapshot extends Counted {
        private final List<Block> blocks = new ArrayList<>();
        private final long[] addresses;
        private final Argument.Regions argument;

        private Snapshot(List<Region> regions) {
            super(null);
            var segments = new ArrayList<MemorySegment>();
            for (Region region : regions) {
                blocks.add(region.block);
                segments.add(region.bytes);
            }
            retainAll(blocks);
            addresses = segments.stream().mapToLong(MemorySegment::address).toArray();
            MemorySegment table =
                    Arena.ofAuto()
                            .allocate(RegionTable.sizeFor(regions.size()), RegionTable.ENTRY_SIZE);
            argument = new Argument.Regions(RegionTable.write(segments, table), segments);
        }

        Argument.Regions argument() {
            return argument;
        }

        /** The tagged pointer to a place in a view of shared memory that the caller holds. */
        long pointerTo(MemoryView view, long offset) {
            int position = Arrays.binarySearch(addresses, view.allocation().sharedAddress());
            return RegionTable.pointer(position, view.offset() + offset);
        }

        @Override
        protected void free() {
            releaseAll(blocks);
        }
    }

    private final Context context;
    private volatile boolean hasBeenUsed;

    // This object guards the rest.
    private final TreeMap<Long, Region> regions = new TreeMap<>();
    private @Nullable Snapshot snapshot;

    SharedMemory(Context context) {
        this.context = context;
    }

    /**
     * A new region, all zero. The caller has a reference to the view's allocation.
     *
     * @param alignment a power of two
     * @param hasAtomics whether the host may watch it while a kernel runs
     */
    public MemoryView allocate(long size, long alignment, boolean hasAtomics) {
        OpenDevice device = owner();
        device.requireAllocatable(size);
        // With a byte to spare, the end of a region is never the start of another.
        long slack = alignment > HostStorage.ALIGNMENT ? alignment : 1;
        var block = new Block(device, (HostStorage) device.allocate(size + slack));
        long start = Math.floorMod(-block.storage.segment().address(), alignment);
        HostStorage home = block.storage.slice(start, size);
        Allocation allocation = Allocation.shared(context, home, hasAtomics);
        var region = new Region(new MemoryView(allocation), home.segment(), block);
        allocation.whenFreed(() -> remove(region));
        if (add(region)) return region.view;
        allocation.release();
        throw new CodedException(
                ErrorCode.ALLOCATION_FAILURE,
                "a context has at most " + RegionTable.MOST_REGIONS + " shared allocations");
    }

    private OpenDevice owner() {
        for (OpenDevice device : context.devices()) {
            if (device.sharesMemory()) return device;
        }
        throw new CodedException(ErrorCode.NO_SUCH_FEATURE, "no device has shared virtual memory");
    }

    private synchronized boolean add(Region region) {
        if (regions.size() == RegionTable.MOST_REGIONS) return false;
        hasBeenUsed = true;
        regions.put(region.bytes.address(), region);
        dropSnapshot();
        return true;
    }

    private synchronized void remove(Region region) {
        regions.remove(region.bytes.address());
        dropSnapshot();
        region.block.release();
    }

    private void dropSnapshot() {
        if (snapshot != null) snapshot.release();
        snapshot = null;
    }

    /** The place of an address in a region, or just past its end; null if it has none. */
    public synchronized KernelArgument.@Nullable Shared find(long address) {
        Map.Entry<Long, Region> before = regions.floorEntry(address);
        if (before == null) return null;
        MemoryView view = before.getValue().view;
        long offset = address - before.getKey();
        return offset <= view.size() ? new KernelArgument.Shared(view, offset) : null;
    }

    boolean hasBeenUsed() {
        return hasBeenUsed;
    }

    /** The regions as they are now. The caller has a reference. */
    synchronized Snapshot take() {
        if (snapshot == null) snapshot = new Snapshot(List.copyOf(regions.values()));
        snapshot.retain();
        return snapshot;
    }
}
