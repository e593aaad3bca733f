package dev.quern.runtime.debug;

import dev.quern.abi.KernelInfo;
import dev.quern.eval.RegisterCode;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.options.Flag;
import dev.quern.runtime.spi.Executable;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.HostVariables;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.ProgramCode;
import dev.quern.transform.legalize.FlushSubnormals;
import dev.quern.transform.legalize.GuardOffsets;

/** A program on the {@code debug} device. */
final class DebugProgram implements Executable {
    private final ProgramCode program;
    private final HostVariables variables;

    DebugProgram(ProgramCode program) {
        this.program = program;
        this.variables = new HostVariables(program);
    }

    @Override
    public KernelCode prepare(Function kernel, boolean boundsChecks) {
        Function linked = Cloner.extractKernel(kernel);
        Module module = linked.module();
        program.link(module);
        new GuardOffsets().run(module);
        new FlattenImageAccesses().run(module);
        if (program.options().has(Flag.DENORMS_ARE_ZERO)) new FlushSubnormals().run(module);
        var code = new RegisterCode(linked, program.features().fusedFma());
        KernelInfo info = kernel.kernelInfo();
        if (code.privateSize() > DebugBackend.PRIVATE_MEMORY) {
            String what = "bytes of private memory";
            throw Faults.limit(info.name(), what, code.privateSize(), DebugBackend.PRIVATE_MEMORY);
        }
        return new DebugKernel(info, code, variables);
    }

    @Override
    public HostVariables hostVariables() {
        return variables;
    }

    @Override
    public void close() {
        variables.close();
    }
}
