package dev.quern.runtime.core;

import dev.quern.abi.KernelInfo;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.Executable;
import dev.quern.runtime.spi.ProgramCode;
import dev.quern.source.Diagnostic;
import dev.quern.source.Spelling;
import dev.quern.transform.lower.pipe.LowerPipes;
import dev.quern.transform.lower.printf.LowerPrintf;
import dev.quern.transform.lower.printf.PrintfTable;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** An executable {@link Binary} on one device: its kernels, and the variables that they share. */
public final class DeviceProgram extends Counted {
    private final Context context;
    private final OpenDevice device;
    private final Binary binary;
    private final ProgramCode code;
    private final Executable executable;
    private final @Nullable PrintfBuffers printfBuffers;
    private final Map<String, DeviceKernel> kernels = new LinkedHashMap<>();

    private DeviceProgram(
            Context context,
            OpenDevice device,
            Binary binary,
            ProgramCode code,
            Executable executable,
            @Nullable PrintfTable table) {
        super(context);
        this.context = context;
        this.device = device;
        this.binary = binary;
        this.code = code;
        this.executable = executable;
        printfBuffers = table == null ? null : new PrintfBuffers(device, table);
        for (Function declared : binary.module().kernels()) {
            Function function = Objects.requireNonNull(code.module().function(declared.name()));
            KernelInfo info = declared.kernelInfo();
            kernels.put(info.name(), new DeviceKernel(this, function, info));
        }
    }

    /** Gives a binary to a device. Its kernels get their machine code when they are launched. */
    public static DeviceProgram load(Context context, OpenDevice device, Binary binary) {
        context.requireHas(device);
        binary.requireRunsOn(device.info());
        Module module = binary.module();
        // Lowering printf changes the module, and the binary may yet be saved or loaded again.
        if (module.function("printf") != null) module = Cloner.extract(module, module.kernels());
        if (device.info().features().hasPipes())
            module = LowerPipes.run(module, device.library().builtins());
        PrintfTable table = LowerPrintf.run(module, device.info().limits().printfBuffer());
        var code =
                new ProgramCode(
                        module,
                        table == null ? null : table.buffer(),
                        binary.options(),
                        device.library(),
                        binary.newRemarks());
        return new DeviceProgram(context, device, binary, code, device.backend().load(code), table);
    }

    public Context context() {
        return context;
    }

    public OpenDevice device() {
        return device;
    }

    public Binary binary() {
        return binary;
    }

    /** The kernels, in the order of the source. They last as long as the program. */
    public List<DeviceKernel> kernels() {
        return List.copyOf(kernels.values());
    }

    public DeviceKernel kernel(String name) {
        DeviceKernel kernel = kernels.get(name);
        if (kernel != null) return kernel;
        String closest = Spelling.closest(name, kernels.keySet());
        String known = kernels.isEmpty() ? "none" : String.join(", ", kernels.keySet());
        String hint = closest == null ? "it has " + known : "did you mean '" + closest + "'?";
        throw new CodedException(
                ErrorCode.INVALID_KERNEL_NAME, "the program has no kernel '" + name + "'; " + hint);
    }

    /** The build's warnings, and the remarks about the machine code that has been made so far. */
    public List<Diagnostic> diagnostics() {
        var all = new ArrayList<>(binary.warnings());
        all.addAll(code.remarks().diagnostics());
        return List.copyOf(all);
    }

    /** The size of its variables, with one printf buffer if it prints. */
    public long variableBytes() {
        long bytes = 0;
        for (Global global : code.module().globals()) bytes += global.size();
        return bytes;
    }

    Executable executable() {
        return executable;
    }

    /** Null if the program never prints. */
    @Nullable PrintfBuffers printfBuffers() {
        return printfBuffers;
    }

    @Override
    protected void free() {
        executable.close();
        if (printfBuffers != null) printfBuffers.free();
    }
}
