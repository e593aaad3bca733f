package dev.quern.runtime.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.analysis.CallGraph;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.text.IrPrinter;
import dev.quern.options.Flag;

import org.jspecify.annotations.Nullable;

import java.io.File;
import java.net.URISyntaxException;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Names what Quern's own compiler makes by this build and by the IR as the front end left it, so
 * that a hit spares every pass.
 */
public final class CacheKeys {
    private CacheKeys() {}

    /**
     * The place of this build of Quern, with the device that has this class. Null if the cache is
     * off, or if the build cannot be told from every other because its classes are not in jars.
     */
    public static CodeCache.@Nullable Place ofBuild(CodeCache cache, Class<?> device) {
        if (cache.isOff()) return null;
        var build = new StringBuilder(device.getName()).append(' ');
        String given = System.getProperty("quern.build");
        if (given != null) return cache.placeOf(build.append(given).toString());
        for (Class<?> type : List.of(Module.class, CacheKeys.class, device)) {
            File jar = jarOf(type);
            if (jar == null || !jar.isFile()) return null;
            build.append(Objects.requireNonNull(type.getPackage()).getImplementationVersion())
                    .append(' ')
                    .append(jar);
            build.append(' ').append(jar.length()).append(' ').append(jar.lastModified());
        }
        return cache.placeOf(build.toString());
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

    /**
     * Adds all that bears on a program's kernels but their code. Null if the user is watching the
     * compiler, which must then run.
     */
    public static CodeCache.@Nullable Place ofProgram(CodeCache.Place target, ProgramCode program) {
        if (program.remarks().areWanted() || Boolean.getBoolean("quern.dump")) return null;
        var inputs = new ArrayList<>(program.features().extensions());
        inputs.addAll(program.features().languageFeatures());
        if (program.features().fusedFma()) inputs.add("fused fma");
        if (program.features().subnormals()) inputs.add("subnormals");
        for (Flag flag : Flag.values()) {
            if (program.options().has(flag)) inputs.add(flag.name());
        }
        Module module = program.module();
        inputs.add(IrPrinter.printPart(module, module.globals(), List.of()));
        return target.beside(String.join("\n", inputs).getBytes(UTF_8));
    }

    /** Adds a kernel's code, and that of the functions that it calls. */
    public static CodeCache.Place ofKernel(CodeCache.Place program, Function kernel) {
        List<Function> functions = CallGraph.calleesFirst(List.of(kernel));
        String text = IrPrinter.printPart(kernel.module(), List.of(), functions);
        return program.beside(String.join("\n", kernel.name(), text).getBytes(UTF_8));
    }
}
