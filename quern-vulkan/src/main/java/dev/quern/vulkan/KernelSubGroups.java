package dev.quern.vulkan;

import dev.quern.analysis.KernelSummary;
import dev.quern.back.vulkan.model.SubGroupLayout;
import dev.quern.ir.Function;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.BackendLimits;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.NdRange;
import dev.quern.vulkan.lower.KernelTraits;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The sub-groups of one kernel, and what they ask of its launches. */
final class KernelSubGroups {
    private final String name;
    private final SubGroups device;
    private final BackendLimits limits;
    private final @Nullable SubGroupLayout layout;
    private final boolean exchanges;

    /** The bytes of the kernel's variables in local memory. */
    private final long localMemory;

    KernelSubGroups(VulkanBackend backend, Function kernel, KernelTraits traits) {
        name = kernel.kernelInfo().name();
        device = backend.subGroups;
        limits = backend.info().limits();
        layout =
                traits.usesSubGroups() && backend.target.hasSubGroups()
                        ? device.layout(kernel.kernelInfo().requiredSubGroupSize())
                        : null;
        exchanges = layout != null && layout.isEmulated() && traits.exchanges();
        localMemory =
                layout == null
                        ? 0
                        : KernelSummary.of(kernel).localMemory(1) + traits.libraryLocalMemory();
    }

    /** What to tell the compiler, if anything. */
    @Nullable SubGroupLayout layout() {
        return layout;
    }

    /** The size to ask the driver for, or 0. */
    int request() {
        return layout == null ? 0 : device.request(layout);
    }

    /** Whether the driver must be asked to fill its sub-groups. */
    boolean mustBeFull() {
        return layout != null && !layout.isEmulated();
    }

    int maxGroupSize() {
        if (layout == null) return Integer.MAX_VALUE;
        int most = device.maxGroupSize(layout, limits.maxWorkGroupSize());
        if (!exchanges) return most;
        long room = limits.localMemory() - localMemory - SubGroupLayout.VOTE_BYTES;
        return Math.clamp(room / SubGroupLayout.SLOT_BYTES, Math.min(layout.size(), most), most);
    }

    /** Refuses a launch that leaves no local memory for keeping its work-items in step. */
    void requireRoom(NdRange range, boolean isUniform, List<Argument> arguments) {
        if (layout == null) return;
        long items = range.local(0) * range.local(1) * range.local(2);
        if (mustBeFull() && isUniform && items % layout.lanes() == 0) return;
        long needed = localMemory + SubGroupLayout.VOTE_BYTES;
        if (exchanges) needed += items * SubGroupLayout.SLOT_BYTES;
        for (Argument argument : arguments) {
            if (argument instanceof Argument.LocalMemory local)
                needed += Math.ceilDiv(local.size(), Integer.BYTES) * Integer.BYTES;
        }
        if (needed <= limits.localMemory()) return;
        String what = "bytes of local memory, with those that its sub-groups take";
        throw Faults.limit(name, what, needed, limits.localMemory());
    }
}
