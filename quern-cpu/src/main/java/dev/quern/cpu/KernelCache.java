package dev.quern.cpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.back.simd.SimdCompiler;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.Variant;
import dev.quern.cpu.jit.CodeGenerator;
import dev.quern.ir.Function;
import dev.quern.runtime.spi.CacheKeys;
import dev.quern.runtime.spi.CodeCache;
import dev.quern.runtime.spi.ProgramCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What Quern's own compiler made of one kernel in an earlier process. */
final class KernelCache {
    /**
     * A variant's code.
     *
     * @param units where each object file is, or will be
     */
    record Code(CodeLayout layout, List<CodeCache.Place> units, Supplier<List<byte[]>> objects) {}

    private final CodeCache cache;

    /** Null if nothing is kept. */
    private final CodeCache.@Nullable Place kernel;

    /** {@code program} is from {@link #placeOf}. */
    KernelCache(
            CodeCache cache,
            CodeCache.@Nullable Place program,
            Function function,
            boolean boundsChecks) {
        this.cache = cache;
        byte[] checks = {(byte) (boundsChecks ? 1 : 0)};
        kernel = program == null ? null : CacheKeys.ofKernel(program, function).beside(checks);
    }

    /**
     * Names all that bears on a program's kernels but their code; null if they must be compiled.
     */
    static CodeCache.@Nullable Place placeOf(CpuBackend backend, ProgramCode program) {
        if (backend.build == null || backend.dump != null || backend.profiler != null) return null;
        String settings = backend.generator.settings(CodeGenerator.Effort.TIDY);
        return CacheKeys.ofProgram(backend.build.beside(settings.getBytes(UTF_8)), program);
    }

    KernelTraits traits(Supplier<KernelTraits> find) {
        if (kernel == null) return find.get();
        byte[] entry = kernel.get(() -> new CacheFormat.Writer().traits(find.get()).toBytes());
        return new CacheFormat.Reader(entry).traits();
    }

    /** The code for what {@link SimdCompiler#compile} is asked, from the disk or else made anew. */
    Code code(Variant wanted, int lanes, BadReads badReads, Supplier<Code> compile) {
        if (kernel == null) return compile.get();
        CodeCache.Place place =
                kernel.beside(new CacheFormat.Writer().request(wanted, lanes, badReads).toBytes());
        byte[] entry = place.find();
        Code code = entry == null ? null : read(entry);
        if (code != null) return code;
        code = compile.get();
        var writer = new CacheFormat.Writer().layout(code.layout()).number(code.units().size());
        for (CodeCache.Place unit : code.units()) writer.bytes(unit.key());
        place.put(writer.toBytes());
        return code;
    }

    /** Null if one of the objects has been evicted. */
    private @Nullable Code read(byte[] entry) {
        var reader = new CacheFormat.Reader(entry);
        CodeLayout layout = reader.layout();
        List<CodeCache.Place> units = reader.list(() -> cache.placeWith(reader.bytes()));
        var objects = new ArrayList<byte[]>();
        for (CodeCache.Place unit : units) {
            byte[] object = unit.find();
            if (object == null) return null;
            objects.add(object);
        }
        return new Code(layout, units, () -> objects);
    }
}
