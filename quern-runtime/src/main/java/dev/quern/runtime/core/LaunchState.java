package dev.quern.runtime.core;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.KernelSummary;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.HostVariables;
import dev.quern.runtime.spi.NdRange;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** All that decides a launch's result, for an {@link Inspected.Inspector} in the launch's turn. */
public record LaunchState(DeviceKernel kernel, NdRange range, List<KernelArgument> arguments) {
    /** Copies bytes of an argument's memory, as they are now. */
    public void read(MemoryView view, long offset, MemorySegment to) {
        Transfer.read(view, offset, to).run(kernel.device());
    }

    /** Whether an argument is memory that neither its flags nor its parameter keep for reading. */
    public boolean mayWrite(int argument) {
        MemoryView view = LaunchArguments.memoryOf(arguments.get(argument));
        return view != null
                && LaunchArguments.mayWrite(view, kernel.info().parameters().get(argument));
    }

    /** Where a view starts in the host's memory, if it lies over that; otherwise 0. */
    public long hostAddress(MemoryView view) {
        Allocation memory = view.allocation();
        if (!memory.isPermanent() && memory.sharing() == Allocation.Sharing.NONE) return 0;
        return ((HostStorage) memory.storageOn(kernel.device())).segment().address()
                + view.offset();
    }

    /** Whether the kernel may reach shared virtual memory that is not among its arguments. */
    public boolean mayFollowPointers() {
        return kernel.program().context().shared().hasBeenUsed()
                && kernel.device().sharesMemory()
                && kernel.seesAddresses();
    }

    /** Whether a launch of the kernel so far has been let off a read out of bounds. */
    public boolean hasReadOutOfBounds() {
        return kernel.hasReportedReads();
    }

    /**
     * The program, or a copy whose variables start as those that the kernel uses now are.
     *
     * @throws CodedException if no program can start with those values
     */
    public Binary binary() {
        DeviceProgram program = kernel.program();
        var changed = new HashMap<String, byte[]>();
        for (Global variable : variables()) {
            HostVariables memory = program.executable().hostVariables();
            if (memory == null) {
                if (program.kernels().stream().allMatch(each -> each.known(true) == null)) break;
                throw unrepeatable(variable, "which this device cannot read back");
            }
            byte[] bytes = memory.ifChanged(variable);
            if (bytes == null) continue;
            if (kernel.seesAddresses()) throw unrepeatable(variable, "which may hold a pointer");
            changed.put(variable.name(), bytes);
        }
        if (changed.isEmpty()) return program.binary();
        Binary copy = Binary.load("<binary>", program.binary().save());
        for (Global variable : copy.module().globals()) {
            byte[] bytes = changed.get(variable.name());
            if (bytes != null) variable.initialize(bytes, List.of());
        }
        return copy;
    }

    /** The variables that outlast a launch, and that the kernel can reach. */
    private List<Global> variables() {
        Module module = kernel.program().binary().module();
        Set<Global> named =
                KernelSummary.of(Objects.requireNonNull(module.function(kernel.functionName())))
                        .globals();
        boolean reachesAll =
                named.stream().anyMatch(each -> !each.addresses().isEmpty())
                        || (kernel.seesAddresses()
                                && named.stream().anyMatch(LaunchState::isLasting));
        return module.globals().stream()
                .filter(each -> isLasting(each) && (reachesAll || named.contains(each)))
                .toList();
    }

    private static boolean isLasting(Global variable) {
        return variable.space() == AddressSpace.GLOBAL && !variable.isReadOnly();
    }

    private static CodedException unrepeatable(Global variable, String why) {
        return new CodedException(
                ErrorCode.INVALID_OPERATION,
                "it depends on what earlier launches left in the variable '%s', %s"
                        .formatted(variable.sourceName(), why));
    }
}
