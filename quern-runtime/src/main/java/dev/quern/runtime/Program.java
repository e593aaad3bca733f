package dev.quern.runtime;

import dev.quern.options.BuildOptions;
import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.DeviceProgram;
import dev.quern.runtime.spi.CodedException;
import dev.quern.source.Diagnostic;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A built program: its kernels, and the program-scope variables that they share. Those keep their
 * values from launch to launch. Closing a program frees them and its machine code.
 */
public final class Program extends Resource {
    private final DeviceProgram program;
    private final Map<DeviceKernel, Kernel> kernels = new LinkedHashMap<>();

    Program(Device device, DeviceProgram program) {
        super(device, "program");
        this.program = program;
        claim(MemoryPressure.PROGRAM + program.variableBytes(), program);
        for (DeviceKernel kernel : program.kernels())
            kernels.put(kernel, new Kernel(this, kernel, device.launchOptions()));
    }

    /**
     * The kernel of this name.
     *
     * @throws ArgumentException if there is none
     */
    public Kernel kernel(String name) {
        try {
            return Objects.requireNonNull(kernels.get(program.kernel(name)));
        } catch (CodedException e) {
            throw Reports.of(e);
        }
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
        return program.diagnostics();
    }

    /** The options that it was built with. */
    public BuildOptions options() {
        return program.binary().options();
    }
}
