package dev.quern.runtime;

import dev.quern.abi.KernelInfo;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.spi.Executable;
import dev.quern.runtime.spi.ProgramCode;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Spelling;
import dev.quern.transform.Remarks;
import dev.quern.transform.lower.pipe.LowerPipes;
import dev.quern.transform.lower.printf.LowerPrintf;
import dev.quern.transform.lower.printf.PrintfTable;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A built program: its kernels, and the program-scope variables that they share. Those keep their
 * values from launch to launch. Closing a program frees them and its machine code.
 */
public final class Program extends Resource {
    private final BuildOptions options;
    private final List<Diagnostic> diagnostics;
    private final Remarks remarks;
    private final Executable executable;
    private final @Nullable PrintfBuffer printfBuffer;
    private final Map<String, Kernel> kernels = new LinkedHashMap<>();

    Program(
            Device device,
            Module source,
            BuildOptions options,
            List<Diagnostic> diagnostics,
            Remarks remarks) {
        super(device, "program");
        DeviceInfo info = device.info();
        if (source.pointerBits() != info.features().pointerBits()) {
            String problem =
                    "the program has %s-bit pointers, but device '%s' has %s-bit ones"
                            .formatted(
                                    source.pointerBits(),
                                    info.name(),
                                    info.features().pointerBits());
            throw new BuildException(Diagnostic.error(null, problem));
        }
        this.options = options;
        this.diagnostics = diagnostics;
        this.remarks = remarks;
        Module module =
                info.features().hasPipes()
                        ? LowerPipes.run(source, device.library().builtins())
                        : source;
        PrintfTable table = LowerPrintf.run(module, info.limits().printfBuffer());
        MemoryPressure.makeRoom();
        this.executable =
                device.backend().load(new ProgramCode(module, options, device.library(), remarks));
        long bytes = MemoryPressure.PROGRAM;
        for (Global global : module.globals()) bytes += global.size();
        claim(bytes, executable::close);
        this.printfBuffer =
                table == null
                        ? null
                        : new PrintfBuffer(device, table, executable.storage(table.buffer()));
        for (Function declared : source.kernels()) {
            Function function = Objects.requireNonNull(module.function(declared.name()));
            KernelInfo kernel = declared.kernelInfo();
            kernels.put(kernel.name(), new Kernel(new KernelState(this, function, kernel)));
        }
    }

    /**
     * The kernel of this name.
     *
     * @throws ArgumentException if there is none
     */
    public Kernel kernel(String name) {
        Kernel kernel = kernels.get(name);
        if (kernel != null) return kernel;
        String closest = Spelling.closest(name, kernels.keySet());
        String known = kernels.isEmpty() ? "none" : String.join(", ", kernels.keySet());
        String hint = closest == null ? "it has " + known : "did you mean '" + closest + "'?";
        throw new ArgumentException("the program has no kernel '" + name + "'; " + hint);
    }

    /** The kernels, in the order of the source. */
    public List<Kernel> kernels() {
        return List.copyOf(kernels.values());
    }

    /**
     * The warnings of the build, and its remarks if {@code --remarks} was among the options.
     * Remarks about a kernel's machine code join the list once that code is made.
     */
    public List<Diagnostic> diagnostics() {
        var all = new ArrayList<>(diagnostics);
        all.addAll(remarks.diagnostics());
        return List.copyOf(all);
    }

    /** The options that it was built with. */
    public BuildOptions options() {
        return options;
    }

    Executable executable() {
        return executable;
    }

    /** Null if the program never prints. */
    @Nullable PrintfBuffer printfBuffer() {
        return printfBuffer;
    }
}
