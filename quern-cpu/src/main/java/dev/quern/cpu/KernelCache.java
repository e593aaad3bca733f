package dev.quern.cpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.analysis.CallGraph;
import dev.quern.back.simd.SimdCompiler;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.Variant;
import dev.quern.cpu.jit.CodeCache;
import dev.quern.cpu.jit.CodeGenerator;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.text.IrPrinter;
import dev.quern.options.Flag;
import dev.quern.runtime.spi.ProgramCode;

import org.jspecify.annotations.Nullable;

import java.io.File;
import java.net.URISyntaxException;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * What Quern's own compiler made of one kernel in an earlier process. Entries are named by the
 * kernel's IR as the front end left it, so a hit spares every pass.
 */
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
        if (program == null) {
            kernel = null;
            return;
        }
        List<Function> functions = CallGraph.calleesFirst(List.of(function));
        String text = IrPrinter.printPart(function.module(), List.of(), functions);
        kernel =
                program.beside(
                        String.join("\n", function.name(), "" + boundsChecks, text)
                                .getBytes(UTF_8));
    }

    /**
     * Names all that bears on a program's kernels but their code; null if they must be compiled.
     */
    static CodeCache.@Nullable Place placeOf(CpuBackend backend, ProgramCode program) {
        boolean isWatched =
                backend.dump != null
                        || program.remarks().areWanted()
                        || Boolean.getBoolean("quern.dump");
        if (backend.build == null || isWatched) return null;
        var inputs = new ArrayList<String>();
        inputs.add(backend.build);
        inputs.add(backend.generator.settings(CodeGenerator.Effort.TIDY));
        inputs.addAll(program.features().extensions());
        inputs.addAll(program.features().languageFeatures());
        if (program.features().fusedFma()) inputs.add("fused fma");
        if (program.features().subnormals()) inputs.add("subnormals");
        for (Flag flag : Flag.values()) {
            if (program.options().has(flag)) inputs.add(flag.name());
        }
        Module module = program.module();
        inputs.add(IrPrinter.printPart(module, module.globals(), List.of()));
        return backend.cache.placeOf(String.join("\n", inputs));
    }

    /** Tells this build of Quern from every other; null if its classes are not in jars. */
    static @Nullable String build() {
        String given = System.getProperty("quern.build");
        if (given != null) return given;
        var build = new StringBuilder();
        for (Class<?> type : List.of(SimdCompiler.class, ProgramCode.class, KernelCache.class)) {
            File jar = jarOf(type);
            if (jar == null || !jar.isFile()) return null;
            build.append(Objects.requireNonNull(type.getPackage()).getImplementationVersion())
                    .append(' ')
                    .append(jar);
            build.append(' ').append(jar.length()).append(' ').append(jar.lastModified());
        }
        return build.toString();
    }

    private static @Nullable File jarOf(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (source == null || source.getLocation() == null) return null;
        try {
            return new File(source.getLocation().toURI());
        } catch (URISyntaxException | IllegalArgumentException _) {
            // As for a jar within a jar, or a runtime image.
            return null;
        }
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
