package dev.quern.cpu;

import dev.quern.ir.Function;
import dev.quern.runtime.spi.CodeCache;
import dev.quern.runtime.spi.Executable;
import dev.quern.runtime.spi.HostVariables;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.ProgramCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** A program on the {@code cpu} device. */
final class CpuExecutable implements Executable {
    private final CpuBackend backend;
    private final ProgramCode program;
    private final HostVariables variables;
    private CodeCache.@Nullable Place place;
    private final List<CpuKernel> kernels = new ArrayList<>();

    CpuExecutable(CpuBackend backend, ProgramCode program) {
        this.backend = backend;
        this.program = program;
        variables = new HostVariables(program);
    }

    @Override
    public KernelCode prepare(Function kernel, boolean boundsChecks) {
        var cache = new KernelCache(backend.cache, place(), kernel, boundsChecks);
        var code =
                new CpuKernel(
                        backend,
                        new KernelCompiler(
                                backend, program, variables, kernel, boundsChecks, cache));
        synchronized (kernels) {
            kernels.add(code);
        }
        return code;
    }

    private synchronized CodeCache.@Nullable Place place() {
        if (place == null) place = KernelCache.placeOf(backend, program);
        return place;
    }

    @Override
    public HostVariables hostVariables() {
        return variables;
    }

    @Override
    public void close() {
        synchronized (kernels) {
            kernels.forEach(CpuKernel::close);
        }
        variables.close();
    }
}
